import { parseFunctionSignature } from "../../../abap/function-module.ts";
import type { FunctionParameter } from "../../../abap/function-signature.ts";
import { readContent } from "../../../adt/source/content.ts";
import { listMembers } from "../../../adt/objects/members.ts";
import { readMetadata } from "../../../adt/objects/metadata.ts";
import { getPart } from "../../../adt/objects/object.ts";
import { REMOTE_ENABLED } from "../../../adt/objects/processing-types.ts";
import { tryParsePartUri } from "../../../adt/objects/uri.ts";
import { matchPattern, matchValue } from "../../../adt/sql/conditions.ts";
import { selectAllRows, selectWithFallback } from "../../../adt/sql/fallback.ts";
import type { QueryTable, Row } from "../../../adt/sql/query.ts";
import { fromObjectDirectory, fromTable, toLeftJoin } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { uniqueBy } from "../../../base/collections.ts";
import { createWildcardMatcher } from "../../../base/wildcard.ts";
import { listBySearch, listMatchingContainers } from "./search-fallback.ts";
import {
  compareByName,
  createNotFoundFailure,
  createObjectOfType,
  formatMissingFieldsWarning,
  limitRows,
  type MethodHandler,
  type MethodRequest,
  pickFields,
  resolveSingleObject,
} from "./handler.ts";

/** The most selective table comes first, because a client-side join starts with it. */
function getModuleTables(
  { textArgs: { package: packagePattern, group, pattern }, sapLanguage }: MethodRequest,
): QueryTable[] {
  const modules = fromTable("TFDIR", "FUNCNAME FMODE", pattern && matchPattern("FUNCNAME", pattern));
  const groups = fromTable("ENLFDIR", "FUNCNAME AREA", group && matchPattern("AREA", group));
  const entries = fromObjectDirectory(
    "FUGR",
    "AREA=OBJ_NAME DEVCLASS",
    packagePattern && matchPattern("DEVCLASS", packagePattern),
  );
  return [
    ...packagePattern
      ? [entries, groups, modules]
      : [...group ? [groups, modules] : [modules, groups], toLeftJoin(entries)],
    ...joinTextTable(sapLanguage, "TFTIT", "FUNCNAME", "TEXT=STEXT"),
  ];
}

export const functionListHandler: MethodHandler = {
  handleRequest: (request) =>
    selectWithFallback(request.adt, { tables: getModuleTables(request), orderBy: ["FUNCNAME"], limit: request.limit }),
  async handleWithoutSql(request) {
    const { adt, textArgs, limit } = request;
    if (!textArgs.group) {
      return listBySearch(request, "FUGR/FF", (hit) => ({
        FUNCNAME: hit.name,
        TEXT: hit.description,
        AREA: tryParsePartUri(hit.uri, hit)?.object.group?.name,
        DEVCLASS: hit.package,
      }), "FMODE, generated function modules");
    }
    const [matchesName, matchesPackage] = [
      createWildcardMatcher(textArgs.pattern ?? "*"),
      createWildcardMatcher(textArgs.package ?? "*"),
    ];
    const lists = await Promise.all((await listMatchingContainers(adt, "FUGR/F", textArgs.group)).map(async (AREA) => {
      const group = createObjectOfType("FUGR/F", AREA);
      const [members, { package: DEVCLASS }] = await Promise.all([listMembers(adt, group), readMetadata(adt, group)]);
      return members.sort(compareByName)
        .filter(({ type, name }) => type.id === "FUGR/FF" && matchesName(name) && matchesPackage(DEVCLASS))
        .map(({ name }) => ({ FUNCNAME: name, AREA, DEVCLASS }));
    }));
    const rows = lists.flat();
    return { ...limitRows(rows, limit), warnings: [formatMissingFieldsWarning("TEXT, FMODE")] };
  },
};

const PARAMETER_COLUMNS = "PARAMETER PARAMTYPE STRUCTURE DEFAULTVAL OPTIONAL REFERENCE PPOSITION";
const PARAMETER_TYPES = ["I", "E", "C", "T", "X"];

function parseParameterRows(source: string): Row[] {
  const { importing, exporting, changing, tables, exceptions, raising } = parseFunctionSignature(source);
  const raised = [...exceptions, ...raising].map((name) => ({ name, byValue: true }));
  const sections: FunctionParameter[][] = [importing, exporting, changing, tables, raised];
  return sections.flatMap((section, index) =>
    section.map((parameter, position) => ({
      PARAMETER: parameter.name,
      PARAMTYPE: PARAMETER_TYPES[index]!,
      STRUCTURE: parameter.type ?? "",
      DEFAULTVAL: parameter.default ?? "",
      OPTIONAL: parameter.optional || parameter.default !== undefined ? "X" : "",
      REFERENCE: parameter.byValue ? "" : "X",
      PPOSITION: String(position + 1),
    }))
  );
}

export const functionDetailHandler: MethodHandler = {
  async handleRequest(request) {
    const { adt, textArgs: { function: name = "" }, sapLanguage } = request;
    if (name.includes("*")) throw createNotFoundFailure("function module", name);
    const [[header], parameters] = await Promise.all([
      selectAllRows(adt, "FUNCNAME", ...getModuleTables({ ...request, textArgs: { pattern: name } })),
      selectAllRows(
        adt,
        "PARAMETER",
        fromTable(
          "FUPARAREF",
          `FUNCNAME ${PARAMETER_COLUMNS}`,
          matchValue("FUNCNAME", name),
          matchValue("R3STATE", "A"),
        ),
        ...joinTextTable(sapLanguage, "FUNCT", "FUNCNAME PARAMETER", "TEXT=STEXT"),
      ),
    ]);
    if (!header) throw createNotFoundFailure("function module", name);
    const module = createObjectOfType("FUGR/FF", name, createObjectOfType("FUGR/F", header.AREA!));
    const { text } = await readContent(adt, getPart(module), "active");
    // A name that is both imported and exported has two texts, so the join duplicates its rows.
    const distinctParameters = uniqueBy(parameters, (row) => `${row.PARAMTYPE} ${row.PARAMETER}`);
    const getSortKey = (row: Row) => PARAMETER_TYPES.indexOf(row.PARAMTYPE!) * 10_000 + Number(row.PPOSITION);
    const PARAMETERS = distinctParameters.sort((a, b) => getSortKey(a) - getSortKey(b))
      .map((row) => pickFields(row, `${PARAMETER_COLUMNS} TEXT`));
    return { rows: [{ ...header, PARAMETERS, FUNC_SOURCE: text }] };
  },
  async handleWithoutSql({ adt, textArgs }) {
    const module = await resolveSingleObject(adt, textArgs.function!, "FUNC");
    const [header, { text }] = await Promise.all([
      readMetadata(adt, module),
      readContent(adt, getPart(module), "active"),
    ]);
    const row = {
      FUNCNAME: module.name,
      TEXT: header.description,
      AREA: module.group?.name,
      FMODE: header.document.getAttribute("processingType") === REMOTE_ENABLED ? "R" : "",
      DEVCLASS: header.package,
      PARAMETERS: parseParameterRows(text),
      FUNC_SOURCE: text,
    };
    return { rows: [row], warnings: [formatMissingFieldsWarning("the TEXT of parameters")] };
  },
};
