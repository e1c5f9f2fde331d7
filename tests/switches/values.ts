// Every switch of the simulator, with the values under which the core workflow runs.

const BOOLEANS = [false, true];

/**
 * A row with `options` runs with these simulator options only. Other rows share runs, so must not mask one another.
 * `settings` are what a user must set where the switch is on.
 */
export const switchRows = {
  statefulEnhancement: { values: BOOLEANS, options: { release: "750" } },
  sql: { values: BOOLEANS, options: {} },
  joins: { values: BOOLEANS },
  sourceStamps: { values: ["exact", "absent"] },
  duplicateCreateStatus: { values: [400, 403, 405, 409, 500] },
  defaultVersion: { values: ["ownDraft", "anyDraft", "active"] },
  activeOfNewObject: { values: ["draft", "missing"] },
  negativeNumbers: { values: ["trailingSign", "leadingSign"] },
  timeFormat: { values: ["HHMMSS", "HH:MM:SS"] },
  textElementsNeedActivation: { values: BOOLEANS },
  upperCaseHeadingKeys: { values: BOOLEANS },
  moduleLockCoversGroup: { values: BOOLEANS },
  trailingBlanks: { values: ["kept", "trimmed"] },
  serverDrivenDeletion: { values: ["executed", "ignored", "publishing"] },
  createLeavesLock: { values: BOOLEANS },
  createStoresDescription: { values: BOOLEANS },
  createStoresProgramType: { values: BOOLEANS },
  descriptionLeavesDraft: { values: BOOLEANS },
  createAddsTestInclude: { values: BOOLEANS },
  newClassReadable: { values: ["always", "withEclipseBody", "afterFirstSave"] },
  tableAnnotations: { values: ["current", "legacy"] },
  activeCheckSeesDrafts: { values: BOOLEANS },
  accessControlArtifactCheck: { values: ["processed", "notProcessed", "errorMessage", "exception"] },
  zlocalTransportCheck: { values: ["local", "flagged", "recorded"], options: { release: "btp" } },
  refusesTableBatches: { values: BOOLEANS },
  textSaveDeactivatesOwner: { values: BOOLEANS },
  classReassembly: { values: ["never", "onSave", "onActivation"] },
  transportListByUser: { values: BOOLEANS },
  releaseReportsFailure: { values: BOOLEANS },
  releaseWithInactiveObjects: { values: ["abort", "noResponse"] },
  lockHandlesWithPlus: { values: BOOLEANS },
  samlByDefault: { values: BOOLEANS, options: {}, settings: { SAP_DISABLE_SAML: "true" } },
  lockConflictAsLogonPage: { values: BOOLEANS },
  deletesContextCookie: { values: BOOLEANS, options: { release: "750" } },
  classEtagChangesOn: { values: ["saveAndActivation", "save"] },
  mainDraftInMetadata: { values: ["exact", "unmarked", "staleAuthor"] },
  sqlRowLimit: { values: [0, 100] },
  sqlTotalRows: { values: ["matches", "returned", "absent"] },
  sqlLiteralLimit: { values: [0, 10] },
  shiftedPackageDescriptions: { values: BOOLEANS },
  shuffledSearchDescriptions: { values: BOOLEANS },
};

/** Switches that do not model a disagreement between sources about ADT, grouped by reason. */
export const exemptSwitches = {
  "test data": ["extraRows", "fillerTables", "clients"],
  "concerns only searches of many objects": ["batchService"],
  "concerns only benchmarks": ["serviceMs"],
  "denies access": ["adtAllowed", "unreadableObjects", "developerLacks"],
  "concerns only the ICF service": ["icfMethods", "icfOldDefects", "icfDetails"],
};
