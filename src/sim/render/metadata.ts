// The document that a GET on an object returns.
import { SYSTEM_ID } from "../releases.ts";
import { Dictionary } from "../state/dictionary.ts";
import { getDocument, getNamespacePrefixes } from "../state/documents.ts";
import { getSourceMediaType, hasSource } from "../state/kinds.ts";
import {
  getEtag,
  getPackageName,
  getSourceParts,
  type RepositoryObject,
  type Revision,
  type View,
} from "../state/objects.ts";
import { getPackageContents } from "../state/packages.ts";
import type { System } from "../state/system.ts";
import { getObjectUri, getPartUri, getRelativeSourceUri, textCollections } from "../state/uris.ts";
import {
  addPrefix,
  type Attributes,
  declareNamespaces,
  type Markup,
  renderLink,
  renderXml,
  serializeNode,
  type XmlNode,
} from "../xml.ts";
import { createReference, RELATIONS, renderPackageReference, toIsoSeconds } from "./references.ts";

export interface RenderContext {
  system: System;
  object: RepositoryObject;
  view: View;
  language: string;
}

/** Default root attributes by kind; `object.attributes` overrides them. */
const defaultAttributes: Record<string, Attributes> = {
  PROG: { "program:lockedByEditor": false, "program:programType": "executableProgram" },
  CLAS: { "class:visibility": "public", "class:category": "generalObjectType", "class:sharedMemoryEnabled": false },
  FUGR: { "group:lockedByEditor": false },
  FUNC: { "fmodule:releaseState": "notReleased", "fmodule:processingType": "normal" },
  SRVD: { "srvd:srvdSourceType": "S" },
  SRVB: { "srvb:published": false, "srvb:bindingCreated": true },
};

export function getVisibleRevisions({ object, view }: Pick<RenderContext, "object" | "view">): Revision[] {
  return getSourceParts(object).flatMap((part) => view(object, part) ?? []);
}

/** The revision reported for the whole object: the newest draft, or else the newest active revision. */
export function getRepresentativeRevision(revisions: Revision[]): Revision | undefined {
  const drafts = revisions.filter(({ state }) => state === "inactive");
  return (drafts.length ? drafts : revisions).toSorted((a, b) => b.serial - a.serial)[0];
}

function getReportedVersion({ kind }: RepositoryObject, revision: Revision | undefined): string | undefined {
  if (kind.code === "SUSO") return undefined;
  return kind.code === "INDX" && revision?.state === "inactive" ? "new" : revision?.state;
}

function getChangeAttributes(object: RepositoryObject, revision: Revision | undefined): Attributes {
  return addPrefix("adtcore", {
    changedAt: revision && toIsoSeconds(revision.changedAt),
    version: getReportedVersion(object, revision),
    createdAt: toIsoSeconds(object.createdAt).replace(/T.*/, "T00:00:00Z"),
    changedBy: revision?.changedBy,
    createdBy: object.responsible,
  });
}

export function getCoreAttributes({ system, object, language }: RenderContext, revision?: Revision): Attributes {
  const { kind, name, responsible, masterLanguage, description } = object;
  const { isLegacy, isCloud } = system.release;
  return {
    ...(!object.group && addPrefix("adtcore", {
      responsible,
      masterLanguage,
      masterSystem: responsible === "SAP" ? "SAP" : SYSTEM_ID,
      abapLanguageVersion: isLegacy ? undefined : isCloud ? "cloudDevelopment" : "standard",
      language,
    })),
    ...addPrefix("adtcore", { name, type: kind.type, description, descriptionTextLimit: kind.maxDescriptionLength }),
    ...getChangeAttributes(object, revision),
  };
}

function renderSourceLinks(href: string, versionsHref: string, revision: Revision, mediaType = "text/plain"): Markup {
  const renderSourceLink = (type: string) =>
    renderLink({ href, rel: `${RELATIONS}source`, type, etag: getEtag(revision) });
  return [
    renderLink({ href: versionsHref, rel: `${RELATIONS}versions` }),
    renderSourceLink(mediaType),
    renderSourceLink("text/html"),
  ];
}

/** The revision whose version and author a class's metadata reports for `part`. */
function getReportedRevision({ system, object, view }: RenderContext, part: string): Revision | undefined {
  const revision = view(object, part);
  const active = object.parts.get(part)?.active;
  const draftCount = getVisibleRevisions({ object, view }).filter(({ state }) => state === "inactive").length;
  if (part !== "main" || !active || revision?.state !== "inactive" || draftCount < 2) return revision;
  const reported = { exact: revision, unmarked: active, staleAuthor: { ...revision, changedBy: active.changedBy } };
  return reported[system.switches.mainDraftInMetadata];
}

function renderClassIncludes(context: RenderContext): Markup {
  const { object } = context;
  const parts = [...getSourceParts(object).filter((part) => part !== "main"), "main"];
  const includes = parts.map((part) => {
    const [revision, href] = [getReportedRevision(context, part), getRelativeSourceUri(part)];
    const attributes = { "class:includeType": part, "abapsource:sourceUri": href, "adtcore:name": "" };
    return revision && renderXml(
      "class:include",
      { ...attributes, "adtcore:type": "CLAS/I", ...getChangeAttributes(object, revision) },
      renderSourceLinks(href, `includes/${part}/versions`, revision),
    );
  });
  const { rootEntity } = object.attributes;
  return [
    includes,
    rootEntity && renderXml("class:rootEntityRef", addPrefix("adtcore", { type: "STOB/DO", name: rootEntity })),
  ];
}

function renderLinks({ system: { release }, object, view }: RenderContext): Markup {
  const { code, format } = object.kind;
  const main = view(object);
  const hasOutline = ["PROG", "CLAS", "INTF", "FUGR"].includes(code);
  return [
    format === "document" && renderLink({ href: "versions", rel: `${RELATIONS}versions`, title: "Historic versions" }),
    main && hasSource(object.kind) && code !== "CLAS" &&
    renderSourceLinks("source/main", "source/main/versions", main, getSourceMediaType(object.kind)),
    code === "BDEF" && object.attributes.base && renderLink({
      href: `${getObjectUri(release, { kind: object.kind, name: object.attributes.base })}/source/main`,
      rel: `${RELATIONS}navigation`,
      title: "base_bdef",
    }),
    hasOutline && renderLink({ href: "objectstructure", rel: `${RELATIONS}objectstructure` }),
    !release.isLegacy && code in textCollections &&
    renderLink({ href: getPartUri(release, object, "symbols"), rel: `${RELATIONS}sources/textelements` }),
  ];
}

/** The stored content, with what SAP derives: a data element's type from its domain, and a package's children. */
function renderDocumentContent({ system, object, view }: RenderContext, root: XmlNode): Markup {
  const type = object.kind.code === "DTEL" && new Dictionary(system.repository, view).getBuiltInType(object);
  const derived: Record<string, string> = type
    ? {
      "dtel:dataType": type.dataType,
      "dtel:dataTypeLength": String(type.length).padStart(6, "0"),
      "dtel:dataTypeDecimals": String(type.decimals).padStart(6, "0"),
    }
    : {};
  return root.children.map((node) => {
    if (node.name !== "pak:subPackages") {
      return serializeNode({
        ...node,
        children: node.children.map((child) => ({ ...child, text: derived[child.name] ?? child.text })),
      });
    }
    const children = getPackageContents(system.repository, object.name).filter(({ kind }) => kind === object.kind);
    return renderXml(node.name, {}, children.map(({ name }) => renderPackageReference(system, name, "pak:packageRef")));
  });
}

function renderContainerReference({ system, object }: RenderContext): Markup {
  if (object.kind.code === "DEVC") return undefined;
  if (!object.group) return renderPackageReference(system, object.package);
  // Real systems leave out the package for some groups; here, for SAP's own and on old releases.
  const packageName = object.responsible === "SAP" || system.release.isLegacy ? undefined : getPackageName(object);
  return renderXml("adtcore:containerRef", createReference(system, object.group, { packageName }));
}

function getClassAttributes({ object, view }: RenderContext): Attributes {
  const additions = /\bDEFINITION\b([^.]*)/i.exec(view(object)?.text ?? "")?.[1] ?? "";
  return { "class:final": /\bFINAL\b/i.test(additions), "class:abstract": /\bABSTRACT\b/i.test(additions) };
}

export function renderMetadata(context: RenderContext): string {
  const { object, view } = context;
  const { kind } = object;
  const root = kind.format === "document" ? getDocument(view(object)) : undefined;
  const attributes = {
    ...(kind.code === "CLAS"
      ? getClassAttributes(context)
      : hasSource(kind) && { "abapsource:sourceUri": "source/main" }),
    ...defaultAttributes[kind.code],
    ...(kind.format === "abap" && addPrefix("abapsource", { fixPointArithmetic: true, activeUnicodeCheck: true })),
    ...Object.fromEntries(Object.entries(object.attributes).filter(([name]) => name.includes(":"))),
    ...getCoreAttributes(context, getRepresentativeRevision(getVisibleRevisions(context))),
    ...root?.attributes,
    ...declareNamespaces(...getNamespacePrefixes(kind.root), ...(hasSource(kind) ? ["abapsource"] : [])),
  };
  const content = root ? renderDocumentContent(context, root) : kind.code === "CLAS" && renderClassIncludes(context);
  const document = renderXml(kind.root, attributes, renderLinks(context), renderContainerReference(context), content);
  // SAP gives a data element's root the prefix that tables use for another namespace.
  return kind.code === "DTEL"
    ? document.replace(
      /(<\/?)wbobj:|(xmlns:)wbobj(?==")/g,
      (_, tag, declaration) => tag ? `${tag}blue:` : `${declaration}blue`,
    )
    : document;
}

/** The basic metadata that SAP returns for any object, even one without an editor. */
export function renderBasicMetadata(context: RenderContext): string {
  const attributes = getCoreAttributes(context, getRepresentativeRevision(getVisibleRevisions(context)));
  return renderXml(
    "adtcore:mainObject",
    { ...attributes, ...declareNamespaces("adtcore") },
    renderPackageReference(context.system, getPackageName(context.object)),
  );
}
