// The steps that every sample object goes through. Each is verified by a read, not by the tool's own result.
import type { SapObject } from "../adt/objects/object.ts";
import type { Chain } from "./chain.ts";
import { assertResult, type Session } from "./session.ts";

export interface Sample {
  object: SapObject;
  source?: string;
  /** A fragment that occurs once in the source, and its replacement. Without it, the object is not edited. */
  edit?: [original: string, replacement: string];
  packageName?: string;
}

/** The columns of the result table. */
export const LIFECYCLE_OPERATIONS = ["create", "edit", "check", "activate", "search", "undo", "delete"];

export async function assertSourceContains(session: Session, objectUri: string, version: string, fragment: string) {
  const { body } = await session.callTool("adt_read_source", { objectUri, version });
  assertResult(body.includes(fragment), `The ${version} version does not contain the expected text`);
}

export function assertMentions(result: object, name: string): void {
  assertResult(JSON.stringify(result).toUpperCase().includes(name), `The result does not list ${name}`);
}

export function editSource(session: Session, objectUri: string, [oldString, newString]: string[], activate: boolean) {
  return session.callTool("adt_edit_source", { objectUri, edits: [{ oldString, newString }], activate });
}

/** Returns true if the object exists afterwards. */
export async function createSample(chain: Chain, sample: Sample, subject = sample.object.type.label): Promise<boolean> {
  const { session } = chain;
  const { object, source, packageName } = sample;
  const exclusion = chain.findExclusion(object, packageName);
  if (exclusion) {
    session.addStep({ subject, operation: "create", status: "skipped", detail: exclusion });
    return false;
  }
  return await session.runStep(subject, "create", async () => {
    await session.callTool("adt_create_object", await chain.prepareCreation(subject, object, source, packageName));
    if (sample.edit) await assertSourceContains(session, object.uri, "active", sample.edit[0]);
  });
}

async function checkSample(session: Session, { object, source }: Sample): Promise<void> {
  const isValid = async (source?: string) =>
    (await session.callTool("adt_syntax_check", { objectUri: object.uri, source })).valid;
  assertResult(await isValid(), "The check rejects a valid source");
  if (object.type.parts.main?.language !== "abap") return;
  assertResult(!await isValid(`${source}\nNO SUCH STATEMENT.`), "The check accepts an invalid source");
}

async function runEditSteps(session: Session, sample: Sample, edit: [string, string]): Promise<void> {
  const { uri, type } = sample.object;
  const [original, replacement] = edit;
  const assertActive = (fragment: string) => assertSourceContains(session, uri, "active", fragment);
  session.ownTexts.add(sample.source!.replace(original, replacement));
  const isEdited = await session.runStep(type.label, "edit", async () => {
    await editSource(session, uri, edit, Boolean(type.alwaysActive));
    await assertSourceContains(session, uri, "inactive", replacement);
  });
  if (!isEdited) return;
  if (type.parts.main?.language) await session.runStep(type.label, "check", () => checkSample(session, sample));
  const isActive = type.alwaysActive || await session.runStep(type.label, "activate", async () => {
    await session.callTool("adt_activate_object", { objectUri: uri });
    await assertActive(replacement);
  });
  if (!isActive) return;
  await session.runStep(type.label, "undo", async () => {
    const { changeId } = await editSource(session, uri, edit.toReversed(), true);
    await assertActive(original);
    await session.callTool("adt_undo", { changeId });
    await assertActive(replacement);
  });
}

/** Returns true if the object exists afterwards. The cleanup deletes it. */
export async function runLifecycle(chain: Chain, sample: Sample): Promise<boolean> {
  const { session } = chain;
  const { name, type } = sample.object;
  if (!await createSample(chain, sample)) return false;
  if (sample.edit) await runEditSteps(session, sample, sample.edit);
  await session.runStep(type.label, "search", async () => {
    assertMentions(Object((await session.callTool("adt_search_objects", { query: name })).objects), name);
  });
  return true;
}
