// The attributes of a deleted object: those that it is recreated with, and those that are compared afterwards.
import type { Metadata } from "../../adt/objects/metadata.ts";
import type { SapObject } from "../../adt/objects/object.ts";
import type { Entry } from "./entries.ts";

export const RESPONSIBLE_ATTRIBUTE = "adtcore:responsible";

/** A creation request of any type takes these. */
const COMMON_CREATION_ATTRIBUTES = ["adtcore:masterLanguage", "adtcore:abapLanguageVersion", RESPONSIBLE_ATTRIBUTE];

/** These describe a version or the reading session, not the object. */
const TRANSIENT_ATTRIBUTE = /^((changed|created)(At|By)|version|language|lockedByEditor|etag)$/;

const getLocalName = (name: string) => name.slice(name.indexOf(":") + 1);

/** The attributes of the metadata's root element, by local name. */
export function getPersistentAttributes({ document }: Metadata): Record<string, string> {
  const attributes = Object.entries(document.attributes).filter(([name]) => !name.startsWith("xmlns"))
    .map(([name, value]) => [getLocalName(name), value] as const);
  return Object.fromEntries(attributes.filter(([name]) => !TRANSIENT_ATTRIBUTE.test(name)));
}

/** `mainText` is the text of the main part. */
export function createDeleteEntry(object: SapObject, metadata: Metadata, mainText: string | undefined): Entry {
  const creationAttributes = [...COMMON_CREATION_ATTRIBUTES, ...object.type.creation?.preservedAttributes ?? []]
    .map((name) => [name, metadata.document.getAttribute(getLocalName(name))]).filter(([, value]) => value);
  return {
    kind: "delete",
    uri: object.uri,
    creation: {
      description: metadata.description,
      package: object.group ? undefined : metadata.package,
      text: (object.type.parts.main?.codec || object.type.listHosts) && mainText,
      attributes: Object.fromEntries(creationAttributes),
      properties: object.type.creation?.parseProperties?.(metadata.document),
    },
    attributes: getPersistentAttributes(metadata),
  };
}
