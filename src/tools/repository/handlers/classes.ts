import { createOutline } from "../../../abap/outline.ts";
import { readContent } from "../../../adt/source/content.ts";
import { readMetadata } from "../../../adt/objects/metadata.ts";
import { getObjectLabel, getPart } from "../../../adt/objects/object.ts";
import { findObjectsByName } from "../../../adt/objects/resolve.ts";
import { matchValue } from "../../../adt/sql/conditions.ts";
import { selectAllRows } from "../../../adt/sql/fallback.ts";
import { fromTable } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { createNotFoundFailure, type MethodHandler } from "./handler.ts";

/** CMPTYPE by the last letter of a structure element's type. Release 7.50 uses `O` for a method definition. */
const COMPONENT_TYPES: Record<string, string> = { A: "0", M: "1", O: "1", E: "2", T: "3" };

export const classDetailHandler: MethodHandler = {
  async handleRequest({ adt, textArgs: { class: name = "" }, sapLanguage }) {
    const nameCondition = matchValue("CLSNAME", name);
    const [[header], RELATIONS, COMPONENTS] = await Promise.all([
      selectAllRows(
        adt,
        "CLSNAME",
        fromTable("SEOCLASS", "CLSNAME CLSTYPE", nameCondition),
        ...joinTextTable(sapLanguage, "SEOCLASSTX", "CLSNAME", "TEXT=DESCRIPT"),
      ),
      selectAllRows(
        adt,
        "REFCLSNAME",
        fromTable("SEOMETAREL", "REFCLSNAME RELTYPE", nameCondition, matchValue("VERSION", "1")),
      ),
      selectAllRows(adt, "CMPNAME", fromTable("SEOCOMPO", "CMPNAME CMPTYPE", nameCondition)),
    ]);
    if (!header) throw createNotFoundFailure("class or interface", name);
    return { rows: [{ ...header, RELATIONS, COMPONENTS }] };
  },
  async handleWithoutSql({ adt, textArgs: { class: name = "" } }) {
    const object = (await findObjectsByName(adt, name)).find(({ type }) => /^(CLAS|INTF)\//.test(type.id));
    if (!object) throw createNotFoundFailure("class or interface", name);
    const [{ description }, { text }, structure] = await Promise.all([
      readMetadata(adt, object),
      readContent(adt, getPart(object), "active"),
      adt.requestXml({
        operation: `read the structure of ${getObjectLabel(object)}`,
        path: `${object.uri}/objectstructure`,
        query: { version: "active" },
      }, "objectStructureElement"),
    ]);
    const isClass = object.type.id.startsWith("CLAS");
    const { superclass, interfaces = [] } =
      createOutline(text).classes.find((definition) => definition.name === name) ?? {};
    const components = structure.getChildren("objectStructureElement").flatMap((element) => {
      const type = COMPONENT_TYPES[/^\w+\/\w(\w)$/.exec(element.getAttribute("type"))?.[1] ?? ""];
      // A name with a tilde is a component of an interface.
      return type && !element.getAttribute("name").includes("~") ? [[element.getAttribute("name"), type] as const] : [];
    });
    const row = {
      CLSNAME: name,
      CLSTYPE: isClass ? "0" : "1",
      TEXT: description,
      RELATIONS: [
        ...superclass ? [{ REFCLSNAME: superclass, RELTYPE: "2" }] : [],
        ...interfaces.map((REFCLSNAME) => ({ REFCLSNAME, RELTYPE: isClass ? "1" : "0" })),
      ],
      COMPONENTS: [...new Map(components.sort())].map(([CMPNAME, CMPTYPE]) => ({ CMPNAME, CMPTYPE })),
    };
    return { rows: [row] };
  },
};
