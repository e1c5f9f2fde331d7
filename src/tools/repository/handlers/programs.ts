import { parseGroupName } from "../../../abap/include-names.ts";
import { readMetadata } from "../../../adt/objects/metadata.ts";
import { selectScreens } from "../../../adt/definitions/program-components.ts";
import { matchDateRange, matchPattern, matchValue } from "../../../adt/sql/conditions.ts";
import { selectAllRows, selectWithFallback } from "../../../adt/sql/fallback.ts";
import { fromObjectDirectory, fromTable, toLeftJoin } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { suppressUnhandledRejection } from "../../../base/promises.ts";
import { listBySearch } from "./search-fallback.ts";
import { findProgram, type Program, readIncludes } from "./includes.ts";
import {
  createNotFoundFailure,
  createSqlRequiredFailure,
  formatMissingFieldsWarning,
  type MethodHandler,
  type MethodRequest,
  type MethodResult,
} from "./handler.ts";

const ATTRIBUTE_COLUMNS = "NAME SUBC CNAM CDAT UNAM UDAT";

export const programListHandler: MethodHandler = {
  handleRequest: (
    { adt, textArgs: { package: packagePattern, pattern, date_from, date_to }, limit, sapLanguage },
  ) =>
    selectWithFallback(adt, {
      tables: [
        fromObjectDirectory(
          "PROG",
          "NAME=OBJ_NAME DEVCLASS",
          packagePattern && matchPattern("DEVCLASS", packagePattern),
          pattern && matchPattern("OBJ_NAME", pattern),
        ),
        fromTable("TRDIR", ATTRIBUTE_COLUMNS, ...matchDateRange("UDAT", date_from, date_to)),
        ...joinTextTable(sapLanguage, "TRDIRT", "NAME", "TEXT"),
      ],
      orderBy: ["NAME"],
      limit,
    }),
  handleWithoutSql(request) {
    if (request.textArgs.date_from || request.textArgs.date_to) throw createSqlRequiredFailure("Filtering by date");
    return listBySearch(
      request,
      "PROG",
      (hit) => ({ NAME: hit.name, TEXT: hit.description, DEVCLASS: hit.package }),
      "SUBC, CNAM, CDAT, UNAM, UDAT, some of TEXT",
    );
  },
};

async function readRequestedProgram(request: MethodRequest): Promise<Program> {
  const program = await findProgram(request, request.textArgs.program!);
  if (!program) throw createNotFoundFailure("program", request.textArgs.program);
  return program;
}

/** Without `indexedNames`, the includes are found by their INCLUDE statements. */
async function buildProgramResult(
  request: MethodRequest,
  program: Program,
  header: object,
  indexedNames: string[] = [],
): Promise<MethodResult> {
  const { warnings = [], ...includes } = request.args.with_includes
    ? await readIncludes(request, program, indexedNames)
    : {};
  return {
    rows: [{ ...header, SOURCE_CODE: program.source, ...includes }],
    warnings: [...program.warnings, ...warnings],
  };
}

/** Excludes class includes and the system includes that SAP adds to every program. */
const isProgramInclude = (name: string) => name.length <= 30 && !/=|^<|^%_/.test(name);

export const programSourceHandler: MethodHandler = {
  async handleRequest(request) {
    const { adt, args, textArgs: { program: name = "" }, sapLanguage } = request;
    const pendingProgram = suppressUnhandledRejection(readRequestedProgram(request));
    const group = parseGroupName(name);
    const [[header], tcodes, screens, includes, [groupEntry]] = await Promise.all([
      selectAllRows(
        adt,
        "NAME",
        fromTable("TRDIR", ATTRIBUTE_COLUMNS, matchValue("NAME", name)),
        toLeftJoin(fromObjectDirectory("PROG", "NAME=OBJ_NAME DEVCLASS")),
        ...joinTextTable(sapLanguage, "TRDIRT", "NAME", "TEXT"),
      ),
      selectAllRows(
        adt,
        "TCODE",
        fromTable("TSTC", "TCODE", matchValue("PGMNA", name)),
        ...joinTextTable(sapLanguage, "TSTCT", "TCODE", "TEXT=TTEXT"),
      ),
      !args.with_screens ? undefined : selectScreens(adt, name, sapLanguage),
      args.with_includes
        ? selectAllRows(adt, "INCLUDE", fromTable("D010INC", "INCLUDE", matchValue("MASTER", name)))
        : [],
      group
        ? selectAllRows(adt, "DEVCLASS", fromObjectDirectory("FUGR", "DEVCLASS", matchValue("OBJ_NAME", group)))
        : [],
    ]);
    const program = await pendingProgram;
    // The title and the package are those of the class or interface, not of its generated program.
    const pool = /^.{30}[CI]P$/.test(name) ? await readMetadata(adt, program.object) : undefined;
    const result = await buildProgramResult(request, program, {
      NAME: name,
      ...header,
      ...!header?.DEVCLASS && groupEntry,
      ...pool && { TEXT: pool.description, DEVCLASS: pool.package },
      TCODES: tcodes,
      SCREENS: screens?.map(({ DNUM, TEXT }) => ({ DNUM, TEXT, SOURCE_CODE: "" })),
    }, includes.map((row) => row.INCLUDE!).filter((include) => include !== name && isProgramInclude(include)));
    if (screens?.length) result.warnings?.push("ADT cannot read flow logic, so the screens come without source.");
    return result;
  },
  async handleWithoutSql(request) {
    const program = await readRequestedProgram(request);
    const { description, package: DEVCLASS, changedBy, changedAt } = await readMetadata(request.adt, program.object);
    const header = {
      NAME: request.textArgs.program,
      TEXT: description,
      DEVCLASS,
      UNAM: changedBy,
      UDAT: changedAt.slice(0, 10),
    };
    const result = await buildProgramResult(request, program, header);
    result.warnings?.push(
      formatMissingFieldsWarning(`SUBC, CNAM, CDAT, TCODES${request.args.with_screens ? ", SCREENS" : ""}`),
    );
    return result;
  },
};
