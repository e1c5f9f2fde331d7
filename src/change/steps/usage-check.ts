import { parseIncludeNames } from "../../abap/include-statements.ts";
import { getObjectLabel, getPart, type SapObject } from "../../adt/objects/object.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import type { ObjectReference } from "../../adt/search/search.ts";
import { readReferencingObjects } from "../../adt/search/where-used.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { changeMessages } from "../../messages/changes.ts";
import { questionMessages } from "../../messages/questions.ts";
import type { ChangeContext, Step } from "../change.ts";

const MAX_LISTED_REFERENCES = 20;

/** The where-used list may omit the function group that includes this include. */
async function findIncludingGroup(
  context: ChangeContext,
  { type, group, name }: SapObject,
): Promise<ObjectReference[]> {
  if (!type.isProgram || !group) return [];
  const { text } = await context.objectStates.readContent(getPart(group));
  return parseIncludeNames(text).includes(name) ? [{ type: group.type.id, name: group.name, uri: group.uri }] : [];
}

/** Refuses the deletion of `object` while it is referenced, except by objects that the same change deletes or rewrites. */
export function createUsageCheckStep(object: SapObject): Step {
  return {
    objects: [],
    async plan(context) {
      const { adt } = context.env;
      const changedUris = new Set(context.change.steps.flatMap((step) => step.objects).map(({ uri }) => uri));
      const objectsToDelete = [object, ...await context.objectStates.listMembers(object)];
      const referenceLists = await Promise.all([
        findIncludingGroup(context, object),
        ...objectsToDelete.map((each) => readReferencingObjects(adt, each)),
      ])
        .catch(
          ignoreFailureKinds("unsupported"),
        );
      if (!referenceLists) {
        const text = questionMessages.warnUnknownUsages(object.name);
        return context.confirmations.addConsequence({ kind: "unknownUsers", subject: object.uri, text });
      }
      const references = referenceLists.flat().filter(({ uri }) => {
        const referencingObject = tryParsePartUri(uri)?.object;
        return !referencingObject ||
          !changedUris.has(referencingObject.uri) && referencingObject.group?.uri !== object.uri;
      });
      if (references.length === 0) return;
      const usedBy = [...new Set(references.map(({ type, name }) => `${type} ${name}`))];
      throw new Failure("refused", `Cannot delete ${getObjectLabel(object)}: it is still in use`, {
        next: changeMessages.removeUsages,
        details: {
          usedBy: usedBy.slice(0, MAX_LISTED_REFERENCES),
          moreUsers: Math.max(0, usedBy.length - MAX_LISTED_REFERENCES) || undefined,
        },
      });
    },
    apply: () => Promise.resolve(),
  };
}
