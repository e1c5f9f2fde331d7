// Creates or updates the objects of a directory as one change set.
import { getParts, parseSapName } from "../adt/objects/object.ts";
import type { ObjectContent } from "../adt/objects/types/files/mapping.ts";
import { assertPackageExists } from "../adt/search/package-tree.ts";
import { getCallContext, reportProgress, runInContext } from "../base/call-context.ts";
import { formatNameList } from "../base/collections.ts";
import { copyWithDetails, Failure, isFailure } from "../base/failure.ts";
import type { ChangeContext, ChangeOptions, Step } from "../change/change.ts";
import { type ChangeSet, runChangeSet } from "../change/commands/change-set.ts";
import type { ChangeEnv } from "../change/env.ts";
import { ChangeOutcome } from "../change/outcome.ts";
import { ConfirmationRequest } from "../change/plan/clarification.ts";
import type { Consequence } from "../change/policy/confirmations.ts";
import { assertWritableSystem } from "../change/policy/policy.ts";
import { buildDiffs, getChangeState, getFindingFields } from "../change/result.ts";
import { createSetAttributesStep } from "../change/steps/set-attributes.ts";
import { fileMessages } from "../messages/files.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import { listContentObjects } from "./conversion.ts";
import { assignStages } from "./import-order.ts";
import { formatConflict, type ImportPlan, planObjectImport } from "./import-plan.ts";
import { readDirectory, reportDeletedObjects, selectImportableObjects } from "./import-source.ts";
import { formatObjectKey, PACKAGE_TYPE } from "./local-objects.ts";
import { DETAILED_LIMITS, Omissions, RESULT_LIMITS, TARGET_PACKAGE_LABEL } from "./omissions.ts";
import { mapInBatches, readLanguageKey } from "./remote-content.ts";
import type { SyncRecord } from "./sync-record.ts";

/** The `import` command prints the omissions before the first write, instead of asking. */
export const COMMAND_CLIENT_ID = "file-command";

const MAX_LISTED_OBJECTS = 20;
const MAX_DIFFS = 5;
const MAX_WARNINGS = 2;

export interface ImportRequest extends ChangeOptions {
  directory: string;
  package: string;
  dryRun?: boolean;
}

const listKeys = (plans: ImportPlan[]) => plans.map(({ local }) => formatObjectKey(local));

async function assertNoConflicts(plans: ImportPlan[]): Promise<void> {
  const conflicts = plans.flatMap((plan) => plan.conflicts);
  if (conflicts.length === 0) return;
  const conflictingPlans = plans.filter((plan) => plan.conflicts.length);
  const keys = conflictingPlans.map(({ local, hasDraft }) =>
    formatObjectKey(local) + (hasDraft ? " (inactive draft)" : "")
  );
  throw new Failure(
    "conflict",
    `Changed in SAP since the last export or import: ${formatNameList(keys, MAX_LISTED_OBJECTS)}`,
    {
      next: conflictingPlans.every(({ hasDraft }) => hasDraft)
        ? fileMessages.mergeRemoteDraft
        : fileMessages.mergeRemoteChanges,
      details: { conflicts: await Promise.all(conflicts.slice(0, MAX_DIFFS).map(formatConflict)) },
    },
  );
}

function listConsequences(plans: ImportPlan[]): Consequence[] {
  const createConsequence = (
    subject: string,
    getLabel: (plan: ImportPlan) => unknown,
    describe: (names: string) => LocalizedText,
  ) => {
    const affected = plans.filter(getLabel);
    const labels = affected.map((plan) =>
      formatObjectKey(plan.local) + (getLabel(plan) === true ? "" : ` (${getLabel(plan)})`)
    );
    const content = affected.map(({ local, remoteRevision }) => [local.name, remoteRevision]);
    return affected.length
      ? [{ kind: "overwrite" as const, subject, content, text: describe(formatNameList(labels, MAX_LISTED_OBJECTS)) }]
      : [];
  };
  return [
    ...createConsequence("existing", (plan) => plan.overwritesUnknown, fileMessages.warnOverwrite),
    ...createConsequence("deleted", (plan) => plan.recreatesDeleted, fileMessages.warnRecreation),
    ...createConsequence("attributes", (plan) => plan.lostAttributes?.join(", "), fileMessages.warnLostAttributes),
  ];
}

function listOmissionConsequences(omissions: Omissions): Consequence[] {
  const content = omissions.listEntries();
  if (content.every(([label]) => label === TARGET_PACKAGE_LABEL)) return [];
  const text = fileMessages.warnOmissions(omissions.formatLines(RESULT_LIMITS)!.join("; "));
  return [{ kind: "omission", subject: "files", content, text }];
}

function buildChangeSet(request: ImportRequest, plans: ImportPlan[], consequences: Consequence[]): ChangeSet {
  const stages = assignStages(plans.map(({ local }) => ({
    object: listContentObjects(local.content)[0]!.object,
    text: [local.content.texts.main, ...Object.values(local.content.properties ?? {})].join(" "),
    package: local.package,
  })));
  const consequenceStep: Step = {
    objects: [],
    plan: ({ confirmations }) => Promise.resolve(consequences.forEach((each) => confirmations.addConsequence(each))),
    apply: () => Promise.resolve(),
  };
  const descriptionSteps = plans.flatMap((plan) => plan.descriptions).map(({ object, description, expected }) =>
    createSetAttributesStep(object, { description }, expected ? { description: expected } : undefined)
  );
  return {
    ...request,
    creations: plans.flatMap((plan) => plan.creations),
    writes: plans.flatMap((plan) => plan.writes),
    initialSteps: [consequenceStep, ...descriptionSteps],
    getStage: (object) => stages.get((object.group ?? object).uri)!,
  };
}

/** The content in SAP after the import. `savedTexts` are by part URI. */
function getImportedContent(
  { local, remote, descriptions }: ImportPlan,
  savedTexts: Map<string, string>,
): ObjectContent {
  const contents = new Map<string, ObjectContent>();
  const listObjects = (content?: ObjectContent) => content ? listContentObjects(content) : [];
  for (const { object, content } of listObjects(remote)) contents.set(object.uri, content);
  for (const { object, content } of listObjects(local.content)) {
    const previous = contents.get(object.uri) ??
      {
        ...content,
        typeName: object.type.id,
        description: content.description || object.name,
        texts: { main: content.texts.main! },
      };
    const texts = { ...previous.texts };
    for (const { name, uri } of getParts(object)) if (savedTexts.has(uri)) texts[name] = savedTexts.get(uri)!;
    const { description } = descriptions.find((each) => each.object.uri === object.uri) ?? previous;
    contents.set(object.uri, { ...previous, description, texts });
  }
  const [main, ...members] = contents.values();
  return { ...main!, members };
}

const hasChanges = ({ creations, writes, descriptions }: ImportPlan) =>
  creations.length + writes.length + descriptions.length > 0;

function recordImport(record: SyncRecord, plans: ImportPlan[], context?: ChangeContext): void {
  const savedTexts = new Map(context?.progress.saves.map(({ part, after }) => [part.uri, after.text]));
  for (const plan of plans.filter((each) => hasChanges(each) || each.remote)) {
    const { local, remoteRevision } = plan;
    record.entries.set(formatObjectKey(local), {
      content: getImportedContent(plan, savedTexts),
      package: local.directoryType === PACKAGE_TYPE ? local.name : local.package,
      fileRevisions: local.fileRevisions,
      revisionBeforeImport: hasChanges(plan) ? remoteRevision : local.base?.revisionBeforeImport,
      importChangeId: hasChanges(plan) ? context?.journal.id : local.base?.importChangeId,
    });
  }
  record.saveEntries();
}

/** Adds a counter to the pipeline's progress messages. */
function runWithStepCounter<T>(stepCount: number, work: () => T): T {
  const context = getCallContext();
  let finishedCount = 0;
  const onProgress = (operation: string) =>
    context.onProgress?.(`${operation} (${Math.min(finishedCount++, stepCount)}/${stepCount})`);
  return runInContext({ ...context, onProgress }, work);
}

async function buildDryRunFields(plans: ImportPlan[], context?: ChangeContext) {
  const saves = (await Promise.all(context?.plan.saves ?? [])).filter(({ part }) => !context!.plan.isNew(part.object));
  const formatKeys = (isNew: boolean) =>
    formatNameList(
      listKeys(plans.filter((plan) => hasChanges(plan) && !plan.remote === isNew)),
      DETAILED_LIMITS.maxNames,
    ) || undefined;
  return {
    dryRun: true,
    written: false,
    transport: context?.transports.listRequests().join(", ") || null,
    wouldCreate: formatKeys(true),
    wouldUpdate: formatKeys(false),
    changes: context && await buildDiffs(context, saves.slice(0, MAX_LISTED_OBJECTS)),
  };
}

function buildSuccessFields(context: ChangeContext) {
  const { written, activated, transport, changeId } = getChangeState(context);
  const { warnings = [], moreWarnings = 0, ...findings } = getFindingFields(context);
  return {
    written,
    activated,
    transport,
    changeId,
    ...findings,
    warnings: warnings.length ? warnings.slice(0, MAX_WARNINGS) : undefined,
    moreWarnings: moreWarnings + Math.max(0, warnings.length - MAX_WARNINGS) || undefined,
  };
}

export async function importPackage(env: ChangeEnv, request: ImportRequest): Promise<ChangeOutcome> {
  const rootPackage = parseSapName(request.package);
  const omissions = new Omissions();
  const directory = await readDirectory(env, request.directory, rootPackage, omissions);
  const { record, language } = directory;
  const [logonLanguage] = await Promise.all([
    readLanguageKey(env.adt),
    assertWritableSystem(env),
    assertPackageExists(env.adt, rootPackage).catch((error) => {
      throw isFailure(error, "notFound")
        ? copyWithDetails(error, {}, { next: fileMessages.createTargetPackage })
        : error;
    }),
  ]);
  if (language && language !== logonLanguage) {
    omissions.addOmission(`master language ${language}`, `the texts get language ${logonLanguage}`);
  }
  const { adt } = env;
  const [objects] = await Promise.all([
    selectImportableObjects(adt, directory, omissions),
    reportDeletedObjects(adt, directory, omissions),
  ]);
  const plans = await mapInBatches("Comparing objects", objects, (local) => planObjectImport(adt, local, omissions));
  await assertNoConflicts(plans);

  const notCarried = omissions.formatLines(request.dryRun ? DETAILED_LIMITS : RESULT_LIMITS);
  for (const line of notCarried ?? []) reportProgress(`Not carried: ${line}`);
  const changedPlans = plans.filter(hasChanges);
  const createdCount = changedPlans.filter(({ remote }) => !remote).length;
  async function buildResult(context?: ChangeContext) {
    const objects = {
      created: createdCount,
      updated: changedPlans.length - createdCount,
      unchanged: plans.length - changedPlans.length,
    };
    if (request.dryRun) return { ...await buildDryRunFields(plans, context), objects, notCarried };
    let notRecorded: string | undefined;
    try {
      recordImport(record, plans, context);
    } catch (error) {
      if (!isFailure(error, "storage")) throw error;
      notRecorded = error.message;
    }
    return {
      success: true,
      ...context ? buildSuccessFields(context) : { written: false },
      objects,
      notCarried,
      notRecorded,
    };
  }
  if (changedPlans.length === 0) {
    return new ChangeOutcome({ status: request.dryRun ? "dryRun" : "success", result: await buildResult() });
  }
  const omissionConsequences = env.client.id === COMMAND_CLIENT_ID ? [] : listOmissionConsequences(omissions);
  const changeSet = buildChangeSet(request, changedPlans, [
    ...listConsequences(changedPlans),
    ...omissionConsequences,
  ]);
  const stepCount = changeSet.creations.length + changeSet.writes.length + 1;
  const { completion, auditFields } = await runWithStepCounter(
    stepCount,
    () => runChangeSet(env, changeSet, buildResult),
  );
  if (completion.status !== "question" && completion.status !== "failed") {
    return new ChangeOutcome(completion, auditFields);
  }
  const { transportEntriesRemain: entries, ...state } = { ...completion.state } as {
    transportEntriesRemain?: string[];
  };
  const fields = completion.status === "question"
    ? {
      notCarried: omissionConsequences.length && completion.request instanceof ConfirmationRequest
        ? undefined
        : notCarried,
    }
    : { transportEntriesRemain: entries && [formatNameList(entries, MAX_LISTED_OBJECTS)] };
  return new ChangeOutcome({ ...completion, state: { ...state, ...fields } }, auditFields);
}
