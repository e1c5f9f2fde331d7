// The compact forms in which adt_describe_symbol reports what SAP's services return.
import type { ReleaseContract } from "../../adt/objects/api-release.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import type { ElementInfo } from "../../adt/search/navigation.ts";
import type { ObjectReference } from "../../adt/search/search.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { limitList } from "./output-limits.ts";

const MAX_SIGNATURE_CHARS = 4000;
const MAX_LIST_LENGTH = 100;

const joinWords = (...words: (string | false | undefined)[]) => words.filter(Boolean).join(" ");

export function limitSignature(signature: string | undefined): string | undefined {
  const text = signature?.replace(/\n\s+/g, "\n ");
  if (!text || text.length <= MAX_SIGNATURE_CHARS) return text || undefined;
  return `${text.slice(0, MAX_SIGNATURE_CHARS).toWellFormed()}… (adt_read_source has the rest)`;
}

function formatChild({ name, properties: { paramType, abapType, optional } }: ElementInfo): string {
  return joinWords(
    paramType?.toUpperCase(),
    name,
    abapType,
    optional === "true" && paramType !== "returning" && "OPTIONAL",
  );
}

export function formatElementInfo({ name, properties, documentation, children }: ElementInfo) {
  const typing = joinWords(properties.abapType, children.map(formatChild).join(", "));
  return {
    visibility: joinWords(properties.visibility, properties.level) || undefined,
    signature: typing ? `${name} ${typing}` : undefined,
    documentation,
    parameterDocumentation: omitIfEmpty(
      children.flatMap((child) => child.documentation ? `${child.name}: ${child.documentation}` : []),
    ),
  };
}

/** A local type is followed by the object that contains it. */
export function formatTypes(types: ObjectReference[]): string[] {
  return limitList(
    types.map(({ name, uri }) => {
      const container = tryParsePartUri(uri)?.object.name;
      return joinWords(name, container && container !== name.toUpperCase() && `(in ${container})`);
    }),
    MAX_LIST_LENGTH,
  );
}

/** One line for each node below `root`, indented by its depth. */
export function formatDependencies(root: ElementInfo): string[] {
  const formatNode = ({ name, properties: { RELATION, ENTITY_NAME, TYPE }, children }: ElementInfo): string[] => [
    joinWords(RELATION, ENTITY_NAME || name, TYPE && `(${TYPE})`),
    ...children.flatMap(formatNode).map((line) => `  ${line}`),
  ];
  return limitList(root.children.flatMap(formatNode), MAX_LIST_LENGTH);
}

export function formatContract(
  { contract, state, isForCloudDevelopment, isForKeyUserApps, successors }: ReleaseContract,
) {
  const isReleased = state === "RELEASED" || state === "DEPRECATED";
  return [
    `${contract} ${state}`,
    isReleased && `${isForCloudDevelopment ? "for" : "not for"} cloud development`,
    isReleased && isForKeyUserApps && "for key user apps",
    successors.length > 0 && `successor ${successors.join(" or ")}`,
  ].filter(Boolean).join(", ");
}
