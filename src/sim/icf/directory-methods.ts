// ICF methods for packages, objects, transport requests and references.
import { type Method, omitColumn, requireFound } from "./method.ts";
import { buildDirectoryJoin, LIKE_PATTERN, toLikePattern } from "./table-reader.ts";

const NOT_DELETED_FILTER = { "PGMID = ? AND DELFLAG = ''": "R3TR" };
const callTypes: Record<string, string> = { FUNC: "F", PROG: "R", TRAN: "T" };

function getTransactionKind(cinfo: number): string {
  return cinfo & 0x80 ? "REPORT" : cinfo & 0x08 ? "OO" : cinfo & 0x02 ? "PARAMETER" : cinfo & 0x01 ? "MENU" : "DIALOG";
}

export const directoryMethods: Method[] = [{
  name: "GET_PACKAGE_LIST",
  run(reader, getParameter) {
    const filters = { [`DEVCLASS ${LIKE_PATTERN}`]: toLikePattern(getParameter("PATTERN")) };
    return { result: reader.addTexts(reader.select("DEVCLASS, PARENTCL, DLVUNIT FROM TDEVC", filters), "TDEVCT") };
  },
}, {
  name: "GET_OBJECT_LIST_BY_PACKAGE",
  filterParameters: ["PACKAGE"],
  run(reader, getParameter) {
    const filters = {
      ...NOT_DELETED_FILTER,
      "DEVCLASS = ?": getParameter("PACKAGE"),
      "OBJECT = ?": getParameter("OBJECT_TYPE"),
    };
    return { result: reader.select("PGMID, OBJECT, OBJ_NAME, DEVCLASS, AUTHOR FROM TADIR", filters, "2, 3") };
  },
}, {
  name: "GET_OBJECT_TYPE",
  requiredParameters: ["OBJECT_NAME"],
  run(reader, getParameter) {
    const name = getParameter("OBJECT_NAME");
    const entries = reader.select("OBJECT, OBJ_NAME, DEVCLASS FROM TADIR", {
      ...NOT_DELETED_FILTER,
      "OBJ_NAME = ?": name,
    });
    const members = Object.entries({ FUNC: "FUNC", FINC: "PROG" }).flatMap(([code, OBJECT]) => {
      const group = reader.system.repository.get(code, name)?.group;
      return group ? [{ OBJECT, OBJ_NAME: name, DEVCLASS: group.package }] : [];
    });
    const result = [...entries, ...members];
    requireFound(result[0], name);
    return { result };
  },
}, {
  name: "GET_TCODE_INFO",
  requiredParameters: ["TCODE"],
  run(reader, getParameter) {
    const selectFrom = `t.TCODE, PGMNA, DYPNO, CINFO, PARAM, DEVCLASS FROM TSTC t LEFT JOIN TSTCP p ON p.TCODE = t.TCODE
      ${buildDirectoryJoin("TRAN", "t.TCODE")}`;
    const [found] = reader.addTexts(reader.select(selectFrom, { "t.TCODE = ?": getParameter("TCODE") }), "TSTCT");
    const row = requireFound(found, getParameter("TCODE"));
    return { result: { ...omitColumn(row, "CINFO"), KIND: getTransactionKind(parseInt(String(row.CINFO), 16)) } };
  },
}, {
  name: "GET_TRANSPORT_LIST",
  inferred: true,
  run(reader, getParameter) {
    const number = getParameter("TRKORR");
    const rows = reader.select("TRKORR, TRFUNCTION, TRSTATUS, TARSYSTEM, AS4USER, AS4DATE, STRKORR FROM E070", {
      "TRKORR = ?": number,
      "STRKORR NOT LIKE ?": number ? "" : "_%",
      "AS4USER = ?": getParameter("USER"),
      "AS4DATE >= ?": getParameter("DATE_FROM"),
      "AS4DATE <= ?": getParameter("DATE_TO"),
    }, "1 DESC");
    const requests = reader.addTexts(rows, "E07T");
    if (!number) return { result: requests };
    const selectFrom = "e.TRKORR, PGMID, OBJECT, OBJ_NAME FROM E071 e JOIN E070 h ON h.TRKORR = e.TRKORR";
    const OBJECTS = reader.select(selectFrom, { "? IN (h.TRKORR, h.STRKORR)": number }, "1, AS4POS");
    return { result: [{ ...requireFound(requests[0], number), OBJECTS }] };
  },
}, {
  name: "GET_WHERE_USED_LIST",
  inferred: true,
  requiredParameters: ["OBJECT_NAME", "OBJECT_TYPE"],
  run(reader, getParameter) {
    const callType = callTypes[getParameter("OBJECT_TYPE")];
    const filters = {
      "NAME = ?": getParameter("OBJECT_NAME"),
      [callType ? "TYPE = ?" : "OTYPE = ?"]: callType ?? "TY",
    };
    return { result: reader.select(`INCLUDE, NAME FROM ${callType ? "[CROSS]" : "WBCROSSGT"}`, filters) };
  },
}, {
  name: "GET_CLASS_DETAIL",
  inferred: true,
  requiredParameters: ["CLASS"],
  run(reader, getParameter) {
    const keyFilters = { "CLSNAME = ?": getParameter("CLASS") };
    const [found] = reader.addTexts(reader.select("CLSNAME, CLSTYPE FROM SEOCLASS", keyFilters), "SEOCLASSTX");
    const RELATIONS = reader.select("REFCLSNAME, RELTYPE FROM SEOMETAREL", { ...keyFilters, "VERSION = ?": "1" });
    const COMPONENTS = reader.select("CMPNAME, CMPTYPE FROM SEOCOMPO", keyFilters);
    return { result: { ...requireFound(found, getParameter("CLASS")), RELATIONS, COMPONENTS } };
  },
}];
