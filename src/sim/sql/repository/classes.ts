// The SEO* tables, computed from the active versions of global classes and interfaces.
import { parseOutline } from "../../abap/outline.ts";
import { scanStatements } from "../../abap/statements.ts";
import { getActiveRevision, type RepositoryObject, type Row } from "../../state/objects.ts";
import type { System } from "../../state/system.ts";
import { defineTable, type SqlTable } from "../table.ts";
import { getMasterLanguageKey, getObjectsByKind } from "./values.ts";

const componentTypes: Record<string, number> = { attribute: 0, constant: 0, method: 1, event: 2, type: 3 };

function createClassRowProvider(getRows: (object: RepositoryObject, text: string) => Row[]): (system: System) => Row[] {
  return (system) =>
    getObjectsByKind(system, "CLAS", "INTF").flatMap((object) =>
      getRows(object, getActiveRevision(object)?.text ?? "").map((row) => ({ CLSNAME: object.name, ...row }))
    );
}

const getClassRows = createClassRowProvider((object) => [
  { CLSTYPE: object.kind.code === "CLAS" ? 0 : 1, LANGU: getMasterLanguageKey(object), DESCRIPT: object.description },
]);

const getComponentRows = createClassRowProvider((_object, text) =>
  (parseOutline(text)[0]?.components ?? []).flatMap(({ kind, name, definition }) => {
    const CMPTYPE = componentTypes[kind];
    return definition && CMPTYPE !== undefined && !name.includes("~") ? { CMPNAME: name, CMPTYPE } : [];
  })
);

const getRelationRows = createClassRowProvider(({ kind }, text) =>
  [...scanStatements(text)].flatMap((statement) => {
    const words = statement.words.map((word) => word.text);
    const createRelationRows = (RELTYPE: number, REFCLSNAME = "") => [{ REFCLSNAME, VERSION: 1, RELTYPE }];
    if (words[0] === "INTERFACES") return createRelationRows(kind.code === "CLAS" ? 1 : 0, words[1]);
    return words[0] === "CLASS" && words.includes("INHERITING")
      ? createRelationRows(2, words[words.indexOf("FROM") + 1])
      : [];
  })
);

export const classTables: SqlTable[] = [
  defineTable("SEOCLASS", "*CLSNAME:C30 CLSTYPE:N1", getClassRows),
  defineTable("SEOCLASSTX", "*CLSNAME:C30 *LANGU:C1 DESCRIPT:C60", getClassRows),
  defineTable("SEOCOMPO", "*CLSNAME:C30 *CMPNAME:C30 CMPTYPE:N1", getComponentRows),
  defineTable("SEOMETAREL", "*CLSNAME:C30 *REFCLSNAME:C30 *VERSION:N1 RELTYPE:N1", getRelationRows),
];
