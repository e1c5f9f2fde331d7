import type { AdtClient } from "../../adt/client.ts";
import { listMainPrograms } from "../../adt/objects/main-program.ts";
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import type { ObjectReference } from "../../adt/search/search.ts";
import { Failure } from "../../base/failure.ts";
import { changeMessages } from "../../messages/changes.ts";
import { questionMessages } from "../../messages/questions.ts";
import { ClarificationRequest } from "./clarification.ts";

/** Returns the only main program, or the one that `requested` names. `undefined` if `object` has none. */
export async function chooseMainProgram(
  adt: AdtClient,
  object: SapObject,
  requested: string | undefined,
): Promise<ObjectReference | undefined> {
  if (!object.type.needsMainProgram) return undefined;
  const programs = await listMainPrograms(adt, object);
  if (programs.length <= 1) return programs[0];
  const names = programs.map(({ name }) => name);
  if (!requested) {
    const options = programs.map(({ name, uri }) => ({
      action: "use_main_program",
      label: name,
      description: uri,
      mainProgram: name,
    }));
    const field = { name: "mainProgram", label: questionMessages.mainProgramLabel, hint: names.join(", ") };
    throw new ClarificationRequest(
      "missing_inputs",
      questionMessages.askForMainProgram(object.name),
      object.name,
      options,
      [field],
    );
  }
  const chosen = programs.find(({ name, uri }) =>
    [name, uri].some((each) => each.toUpperCase() === requested.trim().toUpperCase())
  );
  if (chosen) return chosen;
  throw new Failure(
    "input",
    `mainProgram ${requested} does not use the ${getObjectLabel(object)}; ${names.join(", ")} do`,
    {
      next: changeMessages.selectMainProgram,
    },
  );
}
