import { normalizeLineEndings } from "../../abap/text.ts";
import type { AdtClient, AdtRequest } from "../../adt/client.ts";
import { createMissingServiceHandler } from "../../adt/discovery.ts";
import { createUnreadableError } from "../../adt/errors.ts";
import { encodePathSegment, getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import { resolveObject } from "../../adt/objects/resolve.ts";
import { abapClass } from "../../adt/objects/types/programs.ts";
import { LibraryAdapter } from "../../adt/session/library.ts";
import { Failure } from "../../base/failure.ts";
import type { ChangeContext } from "../../change/change.ts";
import { runChange } from "../../change/pipeline.ts";
import { createExecuteStep } from "../../change/steps/execute.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import { objectUri } from "../parameters.ts";
import { defineTool, TextResult } from "../tool.ts";

export const CLASS_RUN_SERVICE = "oo/classrun";
export const CLASS_RUN_FEATURE = "way to run a class";

/** SAP refuses with HTTP 200 and one line. The first alternative matches the method name, in any language. */
const REFUSAL_PATTERN = /^[^\n]*if_oo_adt_classrun~main[^\n]*$|^Object \S+ of type CLAS does not exist\.?$/i;

/** Uses a stateless request: a session opened before the activation would run the previous version of the class. */
export async function runAndReadOutput(
  adt: AdtClient,
  object: SapObject,
  query?: AdtRequest["query"],
): Promise<string> {
  const operation = `run ${getObjectLabel(object)}`;
  async function sendRequest(request: AdtRequest) {
    const response = await adt.runGate.runWhenOpen(() => adt.send({ ...request, query }));
    // The output of a class, even an empty one, has a media type.
    if (!response.body && !response.headers.has("content-type")) throw createUnreadableError(operation, "empty");
    return response;
  }
  const output = await new LibraryAdapter({ send: sendRequest }, operation).runClass(encodePathSegment(object.name))
    .catch(createMissingServiceHandler(adt, CLASS_RUN_SERVICE, CLASS_RUN_FEATURE));
  if (output.length < 200 && REFUSAL_PATTERN.test(output.trim())) {
    throw new Failure("sap", `Cannot ${operation}: ${output.trim()}`, { next: workflowMessages.implementClassrun });
  }
  return adt.logon.redact(normalizeLineEndings(output));
}

export const isClass = (object: SapObject): boolean => object.type === abapClass;

export async function resolveClass(adt: AdtClient, address: string): Promise<SapObject> {
  const object = await resolveObject(adt, address);
  if (!isClass(object)) {
    throw new Failure("input", `Cannot run ${getObjectLabel(object)}: it is not a class`, {
      next: workflowMessages.implementClassrun,
    });
  }
  return object;
}

export async function describeDraft({ objectStates }: ChangeContext, object: SapObject): Promise<string | undefined> {
  const { hasDraft } = await objectStates.readMetadata(object);
  return hasDraft ? "The active version ran, not the inactive draft" : undefined;
}

export const runClassTool = defineTool({
  name: "adt_run_class",
  toolset: "run",
  effect: "write",
  description: "Run the active version of an IF_OO_ADT_CLASSRUN class and return its output. Cannot be undone.",
  input: { objectUri },
  truncationHint: "The class has run. Have it print less.",
  async run(args, env) {
    const object = await resolveClass(env.adt, args.objectUri);
    const step = createExecuteStep(
      [object],
      (context) => context.authorizer.authorizeObject(object, "none"),
      () => runAndReadOutput(env.adt, object),
    );
    return runChange(env, { steps: [step] }, async (context) => {
      const note = await describeDraft(context, object);
      return new TextResult({ success: true, objectUri: object.uri, note }, step.getOutcome());
    });
  },
});
