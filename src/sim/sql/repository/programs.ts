// Programs, their includes and screens, function modules and transactions.
import { type Parameter, parseSignature } from "../../abap/signature.ts";
import { getActiveRevision, type RepositoryObject, type Row } from "../../state/objects.ts";
import { getIncludesRecursively } from "../../state/programs.ts";
import type { System } from "../../state/system.ts";
import { defineTable, type SqlTable } from "../table.ts";
import { getAllIncludes, getProgramName, getScreens, type Include } from "./includes.ts";
import { getMasterLanguageKey, getObjectsByKind, toSapDate, toSapFlag, toSapTime } from "./values.ts";

const AUTHORSHIP_COLUMNS = "SUBC:C1 CNAM:C12 CDAT:D8 UNAM:C12 UDAT:D8";
/** The compiler adds these to every program. */
const GENERATED_INCLUDES = ["<SYSINI>", "%_CABAP", `${"CX_ROOT".padEnd(30, "=")}CU`];

function getAuthorshipColumns({ type, object, revision }: Include): Row {
  const changed = {
    UNAM: revision.changedBy,
    UDAT: toSapDate(revision.changedAt),
    UTIME: toSapTime(revision.changedAt),
  };
  return { SUBC: type, CNAM: object.responsible, CDAT: toSapDate(object.createdAt), ...changed };
}

function getIncludeRows(system: System): Row[] {
  const programs = getObjectsByKind(system, "PROG", "FUGR").filter((program) => getActiveRevision(program));
  const modules = Map.groupBy(getObjectsByKind(system, "FUNC"), ({ group }) => group);
  return programs.flatMap((program) => {
    const includes = [
      ...getIncludesRecursively(system.repository, program, getActiveRevision),
      ...modules.get(program) ?? [],
    ];
    const MASTER = getProgramName(program);
    return [...includes.map(getProgramName), ...GENERATED_INCLUDES].map((INCLUDE) => ({ MASTER, INCLUDE }));
  });
}

function getScreenRows(system: System): Row[] {
  return getObjectsByKind(system, "PROG", "FUGR").flatMap((program) =>
    getScreens(program).map(({ number, title }) => (
      { PROG: getProgramName(program), DNUM: number, DYNR: number, LANG: getMasterLanguageKey(program), DTXT: title }
    ))
  );
}

function getFunctionModuleRows(system: System): Row[] {
  return getObjectsByKind(system, "FUNC").map((module) => ({
    FUNCNAME: module.name,
    PNAME: getProgramName(module.group ?? module),
    AREA: module.group?.name ?? "",
    INCLUDE: module.attributes.includeNumber ?? "",
    FMODE: module.attributes["fmodule:processingType"] === "rfc" ? "R" : "",
    ACTIVE: toSapFlag(getActiveRevision(module)),
    GENERATED: toSapFlag(module.attributes.generated),
    SPRAS: getMasterLanguageKey(module),
    STEXT: module.description,
  }));
}

function createParameterRow({ section, name, typing, defaultValue = "", optional, byValue }: Parameter): Row {
  const isException = section === "EXCEPTIONS" || section === "RAISING";
  return {
    PARAMETER: name,
    PARAMTYPE: isException ? "X" : section.slice(0, 1),
    KIND: isException ? "X" : "P",
    STRUCTURE: typing.replace(/^\w+ (REF TO )?/, ""),
    TYPE: toSapFlag(typing.startsWith("TYPE")),
    DEFAULTVAL: defaultValue,
    OPTIONAL: toSapFlag(optional),
    REFERENCE: toSapFlag(!byValue && !isException),
  };
}

function getParameterRows(module: RepositoryObject, state: "active" | "inactive"): Row[] {
  const parameters = parseSignature(module.parts.get("main")?.[state]?.text ?? "")?.parameters ?? [];
  const commonColumns = {
    FUNCNAME: module.name,
    R3STATE: state === "active" ? "A" : "I",
    SPRAS: getMasterLanguageKey(module),
  };
  return [...Map.groupBy(parameters.map(createParameterRow), (row) => row.PARAMTYPE).values()].flatMap((section) =>
    section.map((row, index) => {
      const STEXT = module.attributes[`parameter.${row.PARAMETER}`] ?? "";
      return { ...commonColumns, ...row, PPOSITION: index + 1, STEXT };
    })
  );
}

function getTransactionRows(system: System): Row[] {
  return getObjectsByKind(system, "TRAN").map((transaction) => {
    const { program = "", screen = "", parameter = "" } = transaction.attributes;
    const CINFO = parameter.startsWith("\\") ? "08" : parameter ? "02" : screen ? "00" : "80";
    const DYPNO = screen || (CINFO === "80" ? "1000" : "");
    const text = { SPRSL: getMasterLanguageKey(transaction), TTEXT: transaction.description };
    return { TCODE: transaction.name, PGMNA: program, DYPNO, CINFO, PARAM: parameter, ...text };
  });
}

export const programTables: SqlTable[] = [
  defineTable(
    "TRDIR",
    `*NAME:C40 ${AUTHORSHIP_COLUMNS}`,
    (system) =>
      getAllIncludes(system, "active").map((include) => ({ NAME: include.name, ...getAuthorshipColumns(include) })),
  ),
  defineTable(
    "TRDIRT",
    "*NAME:C40 *SPRSL:C1 TEXT:C70",
    (system) =>
      getObjectsByKind(system, "PROG", "INCL", "FINC", "FUGR").filter(({ description }) => description).map((
        program,
      ) => (
        { NAME: getProgramName(program), SPRSL: getMasterLanguageKey(program), TEXT: program.description }
      )),
  ),
  defineTable(
    "REPOSRC",
    `*PROGNAME:C40 *R3STATE:C1 ${AUTHORSHIP_COLUMNS} UTIME:T6`,
    (system) =>
      system.switches.sourceStamps === "absent" ? [] : [
        ...getAllIncludes(system, "active").map((include) => ({
          PROGNAME: include.name,
          R3STATE: "A",
          ...getAuthorshipColumns(include),
        })),
        ...getAllIncludes(system, "inactive").map((draft) => ({
          PROGNAME: draft.name,
          R3STATE: "I",
          ...getAuthorshipColumns(draft),
        })),
      ],
  ),
  defineTable("D010INC", "*MASTER:C40 *INCLUDE:C40", getIncludeRows),
  defineTable(
    "D010TINF",
    "*PROG:C40 *R3STATE:C1 *LANGUAGE:C1",
    (system) =>
      getObjectsByKind(system, "PROG", "FUGR", "CLAS").map((program) => (
        { PROG: getProgramName(program), R3STATE: "A", LANGUAGE: getMasterLanguageKey(program) }
      )),
  ),
  defineTable("D020S", "*PROG:C40 *DNUM:C4 TYPE:C1", getScreenRows),
  defineTable("D020T", "*PROG:C40 *DYNR:C4 *LANG:C1 DTXT:C60", getScreenRows),
  defineTable("TFDIR", "*FUNCNAME:C30 PNAME:C40 INCLUDE:N2 FMODE:C1", getFunctionModuleRows),
  defineTable("TFTIT", "*SPRAS:C1 *FUNCNAME:C30 STEXT:C74", getFunctionModuleRows),
  defineTable("ENLFDIR", "*FUNCNAME:C30 AREA:C26 ACTIVE:C1 GENERATED:C1", getFunctionModuleRows),
  defineTable(
    "FUNCT",
    "*SPRAS:C1 *FUNCNAME:C30 *PARAMETER:C30 *KIND:C1 STEXT:C79",
    (system) => getObjectsByKind(system, "FUNC").flatMap((module) => getParameterRows(module, "active")),
  ),
  defineTable(
    "FUPARAREF",
    "*FUNCNAME:C30 *R3STATE:C1 *PARAMETER:C30 *PARAMTYPE:C1 STRUCTURE:C132 DEFAULTVAL:C21 REFERENCE:C1 " +
      "PPOSITION:I10 OPTIONAL:C1 TYPE:C1",
    (system) =>
      getObjectsByKind(system, "FUNC").flatMap((module) => [
        ...getParameterRows(module, "active"),
        ...getParameterRows(module, "inactive"),
      ]),
  ),
  defineTable("TSTC", "*TCODE:C20 PGMNA:C40 DYPNO:N4 CINFO:X1", getTransactionRows),
  defineTable("TSTCT", "*SPRSL:C1 *TCODE:C20 TTEXT:C36", getTransactionRows),
  defineTable("TSTCP", "*TCODE:C20 PARAM:C254", (system) => getTransactionRows(system).filter(({ PARAM }) => PARAM)),
];
