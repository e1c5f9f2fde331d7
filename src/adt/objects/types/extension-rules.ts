// The hosts and creation templates of appends and extensions.
import { parseCdsSources } from "../../../abap/cds-sources.ts";
import { parseAppendBase, parseBehaviorExtensionBase, parseBehaviorInterface } from "../../../abap/extension-base.ts";
import { Failure, ignoreFailureKinds } from "../../../base/failure.ts";
import { createElement, type XmlElement } from "../../../base/xml.ts";
import { connectionMessages } from "../../../messages/connection.ts";
import type { AdtClient } from "../../client.ts";
import { encodePathSegment } from "../object.ts";
import type { ObjectType } from "../type-definition.ts";

type ExtensionRules = Pick<
  NonNullable<ObjectType["creation"]>,
  "createTemplate" | "referencesOtherObject" | "parseProperties"
>;

export const createHostLister = (
  parseBase: (source: string) => string | string[] | undefined,
  label: string,
  type: string,
): ObjectType["listHosts"] =>
({ text, properties }) =>
  [...new Set([parseBase(text), properties.base].flat())].flatMap((name) => name ? [{ name, label, type }] : []);

/** Without the template, SAP creates an ordinary object, which rejects the source of an extension. */
function createTemplate(key: string, base: string | undefined): XmlElement | undefined {
  if (!base) return undefined;
  return createElement("adtcore:adtTemplate", {}, [createElement("adtcore:adtProperty", { "adtcore:key": key }, base)]);
}

export const appendRules: ExtensionRules = {
  referencesOtherObject: (text) => parseAppendBase(text) !== undefined,
  createTemplate: ({ text = "" }) => createTemplate("base_structure", parseAppendBase(text)),
};

const getCustomerPrefix = (name: string) => /^(?:\/\w+\/|[ZY])/.exec(name)?.[0];

/** The business object that the interface `name` projects; `name` itself if its view has no source yet. */
async function readInterfaceBase(adt: AdtClient, name: string): Promise<string> {
  const response = await adt.send({
    operation: `read the interface ${name}`,
    path: `ddic/ddl/sources/${encodePathSegment(name)}/source/main`,
    accept: "text/plain",
  }).catch(ignoreFailureKinds("notFound"));
  const base = parseCdsSources(response?.body ?? "").selected[0] ?? name;
  // The interface is the host that the write policy checks, so it must not lead to an object of another owner.
  if (getCustomerPrefix(name) === undefined || getCustomerPrefix(base) === getCustomerPrefix(name)) return base;
  throw new Failure("unsupported", `Cannot extend ${base} through the interface ${name} of another namespace`, {
    next: connectionMessages.useSapGui,
  });
}

export const behaviorExtensionRules: ExtensionRules = {
  referencesOtherObject: (text) => parseBehaviorExtensionBase(text) !== undefined,
  async createTemplate({ text = "", properties }, adt) {
    const interfaceName = parseBehaviorInterface(text);
    const base = properties?.base ??
      (interfaceName ? await readInterfaceBase(adt, interfaceName) : parseBehaviorExtensionBase(text));
    return createTemplate("base_bdef", base);
  },
  parseProperties(document): Record<string, string> {
    const link = document.getChildren("link").find((each) => each.getAttribute("title") === "base_bdef");
    const base = /behaviordefinitions\/([^/]+)/.exec(link?.getAttribute("href") ?? "")?.[1];
    return base ? { base: decodeURIComponent(base).toUpperCase() } : {};
  },
};
