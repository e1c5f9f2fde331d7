// ICF methods for programs, function modules and their versions.
import { getVersions, getVersionType } from "../sql/repository/directory.ts";
import { getAllIncludes, getProgramName, getScreens } from "../sql/repository/includes.ts";
import { getActiveRevision, type RepositoryObject, type Row } from "../state/objects.ts";
import { type Method, MethodError, type MethodResult, type ParameterGetter, requireFound } from "./method.ts";
import { buildDirectoryJoin, LIKE_PATTERN, type TableReader, toLikePattern } from "./table-reader.ts";
import { toStoredSource } from "./stored-source.ts";

function selectPrograms(reader: TableReader, filters: Record<string, string>): Row[] {
  const selectFrom = `NAME, SUBC, DEVCLASS, CNAM, CDAT, UNAM, UDAT FROM TRDIR ${buildDirectoryJoin("PROG", "NAME")}`;
  return reader.addTexts(reader.select(selectFrom, filters), "TRDIRT");
}

function selectFunctionModules(reader: TableReader, filters: Record<string, string>): Row[] {
  const selectFrom = `FUNCNAME, AREA, FMODE, DEVCLASS FROM TFDIR JOIN ENLFDIR USING (FUNCNAME) ${
    buildDirectoryJoin("FUGR", "AREA")
  }`;
  return reader.addTexts(reader.select(selectFrom, filters), "TFTIT");
}

function getProgramSource(reader: TableReader, getParameter: ParameterGetter): MethodResult {
  const name = getParameter("PROGRAM");
  const sources = new Map(getAllIncludes(reader.system, "active").map((include) => [include.name, include]));
  const { object, text } = requireFound(sources.get(name), name);
  const [header] = selectPrograms(reader, { "NAME = ?": name });
  const included = getParameter("WITH_INCLUDES") === "X"
    ? reader.select("INCLUDE FROM D010INC", { "MASTER = ?": name })
    : [];
  const INCLUDES = included.flatMap(({ INCLUDE }) => {
    const include = sources.get(String(INCLUDE));
    if (!include || include.name.includes("=") || include.name.length > 30) return [];
    return [{ NAME: include.name, SOURCE_CODE: toStoredSource(include.object, include.text) }];
  });
  const SCREENS = (getParameter("WITH_SCREENS") === "X" ? getScreens(object) : [])
    .map(({ number, title, flowLogic }) => ({ DNUM: number, TEXT: title, SOURCE_CODE: flowLogic }));
  const TCODES = reader.addTexts(reader.select("TCODE FROM TSTC", { "PGMNA = ?": name }), "TSTCT");
  return { result: { ...header, SOURCE_CODE: toStoredSource(object, text), INCLUDES, SCREENS, TCODES } };
}

export const sourceMethods: Method[] = [{
  name: "GET_PROGRAM_LIST",
  filterParameters: ["PACKAGE", "PATTERN"],
  run: (reader, getParameter) => ({
    result: selectPrograms(reader, {
      "d.OBJECT = ?": "PROG",
      "DEVCLASS = ?": getParameter("PACKAGE"),
      [`NAME ${LIKE_PATTERN}`]: toLikePattern(getParameter("PATTERN")),
      "UDAT >= ?": getParameter("DATE_FROM"),
      "UDAT <= ?": getParameter("DATE_TO"),
    }),
  }),
}, {
  name: "GET_PROGRAM_SOURCE",
  requiredParameters: ["PROGRAM"],
  run: getProgramSource,
}, {
  name: "GET_FUNCTION_LIST",
  inferred: true,
  filterParameters: ["PACKAGE", "PATTERN", "GROUP"],
  run: (reader, getParameter) => ({
    result: selectFunctionModules(reader, {
      "DEVCLASS = ?": getParameter("PACKAGE"),
      [`FUNCNAME ${LIKE_PATTERN}`]: toLikePattern(getParameter("PATTERN")),
      "AREA = ?": getParameter("GROUP"),
    }),
  }),
}, {
  name: "GET_FUNCTION_DETAIL",
  requiredParameters: ["FUNCTION"],
  run(reader, getParameter) {
    const name = getParameter("FUNCTION");
    const module = requireFound(reader.system.repository.get("FUNC", name), name);
    const keyFilters = { "FUNCNAME = ?": name };
    const columns = "PARAMETER, PARAMTYPE, STRUCTURE, DEFAULTVAL, OPTIONAL, REFERENCE, PPOSITION";
    const parameters = reader.select(`${columns} FROM FUPARAREF`, { ...keyFilters, "R3STATE = ?": "A" }, "_rowid_");
    const PARAMETERS = reader.addTexts(parameters, "FUNCT", keyFilters);
    const FUNC_SOURCE = toStoredSource(module, getActiveRevision(module)?.text ?? "");
    return {
      result: { ...selectFunctionModules(reader, keyFilters)[0], PARAMETERS, FUNC_SOURCE },
      message: `소스: ${getProgramName(module)}`,
    };
  },
}, {
  name: "GET_VERSION_LIST",
  inferred: true,
  requiredParameters: ["OBJECT_NAME"],
  run(reader, getParameter) {
    const rows = reader.select("VERSNO, AUTHOR, DATUM, ZEIT, KORRNUM, KORRNUM AS TRKORR FROM VRSD", {
      "OBJNAME = ?": getParameter("OBJECT_NAME"),
      "OBJTYPE = ?": getVersionType(getParameter("OBJECT_TYPE")),
    }, "VERSNO <> '00000', VERSNO DESC");
    requireFound(rows[0], getParameter("OBJECT_NAME"));
    return { result: reader.addTexts(rows, "E07T").map(({ TRKORR: _key, ...version }) => version) };
  },
}, {
  name: "GET_VERSION_SOURCE",
  requiredParameters: ["OBJECT_NAME", "VERSION"],
  run(reader, getParameter) {
    const [name, type] = [getParameter("OBJECT_NAME"), getVersionType(getParameter("OBJECT_TYPE") || "REPS")];
    if (type !== "REPS") throw new MethodError(`REPS 유형만 지원합니다: ${type}`);
    const isRequestedObject = (object: RepositoryObject) =>
      getVersionType(object.kind.code) === type && getProgramName(object) === name;
    const versions = getVersions(requireFound(reader.system.repository.getAll().find(isRequestedObject), name));
    const requestedVersion = versions.find(({ number }) => number === Number(getParameter("VERSION")));
    const { number, revision } = requireFound(requestedVersion, `${name} ${getParameter("VERSION")}`);
    return { result: { VERSNO: String(number).padStart(5, "0"), SOURCE_CODE: revision.text } };
  },
}];
