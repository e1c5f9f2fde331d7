// Packages and their objects.
import { parseGroupName } from "../../../abap/include-names.ts";
import { findTypesByName } from "../../../adt/objects/object-types.ts";
import type { ObjectReference } from "../../../adt/search/search.ts";
import { compareValue, matchAnyValue, matchPattern, matchValue } from "../../../adt/sql/conditions.ts";
import { selectAllRows, selectWithFallback } from "../../../adt/sql/fallback.ts";
import type { QueryTable } from "../../../adt/sql/query.ts";
import { fromObjectDirectory, fromTable, toLeftJoin } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { Failure } from "../../../base/failure.ts";
import { createWildcardMatcher } from "../../../base/wildcard.ts";
import { repositoryMessages } from "../../../messages/repository.ts";
import { listBySearch } from "./search-fallback.ts";
import { functionListHandler } from "./functions.ts";
import { createNotFoundFailure, type MethodHandler, type MethodRequest, type MethodResult } from "./handler.ts";

export const packageListHandler: MethodHandler = {
  handleRequest: ({ adt, textArgs: { pattern }, limit, sapLanguage }) =>
    selectWithFallback(adt, {
      tables: [
        fromTable("TDEVC", "DEVCLASS PARENTCL DLVUNIT", pattern && matchPattern("DEVCLASS", pattern)),
        ...joinTextTable(sapLanguage, "TDEVCT", "DEVCLASS", "TEXT=CTEXT"),
      ],
      orderBy: ["DEVCLASS"],
      limit,
    }),
  handleWithoutSql: (request) =>
    listBySearch(request, "DEVC/K", (hit) => ({ DEVCLASS: hit.name, TEXT: hit.description }), "PARENTCL, DLVUNIT"),
};

/** Function modules and function group includes, which have no entry in the object directory (TADIR). */
const GROUP_MEMBER_TYPES: Record<string, string> = { "FUGR/FF": "FUNC", "FUGR/I": "REPS" };

export const toDirectoryEntry = ({ type, name, package: DEVCLASS }: ObjectReference) => (
  { OBJECT: GROUP_MEMBER_TYPES[type] ?? type.slice(0, 4), OBJ_NAME: name, DEVCLASS }
);

/** Joins that distinguish the type ids that share one TADIR type. */
const SUBTYPE_FILTERS: Record<string, QueryTable> = {
  "PROG/P": fromTable("TRDIR", "OBJ_NAME=NAME", compareValue("SUBC", "<>", "I")),
  "PROG/I": fromTable("TRDIR", "OBJ_NAME=NAME", matchValue("SUBC", "I")),
  "TABL/DT": fromTable(
    "DD02L",
    "OBJ_NAME=TABNAME",
    ...["INTTAB", "APPEND"].map((kind) => compareValue("TABCLASS", "<>", kind)),
  ),
  "TABL/DS": fromTable("DD02L", "OBJ_NAME=TABNAME", matchAnyValue("TABCLASS", ["INTTAB", "APPEND"])),
};

/** Returns a TADIR type, a pattern of TADIR types, or an id in the type table. */
function getRequestedType({ textArgs: { object_type: inputType = "*" } }: MethodRequest): string {
  const id = inputType === "REPS" ? "FUGR/I" : findTypesByName(inputType)[0]?.id;
  if (id === "FUGR/I") {
    throw new Failure("input", `The type ${inputType} has no entries in the object directory`, {
      next: repositoryMessages.useListTool("get_program_source with with_includes"),
    });
  }
  return !id || id.startsWith(`${inputType}/`) ? inputType : id;
}

const toModuleEntries = (result: MethodResult): MethodResult => ({
  ...result,
  rows: result.rows.map(({ FUNCNAME, DEVCLASS }) => ({ PGMID: "LIMU", OBJECT: "FUNC", OBJ_NAME: FUNCNAME, DEVCLASS })),
});

const toDirectoryType = (type: string) => findTypesByName(type).length ? type.slice(0, 4) : type;

export const objectListHandler: MethodHandler = {
  async handleRequest(request) {
    const { adt, textArgs, limit } = request;
    const type = getRequestedType(request);
    if (type === "FUGR/FF") return toModuleEntries(await functionListHandler.handleRequest(request));
    const entries = fromObjectDirectory(
      undefined,
      "PGMID OBJECT OBJ_NAME DEVCLASS AUTHOR",
      matchPattern("DEVCLASS", textArgs.package!),
      type !== "*" && matchPattern("OBJECT", toDirectoryType(type)),
    );
    const tables = [entries, ...SUBTYPE_FILTERS[type] ? [SUBTYPE_FILTERS[type]] : []];
    return selectWithFallback(adt, { tables, orderBy: ["OBJECT", "OBJ_NAME"], limit });
  },
  async handleWithoutSql(request) {
    const type = getRequestedType(request);
    if (type === "FUGR/FF") return toModuleEntries(await functionListHandler.handleWithoutSql!(request));
    const matchesType = createWildcardMatcher(SUBTYPE_FILTERS[type] ? type : `${toDirectoryType(type)}/*`);
    return listBySearch(
      request,
      type.includes("*") ? undefined : type,
      (hit) =>
        !GROUP_MEMBER_TYPES[hit.type] && matchesType(hit.type)
          ? { PGMID: "R3TR", ...toDirectoryEntry(hit) }
          : undefined,
      "AUTHOR",
    );
  },
};

async function findGroupInclude({ adt }: MethodRequest, name: string) {
  const group = parseGroupName(name);
  if (!group) return [];
  const [[include], [entry]] = await Promise.all([
    selectAllRows(adt, "NAME", fromTable("TRDIR", "NAME", matchValue("NAME", name))),
    selectAllRows(adt, "DEVCLASS", fromObjectDirectory("FUGR", "DEVCLASS", matchValue("OBJ_NAME", group))),
  ]);
  return include && entry ? [{ OBJECT: "REPS", OBJ_NAME: name, DEVCLASS: entry.DEVCLASS }] : [];
}

export const objectTypeHandler: MethodHandler = {
  async handleRequest(request) {
    const { adt, textArgs: { object_name: name = "" } } = request;
    const [entries, modules, includes] = await Promise.all([
      selectAllRows(
        adt,
        "OBJECT",
        fromObjectDirectory(undefined, "OBJECT OBJ_NAME DEVCLASS", matchValue("OBJ_NAME", name)),
      ),
      selectAllRows(
        adt,
        "FUNCNAME",
        fromTable("TFDIR", "FUNCNAME", matchValue("FUNCNAME", name)),
        fromTable("ENLFDIR", "FUNCNAME AREA"),
        toLeftJoin(fromObjectDirectory("FUGR", "AREA=OBJ_NAME DEVCLASS")),
      ),
      findGroupInclude(request, name),
    ]);
    const rows = [
      ...entries,
      ...modules.map(({ DEVCLASS }) => ({ OBJECT: "FUNC", OBJ_NAME: name, DEVCLASS })),
      ...entries.some(({ OBJECT }) => OBJECT === "PROG") ? [] : includes,
    ];
    if (rows.length === 0) throw createNotFoundFailure("object", name);
    return { rows };
  },
  async handleWithoutSql(request) {
    const name = request.textArgs.object_name;
    const result = await listBySearch(
      { ...request, textArgs: { pattern: name } },
      undefined,
      (hit) => hit.name.toUpperCase() === name ? toDirectoryEntry(hit) : undefined,
      "generated objects",
    );
    if (result.rows.length === 0) throw createNotFoundFailure("object", name);
    return result;
  },
};
