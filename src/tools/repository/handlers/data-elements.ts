import type { AdtClient } from "../../../adt/client.ts";
import { readMetadata } from "../../../adt/objects/metadata.ts";
import { matchValue } from "../../../adt/sql/conditions.ts";
import { selectAllRows } from "../../../adt/sql/fallback.ts";
import { fromTable, toLeftJoin } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { ignoreFailureKinds } from "../../../base/failure.ts";
import {
  createNotFoundFailure,
  createObjectOfType,
  formatMissingFieldsWarning,
  type MethodHandler,
  pickFields,
} from "./handler.ts";

export const LABEL_COLUMNS = "REPTEXT SCRTEXT_S SCRTEXT_M SCRTEXT_L";

/** `undefined` on a release that does not have domains in ADT. */
async function readDomainFields(adt: AdtClient, name: string) {
  const domain = await readMetadata(adt, createObjectOfType("DOMA/DD", name)).catch(ignoreFailureKinds("unsupported"));
  if (!domain || domain.unchangeable) return undefined;
  const { document } = domain;
  return {
    ENTITYTAB: document.find("valueTableRef")?.getAttribute("name") ?? "",
    CONVEXIT: document.find("conversionExit")?.text ?? "",
    VALUES: document.findAll("fixValue").map((value) => (
      {
        DOMVALUE_L: value.getChildText("low"),
        DOMVALUE_H: value.getChildText("high"),
        TEXT: value.getChildText("text"),
      }
    )),
  };
}

export const dataElementDetailHandler: MethodHandler = {
  async handleRequest({ adt, textArgs: { name = "" }, sapLanguage }) {
    const element = fromTable("DD04L", "ROLLNAME DOMNAME DATATYPE LENG", matchValue("ROLLNAME", name));
    const [[header], values] = await Promise.all([
      selectAllRows(
        adt,
        "ROLLNAME",
        element,
        ...joinTextTable(sapLanguage, "DD04T", "ROLLNAME", `TEXT=DDTEXT ${LABEL_COLUMNS}`),
        toLeftJoin(fromTable("DD01L", "DOMNAME ENTITYTAB CONVEXIT")),
      ),
      selectAllRows(
        adt,
        "VALPOS",
        element,
        fromTable("DD07L", "DOMNAME VALPOS DOMVALUE_L DOMVALUE_H"),
        ...joinTextTable(sapLanguage, "DD07T", "DOMNAME VALPOS", "TEXT=DDTEXT"),
      ),
    ]);
    if (!header) throw createNotFoundFailure("data element", name);
    return { rows: [{ ...header, VALUES: values.map((value) => pickFields(value, "DOMVALUE_L DOMVALUE_H TEXT")) }] };
  },
  async handleWithoutSql({ adt, textArgs }) {
    const element = await readMetadata(adt, createObjectOfType("DTEL/DE", textArgs.name!));
    const { name, description, document, hasDraft, unchangeable } = element;
    if (unchangeable) {
      const missingFields = `DOMNAME DATATYPE LENG ${LABEL_COLUMNS} ENTITYTAB CONVEXIT VALUES`.replaceAll(" ", ", ");
      return { rows: [{ ROLLNAME: name, TEXT: description }], warnings: [formatMissingFieldsWarning(missingFields)] };
    }
    const getFieldText = (field: string) => document.getChildText("dataElement", field);
    const DOMNAME = getFieldText("typeKind") === "domain" ? getFieldText("typeName") : "";
    const domain = DOMNAME ? await readDomainFields(adt, DOMNAME) : { VALUES: [] };
    const row = {
      ROLLNAME: name,
      TEXT: description,
      DOMNAME,
      DATATYPE: getFieldText("dataType"),
      LENG: getFieldText("dataTypeLength"),
      REPTEXT: getFieldText("headingFieldLabel"),
      SCRTEXT_S: getFieldText("shortFieldLabel"),
      SCRTEXT_M: getFieldText("mediumFieldLabel"),
      SCRTEXT_L: getFieldText("longFieldLabel"),
      ...domain,
    };
    const warnings = domain ? [] : [formatMissingFieldsWarning("ENTITYTAB, CONVEXIT, VALUES")];
    if (hasDraft) warnings.push("This is the inactive version.");
    return { rows: [row], warnings };
  },
};
