// Finds the repository objects that a source or a dictionary document refers to.
import { findDdlReferences } from "../../abap/dependencies.ts";
import { findReferences } from "../../abap/references.ts";
import { uniqueBy } from "../../base/collections.ts";
import { parseXml } from "../../base/xml.ts";
import type { AdtClient } from "../client.ts";
import type { ObjectType, Part, SapObject } from "../objects/object.ts";
import { findObjectsByName } from "../objects/resolve.ts";
import { domain } from "../objects/types/dictionary.ts";
import { functionModule } from "../objects/types/functions.ts";
import type { Content } from "../source/content.ts";
import { type Dependency, getDependencyKey } from "./dependency.ts";

/** A repository name that is not, by convention, that of a class in one of the object's other includes. */
export const GLOBAL_NAME = /^(?!L(?:CL|IF|CX|T[CDH]|TCL|HC|SC)_)(?=.{1,30}$)(?:\/\w+\/)?\w+$/;

/** Returns the base type of a data element or table type. */
async function parseDocumentDependencies({ stored }: Content): Promise<Dependency[]> {
  const root = await parseXml(stored);
  const [name, kind = ""] = [root?.find("typeName")?.text, root?.find("typeKind")?.text];
  if (!name || /predefined/i.test(kind)) return [];
  if (kind === "domain") return [{ name, usage: "domain" }];
  return [{ name, usage: /Clif|Class/.test(kind) ? "class" : "type" }];
}

/** The references in `pageText`, which is all or a part of the text of `content`. */
export async function parseDependencies({ kind }: Part, content: Content, pageText: string): Promise<Dependency[]> {
  let dependencies: Dependency[] = [];
  if (kind.codec) dependencies = await parseDocumentDependencies(content);
  else if (kind.language === "abap") dependencies = findReferences(pageText, content.text);
  else if (kind.language === "ddl") dependencies = findDdlReferences(pageText, content.text);
  return uniqueBy(dependencies, getDependencyKey);
}

const SEARCHED_TYPES: Partial<Record<Dependency["usage"], ObjectType>> = { function: functionModule, domain };

export async function findDependencyObject(
  adt: AdtClient,
  { name, usage }: Dependency,
): Promise<SapObject | undefined> {
  const objects = await findObjectsByName(adt, name, SEARCHED_TYPES[usage]?.id);
  const [object] = objects.filter(({ type }) => type.summary && Boolean(type.inGroup) === (usage === "function"))
    .toSorted((a, b) => a.type.summary!.precedence - b.type.summary!.precedence);
  return object;
}
