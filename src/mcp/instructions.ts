// The MCP server instructions. Hosts truncate them at 2,048 characters.
import type { LoadedSettings } from "../settings/settings.ts";
import { getSystemName, listSystems } from "../settings/system-selection.ts";

export function createInstructions(settings: LoadedSettings): string {
  const { toolsets } = settings;
  const systems = listSystems(settings);
  const hasCore = toolsets.includes("core");
  const hasWorkflow = toolsets.includes("workflow");
  const mayWrite = systems.some(({ writes }) => !writes.refusal);
  return [
    systems.length === 1
      ? "Tools for one SAP ABAP system."
      : `Tools for the SAP ABAP systems ${
        systems.map(getSystemName).join(", ")
      }. Each call without system goes to main, adt_undo too.`,
    hasCore && "objectUri takes a URI from a result, a name, or type and name (CLAS ZCL_X). " +
      "Find with adt_search_objects or adt_list_package, then adt_read_source: one method if you can, " +
      "with attachContext for the types it uses.",
    hasCore && mayWrite && "To edit: read, then adt_edit_source, which checks, saves and activates in one call. " +
      "Trust its written and activated fields. Leave out a package or transport that the user has not named.",
    hasWorkflow && mayWrite &&
    "Objects that depend on each other go in one adt_apply_changes; verify runs tests and ATC; adt_undo takes your last change back.",
    (hasCore || hasWorkflow) && mayWrite &&
    "A result with needsClarification changed nothing: ask the user, then repeat the call with the answer. confirm only answers such a question: never set it yourself.",
    (hasCore || hasWorkflow) && !mayWrite && "This server is read-only.",
    toolsets.includes("repository") && [
      "Repository routes:",
      "- Package to source: get_package_list, get_object_list_by_package, then get_program_source (also for a class or interface) or get_function_detail.",
      "- Transaction code to program: get_tcode_info, then get_program_source.",
      "- Business term to table field: get_field_list_by_text, then get_table_detail.",
      "There, read return.type first: S is success, W is a warning or a cut list (total_rows counts all or is null, max_rows 0 gets all), " +
      "E is a refusal with its reason in message. explain_fields gives the meaning of fields and codes.",
    ].join("\n"),
    "An error's next field says what to do. _truncated, more or next means that you have not seen all. " +
    "After stillRunning, repeat the same call for its outcome.",
  ].filter(Boolean).join("\n");
}
