// What the self-test reports for each simulator switch, and a function that verifies it.
import assert from "node:assert/strict";
import { getDeviations, listSteps, startSelftestFixture } from "./support.ts";

const NEEDS_SECOND_USER = "differs only for another user's draft";
const NEEDS_TRANSPORT = "needs a transport request, and the self-test creates none";
const ICF_ONLY = "concerns the ICF service, which the self-test does not call";
const TEST_DATA = "test data or timing, not behaviour";
const runsAlone = { options: {} };

/**
 * A string is the reason why nothing harmless observes the switch. Otherwise each case is a value and what it causes:
 * `{ probe: answer }`, a pattern for the message of a failed run, or such a reason.
 * A row with `options` runs with these simulator options only; the others share runs on 7.58.
 */
export const expectations = {
  statefulEnhancement: { options: { release: "750" }, cases: [[true, { statefulSessions: "yes" }]] },
  deletesContextCookie: { options: { release: "750" }, cases: [[true, { deletedContextCookie: "yes" }]] },
  zlocalTransportCheck: {
    options: { release: "btp" },
    cases: [["flagged", { localTransportCheck: "KORRFLAG" }], ["recorded", /localTransportCheck: .* RECORDING/]],
  },
  sql: { ...runsAlone, cases: [[false, { dataPreview: "no" }]] },
  adtAllowed: { ...runsAlone, cases: [[false, /log on: FAILED.*403/]] },
  samlByDefault: { ...runsAlone, cases: [[true, /SAP_DISABLE_SAML/]] },
  developerLacks: { ...runsAlone, cases: [["authorization", /S_DEVELOP/], ["key", /not registered as a developer/]] },
  clients: { ...runsAlone, cases: [[{ "001": "P" }, /production client 001/]] },
  joins: { cases: [[false, { outerJoins: "no" }]] },
  sourceStamps: { cases: [["absent", { sourceTimestamps: "no" }]] },
  timeFormat: { cases: [["HH:MM:SS", { timeFormat: "HH:MM:SS" }]] },
  duplicateCreateStatus: { cases: [403, 405, 409, 500].map((status) => [status, { duplicateCreate: `${status}` }]) },
  defaultVersion: { cases: [["active", { defaultVersion: "active" }], ["anyDraft", NEEDS_SECOND_USER]] },
  activeOfNewObject: { cases: [["missing", { newActiveVersion: "missing" }]] },
  textElementsNeedActivation: { cases: [[false, { textActivation: "no" }]] },
  textSaveDeactivatesOwner: { cases: [[true, { textOwnerDraft: "yes" }]] },
  upperCaseHeadingKeys: { cases: [[true, { headingKeys: "yes" }]] },
  moduleLockCoversGroup: { cases: [[true, { moduleLock: "yes" }]] },
  trailingBlanks: { cases: [["trimmed", { trailingBlanks: "no" }]] },
  createStoresDescription: { cases: [[true, { newDescription: "yes" }]] },
  createStoresProgramType: { cases: [[false, { newProgramType: "no" }]] },
  descriptionLeavesDraft: { cases: [[false, { descriptionDraft: "no" }]] },
  createAddsTestInclude: { cases: [[true, { newTestInclude: "yes" }]] },
  newClassReadable: {
    cases: [["afterFirstSave", { newClass: "no" }], ["withEclipseBody", "the server always sends Eclipse's body"]],
  },
  tableAnnotations: { cases: [["legacy", { tableAnnotation: "enhancementCategory" }]] },
  activeCheckSeesDrafts: { cases: [[false, { activeCheck: "no" }]] },
  accessControlArtifactCheck: {
    cases: [
      ["notProcessed", { accessControlCheck: "not processed" }],
      ["errorMessage", { accessControlCheck: "error" }],
      ["exception", { accessControlCheck: "exception" }],
    ],
  },
  lockHandlesWithPlus: { cases: [[true, { lockHandle: "base64" }]] },
  lockConflictAsLogonPage: { cases: [[true, { lockConflict: "HTML page" }]] },
  batchService: { cases: [["listedOnly", { batchRequests: "no" }], ["absent", { batchRequests: "no" }]] },
  refusesTableBatches: { cases: [[false, { tableBatch: "yes" }]] },
  classReassembly: {
    cases: [["onSave", { classReassembly: "on save" }], ["onActivation", { classReassembly: "on activation" }]],
  },
  classEtagChangesOn: { cases: [["save", { classEtag: "no" }]] },
  mainDraftInMetadata: { cases: [["unmarked", { mainDraft: "no" }], ["staleAuthor", NEEDS_SECOND_USER]] },
  sqlRowLimit: { cases: [[100, { rowLimit: "no" }]] },
  sqlTotalRows: { cases: [["returned", { totalRows: "returned rows" }], ["absent", { totalRows: "nothing" }]] },
  sqlLiteralLimit: { cases: [[10, { likeTerms: "no", inList: "no" }]] },
  shiftedPackageDescriptions: { cases: [[true, { packageDescriptions: "no" }]] },
  shuffledSearchDescriptions: { cases: [[true, { searchDescriptions: "no" }]] },
  negativeNumbers: "needs a table row with a negative number, and the self-test writes no table data",
  createLeavesLock: "the server creates in a stateless request, whose locks end with it",
  serverDrivenDeletion: "an object whose deletion is ignored would stay in the system",
  transportListByUser: NEEDS_TRANSPORT,
  releaseReportsFailure: NEEDS_TRANSPORT,
  releaseWithInactiveObjects: NEEDS_TRANSPORT,
  unreadableObjects: "concerns named objects that are not those of the self-test",
  icfMethods: ICF_ONLY,
  icfOldDefects: ICF_ONLY,
  icfDetails: ICF_ONLY,
  extraRows: TEST_DATA,
  fillerTables: TEST_DATA,
  serviceMs: TEST_DATA,
};

const SHARED_RUN_COUNT = 6;

/** Neighbouring cases go to different runs, as they are values of one switch, or mask one another. */
export function listRuns() {
  const cases = Object.entries(expectations).flatMap(([name, { options, cases = [] }]) =>
    cases.filter(([, expected]) => typeof expected !== "string")
      .map(([value, expected]) => ({ options: { ...options, [name]: value }, expected, isShared: !options }))
  );
  const groups = Map.groupBy(cases.filter(({ isShared }) => isShared), (_, index) => index % SHARED_RUN_COUNT);
  const mergeField = (group, field) => Object.assign({}, ...group.map((each) => each[field]));
  return [
    ...groups.values().map((group) => ({
      // A row limit shows only in a table with more rows.
      options: { fillerTables: 150, ...mergeField(group, "options") },
      expected: mergeField(group, "expected"),
    })),
    ...cases.filter(({ isShared }) => !isShared),
  ];
}

export async function verifyRun({ options, expected }) {
  await using fixture = await startSelftestFixture(options);
  const { code, stdout, stderr, report } = await fixture.runSelftest();
  fixture.assertUnchanged();
  if (expected instanceof RegExp) {
    assert.equal(code, 1);
    return assert.match(stdout + stderr, expected);
  }
  assert.deepEqual([code, listSteps(report, "failed"), getDeviations(report)], [0, [], expected]);
  for (const id of Object.keys(expected)) assert.match(stdout, new RegExp(`^  ${id}: .*\\(assumed: `, "m"));
}
