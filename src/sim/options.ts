import type { ReleaseName } from "./releases.ts";
import type { Row } from "./state/objects.ts";

/** Behaviour switches. Those after `clients` cover behaviour that may differ between real systems. */
export interface Switches {
  /** The abapfs_extensions enhancement, without which 7.40 and 7.50 ignore the stateful header. */
  statefulEnhancement: boolean;
  /** False: the user may not use the data preview. */
  sql: boolean;
  /** False: the data preview refuses joins and subqueries. */
  joins: boolean;
  /** `absent`: REPOSRC has no rows. */
  sourceStamps: "exact" | "absent";
  /** Additional rows for tables that SQL reads, such as translations, by table name. */
  extraRows: Record<string, Row[]>;
  /** The number of tables `ZFILL_000001`… listed in TADIR, DD02L and DD02T that are not repository objects. */
  fillerTables: number;
  /** False: the user may call the ICF nodes only, and ADT answers 403. */
  adtAllowed: boolean;
  /** The objects that the user may not display. ADT refuses each read with 403, while SQL still lists them. */
  unreadableObjects: string[];
  /** `documented`: the eight methods that the service's documentation does not name answer 404. */
  icfMethods: "all" | "documented";
  /** GET_FIELD_LIST_BY_TEXT sends no body when nothing matches. */
  icfOldDefects: boolean;
  /** T000: each client with its category. `P` is production. */
  clients: Record<string, string>;
  /** Where an ICF response has the fields of a single object: in RESULT as a row or a structure, or beside RETURN. */
  icfDetails: "row" | "structure" | "topLevel";
  duplicateCreateStatus: number;
  /** What a read without `version` returns. */
  defaultVersion: "ownDraft" | "anyDraft" | "active";
  /** What `version=active` returns for an object that was never activated. */
  activeOfNewObject: "draft" | "missing";
  negativeNumbers: "trailingSign" | "leadingSign";
  timeFormat: "HHMMSS" | "HH:MM:SS";
  textElementsNeedActivation: boolean;
  upperCaseHeadingKeys: boolean;
  moduleLockCoversGroup: boolean;
  trailingBlanks: "kept" | "trimmed";
  createLeavesLock: boolean;
  /** False: the create of a domain, data element or table type echoes the description without storing it. */
  createStoresDescription: boolean;
  /** False: every new program is executable, whatever type the create request names. */
  createStoresProgramType: boolean;
  /** A PUT of the metadata of an object with a source leaves the object inactive. */
  descriptionLeavesDraft: boolean;
  /** The `class:include` in the body of a class create adds the test include. */
  createAddsTestInclude: boolean;
  /** When a new class stops answering every read with 400 `SADT_RESOURCE/007`. */
  newClassReadable: "always" | "withEclipseBody" | "afterFirstSave";
  /** `legacy`: tables and structures have `enhancementCategory` and `#LIMITED`; a save refuses the current spelling. */
  tableAnnotations: "current" | "legacy";
  /** Whether a check with `version="active"` and an artifact uses the user's drafts of the object's other parts. */
  activeCheckSeesDrafts: boolean;
  /** The response to a check of an access control with an artifact. */
  accessControlArtifactCheck: "processed" | "notProcessed" | "errorMessage" | "exception";
  /**
   * The transport check in software component ZLOCAL. `flagged` sets only `KORRFLAG`, and nothing is recorded.
   * `recorded` sets only `RECORDING`, and changes need a request.
   */
  zlocalTransportCheck: "local" | "flagged" | "recorded";
  /** A reason to refuse every lock and create. */
  developerLacks: "nothing" | "authorization" | "key";
  /** Whether `?user=` lists requests. If not, only a search configuration does. */
  transportListByUser: boolean;
  /** Releasing a request reports an error, although it ends up released. */
  releaseReportsFailure: boolean;
  /** `noResponse`: the release of a task or request with an inactive object never returns, as reported for one 7.58. */
  releaseWithInactiveObjects: "abort" | "noResponse";
  lockHandlesWithPlus: boolean;
  /** The DELETE of a server-driven object. `ignored`: 200 without effect. `publishing`: 400 "Publishing in process". */
  serverDrivenDeletion: "executed" | "ignored" | "publishing";
  /** `listedOnly`: `core/discovery` lists `communication/batch`, which responds with 404. */
  batchService: "served" | "listedOnly" | "absent";
  /** The processing time of each request and of each part of a batch. */
  serviceMs: number;
  /** One activation of several new tables fails with ED 064, although each activates alone. */
  refusesTableBatches: boolean;
  /** Saving text elements leaves their program inactive. */
  textSaveDeactivatesOwner: boolean;
  /** When a class's methods are sorted by name, and the comments between them dropped. */
  classReassembly: "never" | "onSave" | "onActivation";
  /** A password is not evaluated, and the response is a SAML page, unless the request opts out of SAML. */
  samlByDefault: boolean;
  /** A lock conflict of a LOCK or an activation is reported by the logon error page. */
  lockConflictAsLogonPage: boolean;
  /** A release without stateful sessions responds to a stateful request with `sap-contextid=0`. */
  deletesContextCookie: boolean;
  /** The event that changes the ETag which all versions of a class's main source share. */
  classEtagChangesOn: "saveAndActivation" | "save";
  /** What a class's metadata says of a `main` draft while another include has a draft too. */
  mainDraftInMetadata: "exact" | "unmarked" | "staleAuthor";
  /** The data preview silently returns at most this many rows, whatever `rowNumber` is. 0: no limit. */
  sqlRowLimit: number;
  /** What the data preview's `totalRows` counts. */
  sqlTotalRows: "matches" | "returned" | "absent";
  /** The data preview refuses a statement with more literals than this. 0: no limit. */
  sqlLiteralLimit: number;
  /** In a listing of a package with subpackages, each description is one row too low. */
  shiftedPackageDescriptions: boolean;
  /** Where a search result mixes tables with structures, or programs with includes, descriptions are on wrong rows. */
  shuffledSearchDescriptions: boolean;
}

/** PEM strings. A client certificate signed by `ca` logs on the user named by its common name. */
export interface SimTls {
  cert: string;
  key: string;
  ca?: string;
}

export interface SimulatorOptions extends Partial<Switches> {
  port?: number;
  latencyMs?: number;
  tls?: SimTls;
  /** Enables Kerberos logon for the services in this keytab. A principal logs on the user of the same name. */
  keytabFile?: string;
  release?: ReleaseName;
}

export function resolveSwitches(release: ReleaseName, overrides: Partial<Switches>): Switches {
  const defaults: Switches = {
    statefulEnhancement: false,
    sql: true,
    joins: true,
    sourceStamps: "exact",
    extraRows: {},
    fillerTables: 0,
    adtAllowed: true,
    unreadableObjects: [],
    icfMethods: "all",
    icfOldDefects: false,
    icfDetails: "row",
    clients: { "000": "S", "001": "C" },
    duplicateCreateStatus: 400,
    defaultVersion: "ownDraft",
    activeOfNewObject: "draft",
    negativeNumbers: "trailingSign",
    timeFormat: "HHMMSS",
    textElementsNeedActivation: true,
    upperCaseHeadingKeys: false,
    moduleLockCoversGroup: false,
    trailingBlanks: "kept",
    createLeavesLock: false,
    createStoresDescription: false,
    createStoresProgramType: true,
    descriptionLeavesDraft: true,
    createAddsTestInclude: false,
    newClassReadable: release === "btp" ? "afterFirstSave" : "always",
    tableAnnotations: release === "740" || release === "750" ? "legacy" : "current",
    activeCheckSeesDrafts: true,
    accessControlArtifactCheck: "processed",
    zlocalTransportCheck: "local",
    developerLacks: "nothing",
    transportListByUser: release !== "btp",
    releaseReportsFailure: false,
    releaseWithInactiveObjects: "abort",
    refusesTableBatches: release === "758",
    textSaveDeactivatesOwner: false,
    classReassembly: "never",
    batchService: release === "758" || release === "btp" ? "served" : "absent",
    serviceMs: 0,
    serverDrivenDeletion: "executed",
    lockHandlesWithPlus: release === "740",
    samlByDefault: false,
    lockConflictAsLogonPage: release === "750",
    deletesContextCookie: false,
    classEtagChangesOn: "saveAndActivation",
    mainDraftInMetadata: "exact",
    sqlRowLimit: release === "740" ? 100 : 0,
    sqlTotalRows: "matches",
    sqlLiteralLimit: 0,
    shiftedPackageDescriptions: false,
    shuffledSearchDescriptions: false,
  };
  const definedOverrides = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return {
    ...defaults,
    ...Object.fromEntries(definedOverrides),
    clients: { ...defaults.clients, ...overrides.clients },
  };
}
