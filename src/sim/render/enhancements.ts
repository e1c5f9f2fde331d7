// The documents about enhancement options, plug-ins and BAdI definitions.
import { Buffer } from "node:buffer";
import { formatUriFragment } from "../abap/statements.ts";
import { ADT } from "../releases.ts";
import {
  type EnhancementOption,
  findHost,
  listBadiDefinitions,
  listHostPlugins,
  listOptions,
  listPluginBlocks,
  type PluginBlock,
} from "../state/enhancements.ts";
import { getActiveRevision, type RepositoryObject } from "../state/objects.ts";
import { getPartProgramName } from "../state/program-sources.ts";
import type { System } from "../state/system.ts";
import { getObjectUri, getPartUri } from "../state/uris.ts";
import { addPrefix, type Attributes, declareNamespaces, renderLink, renderXml } from "../xml.ts";
import { createReference, RELATIONS } from "./references.ts";

const getOptionUri = ({ release }: System, { source, position }: EnhancementOption) =>
  getPartUri(release, source.object, source.part) + formatUriFragment(position);

export function renderOptions(system: System, host: RepositoryObject): string {
  const options = listOptions(system.repository, host).map((option) =>
    renderXml("enho:option", {
      "enhocore:full_name": option.fullName,
      "enho:fullDescription": option.description,
      "enho:mode": option.isStatic ? "static" : "any",
      "xmlns:enhocore": "http://www.sap.com/abapsource/enhancementscore",
    }, renderLink({ href: getOptionUri(system, option), rel: `${RELATIONS}source`, type: "text/plain" }))
  );
  return renderXml(
    "enho:enhancementOption",
    { "xmlns:enho": "http://www.sap.com/adt/enhancementOptions/enho" },
    options,
  );
}

/** The elements that follow the package reference in a plug-in's metadata. */
export function renderHookContent(system: System, plugin: RepositoryObject): string {
  const host = findHost(system.repository, plugin);
  const { spot = "", mode = "D" } = plugin.attributes;
  const hooks = Object.entries(plugin.attributes).filter(([key]) => key.startsWith("option.")).map(
    ([key, fullName]) => {
      const programname = host && getPartProgramName(host);
      const attributes = {
        id: key.split(".")[1],
        spotname: spot,
        programname,
        overwrite: "",
        method: "",
        enhmode: mode,
      };
      return renderXml("enho:hookImplementation", addPrefix("enho", { ...attributes, full_name: fullName }));
    },
  );
  const enhancedObject = host && renderXml("enho:enhancedObject", createReference(system, host));
  return renderXml("enho:contentCommon", { "enho:toolType": "HOOK_IMPL" }) +
    renderXml(
      "enho:contentSpecific",
      {},
      renderXml("enho:hookTechnology", { "enho:nextId": hooks.length + 1 }, enhancedObject, hooks),
    );
}

/** The position of a nested plug-in is in `parent`. A replacement of a section has none. */
function renderPluginBlock(
  system: System,
  plugin: RepositoryObject,
  block: PluginBlock,
  option: EnhancementOption,
  parent?: RepositoryObject,
) {
  const { isLegacy } = system.release;
  const getSourceUri = (object: RepositoryObject, line: number) =>
    isLegacy
      ? `${ADT}enhancements/implementations/${object.name.toLowerCase()}/elements/sourcecodeplugins/x#start=0,0`
      : getPartUri(system.release, object, "main") + formatUriFragment({ line, column: 0 });
  const nameAttribute = { [isLegacy ? "enh:fullname" : "enh:full_name"]: block.option };
  const position = renderXml("enh:position", {
    "adtcore:uri": parent ? getSourceUri(parent, 2) : getOptionUri(system, option),
  });
  const attributes = {
    uri: getSourceUri(plugin, block.firstLine),
    id: `${block.id} `,
    mode: "any",
    replacing: Boolean(option.isSection),
  };
  return renderXml(
    "enh:elements",
    {},
    renderXml(
      "enh:sourceCodePlugin",
      { ...addPrefix("enh", attributes), ...nameAttribute },
      renderXml("enh:source", {}, Buffer.from(block.text).toString("base64").replace(/.{72}/g, "$&\n")),
      !option.isSection &&
        renderXml("enh:option", {}, renderXml("enh:sourceCodePluginOption", nameAttribute, position)),
    ),
  );
}

/** The plug-ins that `host` has in one part of `object`. Without `host`, the list is empty. */
export function renderPluginList(
  system: System,
  object: RepositoryObject,
  part: string,
  host?: RepositoryObject,
): string {
  const { repository, release } = system;
  const plugins = host ? listHostPlugins(repository, host) : [];
  const options = plugins.length
    ? listOptions(repository, host!).filter(({ source }) => source.object === object && source.part === part)
    : [];
  const getReference = (each: RepositoryObject) =>
    createReference(system, each, release.isLegacy && each.kind.code === "ENHO" ? { type: "ENHO/XH" } : {});
  const implementations = plugins.map((plugin) => {
    const { switchState, parent: parentName = "" } = plugin.attributes;
    const parent = repository.get("ENHO", parentName);
    const elements = listPluginBlocks(plugin, getActiveRevision(plugin)).flatMap((block) => {
      const option = options.find(({ fullName }) => fullName === block.option.replace(/\\EN:.*/, "\\EI"));
      return option ? renderPluginBlock(system, plugin, block, option, parent) : [];
    });
    return elements.length > 0 && renderXml(
      "enh:enhancementImplementations",
      {
        ...getReference(plugin),
        "adtcore:uri": undefined,
        "adtcore:version": "active",
        ...declareNamespaces("adtcore"),
      },
      elements,
      switchState && !release.isLegacy && renderXml("enh:switch", { "enh:state": switchState }),
      renderXml("enh:enhancedObject", getReference(parent ?? host!)),
    );
  });
  return renderXml(
    "enh:enhancements",
    { "xmlns:enh": "http://www.sap.com/adt/abapsource/enhancements" },
    implementations,
  );
}

/** BAdI definitions are search hits, although they are stored in their spot. */
export function listBadiReferences({ repository, release }: System): Attributes[] {
  return listBadiDefinitions(repository).map(({ spot, name, description }) => {
    const uri = spot.kind.code === "ENHSB"
      ? `${getObjectUri(release, spot)}#type=enhs%2fxb;name=${name.toLowerCase()}`
      : `${ADT}vit/wb/object_type/enhsxb/object_name/${encodeURIComponent(spot.name.padEnd(30) + name)}`;
    return addPrefix("adtcore", { uri, type: "ENHS/XB", name, packageName: spot.package, description });
  });
}
