import { listChanges, listSingleChange } from "../../change/rollback/undo-list.ts";
import { runUndo } from "../../change/rollback/undo.ts";
import { confirm, flag, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";

const MAX_LISTED_CHANGES = 50;

export const undoTool = defineTool({
  name: "adt_undo",
  toolset: "workflow",
  effect: "write",
  description: "Undo your last change, or changeId, unless someone changed the object since. list shows the journal.",
  input: { changeId: text.optional(), list: flag, transport, confirm },
  isAudited: ({ list }) => !list,
  managesHistory: true,
  run({ changeId: input, list, ...options }, env) {
    const changeId = input?.trim();
    if (!list) return runUndo(env, changeId, options);
    const maxChanges = Math.min(MAX_LISTED_CHANGES, env.settings.defaultMaxRows);
    return Promise.resolve(changeId ? listSingleChange(env, changeId) : listChanges(env, maxChanges));
  },
});
