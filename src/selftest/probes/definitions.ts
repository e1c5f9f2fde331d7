// The questions about SAP's behaviour that a self-test asks, each with the answer that this server assumes.

export interface Release {
  /** The release of SAP_BASIS, or 0 if SAP does not report it, as on 7.40. */
  basis: number;
  isCloud: boolean;
}

interface ProbeDefinition {
  question: string;
  assumed: string | ((release: Release) => string);
  /** Why no run can answer the question without harm. */
  skipReason?: string;
}

const isFromRelease = (firstBasis: number) => ({ basis }: Release) => basis >= firstBasis ? "yes" : "no";

const probeDefinitions = {
  statefulSessions: { question: "Does SAP keep a lock between requests?", assumed: isFromRelease(751) },
  deletedContextCookie: { question: "Is a stateful request answered with sap-contextid=0?", assumed: "no" },
  batchRequests: { question: "Does the batch service work?", assumed: isFromRelease(758) },
  dataPreview: {
    question: "Does the data preview read SAP's own tables?",
    assumed: ({ basis, isCloud }) => basis >= 750 && !isCloud ? "yes" : "no",
  },
  outerJoins: { question: "Does an outer join of three tables run?", assumed: "yes" },
  likeTerms: { question: "Does a query of REPOSRC with 60 LIKE terms run?", assumed: "yes" },
  inList: { question: "Does an IN list of 500 values run?", assumed: "yes" },
  rowLimit: { question: "Is rowNumber=20000 honoured?", assumed: "yes" },
  totalRows: { question: "What does totalRows count?", assumed: "all matches" },
  sourceTimestamps: { question: "Does REPOSRC have the timestamps of a class?", assumed: "yes" },
  timeFormat: { question: "How does the data preview format a time?", assumed: "HHMMSS" },
  localTransportCheck: { question: "Which flags does the transport check set below ZLOCAL?", assumed: "none" },
  lockHandle: {
    question: "How is a lock handle encoded?",
    assumed: ({ basis }) => basis >= 750 ? "hexadecimal" : "base64",
  },
  lockConflict: {
    question: "How is a lock conflict reported?",
    assumed: ({ basis }) => basis === 750 ? "HTML page" : "exception",
  },
  moduleLock: { question: "Does a function module's lock cover its group?", assumed: "no" },
  classEtag: { question: "Does a class's ETag change on activation?", assumed: "yes" },
  mainDraft: { question: "With drafts in two class includes, is main marked inactive?", assumed: "yes" },
  mainDraftAuthor: {
    question: "With drafts in two class includes, is main's author current?",
    assumed: "yes",
    skipReason: "It needs a second user",
  },
  activeCheck: { question: "Does an active check of the test include see main's draft?", assumed: "yes" },
  classReassembly: { question: "When does SAP reorder methods or drop comments?", assumed: "never" },
  defaultVersion: { question: "Which version does a read without version return?", assumed: "own draft" },
  newClass: {
    question: "Is a class readable before its first save?",
    assumed: ({ isCloud }) => isCloud ? "no" : "yes",
  },
  newTestInclude: { question: "Does a new class have a test include?", assumed: "no" },
  newActiveVersion: { question: "What is the active version of a new program?", assumed: "the draft" },
  newProgramType: { question: "Does a create request store the program type?", assumed: "yes" },
  newDescription: { question: "Does a create request store a data element's description?", assumed: "no" },
  duplicateCreate: { question: "Which status refuses a name that exists?", assumed: "400" },
  trailingBlanks: { question: "Are trailing blanks of a source kept?", assumed: "yes" },
  descriptionDraft: { question: "Does a changed description need an activation?", assumed: "yes" },
  textActivation: { question: "Do text elements need an activation?", assumed: "yes" },
  textOwnerDraft: { question: "Is a program inactive after its texts alone are activated?", assumed: "no" },
  headingKeys: { question: "Are heading keys accepted in upper case?", assumed: "no" },
  tableAnnotation: {
    question: "How is a structure's enhancement category spelled?",
    assumed: ({ basis }) => basis > 754 ? "enhancement.category" : "enhancementCategory",
  },
  tableBatch: {
    question: "Do two new tables activate in one request?",
    assumed: ({ basis }) => basis === 758 ? "no" : "yes",
  },
  accessControlCheck: { question: "How does the check of a new access control's text end?", assumed: "processed" },
  searchDescriptions: { question: "Are the descriptions in a search result on the right rows?", assumed: "yes" },
  packageDescriptions: { question: "Are the descriptions in a package listing on the right rows?", assumed: "yes" },
} satisfies Record<string, ProbeDefinition>;

export type ProbeId = keyof typeof probeDefinitions;

export interface ProbeResult {
  id: string;
  question: string;
  status: "asAssumed" | "deviation" | "unanswered";
  assumed: string;
  answer?: string;
  durationMs?: number;
  /** Why there is no answer. Unredacted. */
  reason?: string;
}

/** `answer` is a constant of the probe or a number, never SAP's text. `reason` is unredacted. */
export type Observation = { answer: string; durationMs: number } | { reason: string };

/** `defaultReason` is for the probes that did not run. */
export function evaluateProbes(
  observations: ReadonlyMap<string, Observation>,
  release: Release,
  defaultReason: string,
): ProbeResult[] {
  return Object.entries<ProbeDefinition>(probeDefinitions).map(([id, { question, skipReason, ...definition }]) => {
    const assumed = typeof definition.assumed === "string" ? definition.assumed : definition.assumed(release);
    const observation = observations.get(id) ?? { reason: skipReason ?? defaultReason };
    if ("reason" in observation) return { id, question, status: "unanswered", assumed, ...observation };
    return {
      id,
      question,
      status: observation.answer === assumed ? "asAssumed" : "deviation",
      assumed,
      ...observation,
    };
  });
}
