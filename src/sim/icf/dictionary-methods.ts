// ICF methods for tables, data elements and the field search by business term.
import type { Row } from "../state/objects.ts";
import { type Fields, MAX_ROWS, type Method, type MethodResult, omitColumn, requireFound } from "./method.ts";
import { buildDirectoryJoin, LIKE_PATTERN, type TableReader, toLikePattern } from "./table-reader.ts";

const ACTIVE_FILTER = { "AS4LOCAL = ?": "A" };
const LABEL_COLUMNS = "REPTEXT, SCRTEXT_S, SCRTEXT_M, SCRTEXT_L";

function selectTables(reader: TableReader, filters: Record<string, string>): Row[] {
  const selectFrom = `TABNAME, TABCLASS, CONTFLAG, DEVCLASS FROM DD02L ${buildDirectoryJoin("TABL", "TABNAME")}`;
  return reader.addTexts(reader.select(selectFrom, { ...ACTIVE_FILTER, ...filters }), "DD02T");
}

/** Searches the data element texts of every language for `term`. */
function findFieldsByText(reader: TableReader, term: string): MethodResult {
  const selectFrom = `e.ROLLNAME, DDTEXT AS TEXT, DOMNAME, DATATYPE, LENG FROM DD04L e
    JOIN DD04T t ON t.ROLLNAME = e.ROLLNAME AND t.AS4LOCAL = 'A' AND e.AS4LOCAL = 'A'`;
  const anyTextMatches = ["DDTEXT", ...LABEL_COLUMNS.split(", ")].map((column) => `${column} LIKE ?1 ESCAPE '#'`).join(
    " OR ",
  );
  const candidates = reader.select(
    selectFrom,
    { [`(${anyTextMatches})`]: `%${toLikePattern(term)}%` },
    "1, DDLANGUAGE <> 'E'",
  );
  const elements = new Map(candidates.map((element) => [element.ROLLNAME, element]));
  const fields = reader.select(
    `f.TABNAME, FIELDNAME, ROLLNAME FROM DD03L f
    JOIN DD02L t ON t.TABNAME = f.TABNAME AND t.AS4LOCAL = 'A' AND f.AS4LOCAL = 'A'`,
    { "TABCLASS <> ?": "INTTAB" },
    "1, 2",
  );
  const fieldsByElement = Map.groupBy(fields, ({ ROLLNAME }) => ROLLNAME);
  const result: Fields[] = [];
  let rowCount = 0;
  for (const [name, element] of elements) {
    if (rowCount > MAX_ROWS) break;
    const USED_TABLES = (fieldsByElement.get(name) ?? []).map((field) => omitColumn(field, "ROLLNAME"));
    result.push({ ...element, USED_TABLES });
    rowCount += USED_TABLES.length;
  }
  return { result, totalRows: elements.size };
}

export const dictionaryMethods: Method[] = [{
  name: "GET_FIELD_LIST_BY_TEXT",
  filterParameters: ["TEXT"],
  run: (reader, getParameter) => findFieldsByText(reader, getParameter("TEXT")),
}, {
  name: "GET_TABLE_LIST",
  inferred: true,
  filterParameters: ["PACKAGE", "PATTERN"],
  run: (reader, getParameter) => ({
    result: selectTables(reader, {
      "DEVCLASS = ?": getParameter("PACKAGE"),
      [`TABNAME ${LIKE_PATTERN}`]: toLikePattern(getParameter("PATTERN")),
    }),
  }),
}, {
  name: "GET_TABLE_DETAIL",
  inferred: true,
  requiredParameters: ["TABLE"],
  run(reader, getParameter) {
    const name = getParameter("TABLE");
    const keyFilters = { ...ACTIVE_FILTER, "TABNAME = ?": name };
    const table = requireFound(selectTables(reader, keyFilters)[0], name);
    const columns = "POSITION, FIELDNAME, KEYFLAG, ROLLNAME, DATATYPE, LENG, DECIMALS, CHECKTABLE";
    const fields = reader.select(`${columns} FROM DD03L`, { ...keyFilters, "FIELDNAME NOT LIKE ?": ".%" });
    const FOREIGN_KEYS = reader.select("FIELDNAME, CHECKTABLE, FRKART, CARDLEFT, CARD FROM DD08L", keyFilters);
    const INDEXES = reader.select(
      "INDEXNAME, UNIQUEFLAG, POSITION, FIELDNAME FROM DD12L JOIN DD17S USING (SQLTAB, INDEXNAME, AS4LOCAL)",
      { ...ACTIVE_FILTER, "SQLTAB = ?": name },
      "1, 3",
    );
    return { result: { ...table, FIELDS: reader.addTexts(fields, "DD04T"), FOREIGN_KEYS, INDEXES } };
  },
}, {
  name: "GET_DATA_ELEMENT_DETAIL",
  inferred: true,
  requiredParameters: ["NAME"],
  run(reader, getParameter) {
    const keyFilters = { ...ACTIVE_FILTER, "ROLLNAME = ?": getParameter("NAME") };
    const selectFrom = `ROLLNAME, DOMNAME, e.DATATYPE, e.LENG, e.DECIMALS, ENTITYTAB, CONVEXIT FROM DD04L e
      LEFT JOIN DD01L USING (DOMNAME, AS4LOCAL)`;
    const element = requireFound(
      reader.addTexts(reader.select(selectFrom, keyFilters), "DD04T")[0],
      getParameter("NAME"),
    );
    const languageFilters = { ...keyFilters, "DDLANGUAGE IN ('E', ?)": reader.language };
    const [labels] = reader.select(`DDTEXT, ${LABEL_COLUMNS} FROM DD04T`, languageFilters, "DDLANGUAGE = 'E'");
    const domainFilters = { ...ACTIVE_FILTER, "DOMNAME = ?": String(element.DOMNAME) };
    const values = element.DOMNAME ? reader.select("VALPOS, DOMVALUE_L, DOMVALUE_H FROM DD07L", domainFilters) : [];
    const VALUES = reader.addTexts(values, "DD07T", domainFilters).map((value) => omitColumn(value, "VALPOS"));
    return { result: { ...element, ...labels, VALUES } };
  },
}];
