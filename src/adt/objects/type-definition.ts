// The schema of a row in the object type table.
import type { XmlElement } from "../../base/xml.ts";
import type { LocalizedText } from "../../messages/localized-text.ts";
import type { AdtClient } from "../client.ts";
import type { FileMapping } from "./types/files/mapping.ts";

/** Formats a stored XML document as compact text, and merges such a text back into it. */
export interface Codec {
  toText(stored: XmlElement): string;
  /** Throws if `text` cannot be merged. Called before anything is created or locked. */
  validate(text: string): void;
  /** Mutates `stored`. Values that `text` omits are kept, unless a fragment edit removed them. */
  merge(stored: XmlElement, text: string, isFragmentEdit?: boolean): void;
  /** Adds deletion markers to `earlier`, so that saving it fully replaces `current`. False if none are needed. */
  revert?(earlier: XmlElement, current: XmlElement): boolean;
}

/** The same for a part that SAP stores as JSON. */
export interface JsonCodec extends Pick<Codec, "validate"> {
  format: "json";
  toText(stored: Record<string, unknown>): string;
  /** Returns the document to store. */
  merge(stored: Record<string, unknown>, text: string, isFragmentEdit?: boolean): Record<string, unknown>;
}

export interface PartKind {
  /** Relative to the lock target's URI; "" for the lock target's own document. */
  path: string;
  /** Source code, which SAP can check before it is saved. */
  language?: "abap" | "ddl" | "xml";
  /** abaplint can parse it. */
  isLintable?: true;
  /** ABAP source that cannot declare a test class. */
  excludesTestClasses?: true;
  codec?: Codec | JsonCodec;
  /** Every value of a saved definition is compared with the read-back, not only its texts. */
  verifiesValues?: true;
  mediaType?: string;
  /** The URI of the lock target, the resource that is locked. Defaults to the object's URI. */
  getLockTargetUri?(object: SapObject): string;
  /** The lock target is activated separately, without activating the object's drafts. */
  activatesAlone?: true;
  /** The part may be missing, and then reads as empty. */
  optional?: true;
  /** While it does not exist, it must be created under the lock before it can be saved. */
  needsExplicitCreation?: true;
  /** Its ETag does not identify the version, and may survive an activation. */
  etagOmitsVersion?: true;
  /** Some systems check only its stored source, and ignore or reject a source that is sent with the check. */
  mayIgnoreArtifact?: true;
  /** SAP stores the parsed content and regenerates the text from it. */
  regenerated?: true;
  /** Removes from a text what SAP derives or rearranges by itself, so that two reads of one save compare equal. */
  normalizeForComparison?(text: string): string;
  /** For a part that is not source code: whether `text` has only default content. */
  isEmpty?(text: string): boolean;
  /** Throws if `text` must not be saved in this part. Applies to fragment edits too. */
  assertValidText?(text: string, stored: string, object: SapObject): void;
  /** The names of further repository objects that activating `text` creates. */
  listGeneratedNames?(text: string): string[];
  /** Trailing spaces are significant, and SAP requires CRLF between lines and no final line break. */
  verbatim?: true;
  /** Adds to a merged document what must be looked up in SAP, without changing its text. Throws if it is invalid. */
  completeDocument?(adt: AdtClient, document: XmlElement): Promise<void>;
  /** Converts a complete input text. Not called for a fragment edit, which is applied literally. */
  convertBeforeSave?(text: string, stored: string, object: SapObject): string;
}

/** Content that can be read, but changed only in one of SAP's own tools. */
export interface DefinitionKind {
  /** The transaction that changes it. */
  editor: string;
  /** Returns the fields of the definition, or the text of a file. */
  read(adt: AdtClient, object: SapObject): Promise<object | string>;
  /** The addresses of the objects that `content`, a result of `read`, lists. */
  listChildAddresses?(object: SapObject, content: object): string[];
  /** Each client has its own, so a comparison of systems omits it. */
  isClientData?: true;
}

export interface CreateParameters {
  description: string;
  /** Absent for a member of a function group. */
  package?: string;
  /** The main part's text, for a type that cannot be created without it. */
  text?: string;
  /** The root attributes of a deleted object that is being recreated. */
  attributes?: Record<string, string>;
  /** Inputs of the creation request that are specific to the type, and that the main part's text does not hold. */
  properties?: Record<string, string>;
}

/** An object whose behavior or structure another object extends. */
export interface Host {
  name: string;
  /** Precedes the name in a question, such as `table`. */
  label: string;
  /** Its type id or directory type, if known. */
  type?: string;
}

/** Lists one kind of data attached to `object`, such as its variants. `readDocument` reads its metadata. */
export type Attachment = (
  adt: AdtClient,
  object: SapObject,
  readDocument: () => Promise<XmlElement>,
) => Promise<string[]>;

/** The properties of any type in the object directory, even one that this server cannot read or write. */
export interface DirectoryType {
  /** SAP's name for the type, such as `CLAS/OC`. */
  id: string;
  /** Prefixes that SAP's naming conventions put before a customer name. */
  namePrefixes?: string[];
  /** The types of its `LIMU` entries in a request. A `whole` one holds all content of the object or of an include. */
  transportSubtypes?: { whole?: string[]; partial?: string[] };
  /** The two letters before its name in a `LIMU DOCU` entry. */
  documentationClass?: string;
  /** For a type that this server cannot read: it has no ABAP code, so tests and checks can omit it. */
  hasNoCode?: true;
  /** A SELECT can read it. The value determines where its base tables are listed. */
  sqlSource?: "table" | "dictionaryView" | "cdsEntity";
}

/** The strongest source for a protocol: a response of a real system, the code of other ADT clients, or none. */
export type EvidenceLevel = "recorded" | "severalClients" | "oneClient" | "unverified";

/** How well a type's protocol is known. The generated docs/object-types.md lists it. */
export interface Evidence {
  /** The oldest release on which the service was seen, such as `7.58`. Absent if it is not known. */
  firstRelease?: string;
  read: EvidenceLevel;
  /** Absent if the type is read-only. */
  write?: EvidenceLevel;
  /** One sentence on an operation whose evidence is weaker than these levels. */
  note?: string;
}

export interface ObjectType extends DirectoryType {
  evidence?: Evidence;
  /** Short type names, such as `CLAS`. Rows can share their first alias. */
  aliases: string[];
  label: string;
  /** Relative to /sap/bc/adt/, or to the function group's URI. */
  collection: string;
  inGroup?: true;
  /** Older releases lack it, so a 404 may mean either the object or the service. */
  notInEveryRelease?: true;
  /** A read-only fallback collection for releases that lack `collection`. */
  fallbackCollection?: string;
  /** The write policy checks its own name as the package. The package that SAP reports for it is its parent. */
  isPackage?: true;
  /** It is checked and activated as a part of a main program. */
  needsMainProgram?: true;
  /** It contains member objects, whose URIs start with its own. */
  hasMembers?: true;
  /** It has no inactive version. */
  alwaysActive?: true;
  /** Its name is a program name, so a generated program name is accepted too. */
  isProgram?: true;
  /** Its INCLUDE statements name standalone includes, which are read with it. */
  expandsIncludes?: true;
  isPublishable?: true;
  /** Source plug-ins can be inserted into its sources and those of its members. */
  hostsPlugins?: true;
  enhancementKind?: "plugin" | "badi" | "spot";
  /** It stands for the program or class that it starts. */
  startsProgram?: true;
  /** Only a search may choose among the rows of its directory type: a read through another row can cause a short dump. */
  subtypeNeedsSearch?: true;
  /** A type that is stored in this one, and whose SAP GUI URI therefore resolves to its owner. */
  sapGuiMember?: { id: string; getOwnerName(nameInUri: string): string };
  /** It is an index of a database table, and has no entry in the object directory. */
  tableIndex?: {
    getTable(index: SapObject): SapObject;
    /** The write policy accepts the index if this part of its name is permitted. */
    getId(index: SapObject): string;
    /** Empty if the index that `text` defines is not unique. */
    listUniqueFields(text: string): string[];
  };
  /** Its members are the numbered `messages` of its document. */
  hasMessages?: true;
  parts: Record<string, PartKind>;
  /** Its form in abapGit's files. Without one, an export or import reports it as not carried. */
  files?: FileMapping;
  /** By part name. With `main`, the whole type is read-only, and `collection` is "". */
  definitions?: Record<string, DefinitionKind>;
  /** The collection of a read-only type. Without one, the type has SAP GUI URIs. */
  readOnlyCollection?: string;
  /** Validates and normalizes a name that does not follow the common rules. */
  parseName?(input: string): string;
  /** The objects that it extends. `text` is the main part's, and can be invalid; `properties` are empty unless it is being created. */
  listHosts?(extension: { object: SapObject; text: string; properties: Record<string, string> }): Host[];
  /** Whether `name` follows SAP's convention for a source that customers are meant to modify. */
  isUserExit?(name: string): boolean;
  /** Among types that share an alias, selects this one for a new object with this source. */
  isDefinedBy?(source: string): boolean;
  /** How the object is summarized as a dependency of a source. */
  summary?: {
    /** Among objects that share a name, the one with the lowest value is chosen. */
    precedence: number;
    /** Absent if the main part is a document. */
    summarizeSource?(source: string, name: string): string;
  };
  /** The includes that SAP stores its ABAP source in. The default is one include with the object's name. */
  storedIncludes?: {
    /** A trailing `*` matches any suffix. */
    listPatterns(object: SapObject): string[];
    containsPart(include: string, object: SapObject, partName: string): boolean;
  };
  /** Which database tables store its values. */
  storage?: {
    /** The ids of the types that can be built on it. */
    dependentTypes: string[];
    isTable?(source: string): boolean;
    /** The table or structure to which it appends fields. */
    getExtendedName?(source: string): string | undefined;
  };
  /** One sentence for each loss of stored data that a change from `active` to `next` causes. */
  detectDataLoss?(active: string, next: string): string[];
  /** Each lists data that a deletion destroys and the journal cannot restore. */
  unrecoverableDataProbes?: Attachment[];
  creation?: {
    root: string;
    namespace: string;
    maxNameLength: number;
    maxDescriptionLength: number;
    /** SAP rejects a name that does not start with it. */
    getRequiredPrefix?(object: SapObject): string;
    /** Why SAP would reject `name`. */
    findNameError?(name: string): string | undefined;
    /** The request needs the media type that the discovery document lists. Without one, the type cannot be created. */
    usesDiscoveredMediaType?: true;
    /** Its creation needs active objects, so a change set creates it after activating all lower phases. Defaults to 0. */
    phase?: number;
    attributes?: Record<string, string>;
    /** Attributes that depend on the main part's text, which is "" if there is none. */
    deriveAttributes?(text: string): Record<string, string>;
    /** Attributes that are not in the source, and are restored when a deleted object is recreated. */
    preservedAttributes?: string[];
    /** The `properties` that recreate a deleted object with this metadata. */
    parseProperties?(document: XmlElement): Record<string, string>;
    /** The empty object can be unreadable until its first save. Returns the source to save if the caller has none. */
    createSkeleton?(object: SapObject): string;
    /** A setting in `text` that the new object's metadata, if it was read, does not confirm, and how to apply it. */
    findUnappliedSetting?(text: string, document?: XmlElement): { label: string; next: LocalizedText } | undefined;
    /** The element before the package reference that makes the new object an extension. */
    createTemplate?(
      creation: CreateParameters,
      adt: AdtClient,
    ): XmlElement | undefined | Promise<XmlElement | undefined>;
    /** Whether the creation request for this text names another object. */
    referencesOtherObject?(text: string): boolean;
    /** The elements after the package reference in the creation request. */
    createContent?(object: SapObject, creation: CreateParameters, adt: AdtClient): XmlElement[] | Promise<XmlElement[]>;
  };
}

export interface SapObject {
  type: ObjectType;
  /** Upper case. */
  name: string;
  group?: SapObject;
  /** Built from the validated name, never taken from the caller. */
  uri: string;
}
