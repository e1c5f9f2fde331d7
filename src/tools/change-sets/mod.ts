import { applyChangesTool } from "./apply-changes.ts";
import { deleteObjectTool } from "./delete.ts";
import { renameTool } from "./rename.ts";
import { setAttributesTool } from "./set-attributes.ts";
import { undoTool } from "./undo.ts";

export const changeSetTools = [applyChangesTool, renameTool, undoTool, deleteObjectTool, setAttributesTool];
