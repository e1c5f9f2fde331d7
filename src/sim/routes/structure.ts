import { type Component, parseOutline } from "../abap/outline.ts";
import { getGroupProgramName } from "../abap/skeletons.ts";
import { createPositionLookup, formatUriFragment, type Span } from "../abap/statements.ts";
import {
  createTextResponse,
  getAdtMediaType,
  negotiateMediaType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import type { RenderContext } from "../render/metadata.ts";
import { RELATIONS } from "../render/references.ts";
import { getKind } from "../state/kinds.ts";
import { getPartUri } from "../state/uris.ts";
import { type Attributes, declareNamespaces, type Markup, renderXml } from "../xml.ts";
import { getRenderContext, resolveParentObject } from "./lookup.ts";

const ELEMENT = "abapsource:objectStructureElement";
const subtypes = {
  class: "L",
  method: "M",
  attribute: "A",
  constant: "A",
  type: "T",
  event: "E",
  interface: "R",
  form: "U",
};
const typePrefixes: Record<string, string> = { CLAS: "CLAS/O", INTF: "INTF/I", PROG: "PROG/P", INCL: "PROG/P" };

function renderSourceLink(relation: string, href: string): string {
  return renderXml("atom:link", { rel: `${RELATIONS}source/${relation}`, href });
}

function renderExternalElement(type: string, name: string, href: string, extraAttributes: Attributes = {}): string {
  return renderXml(
    ELEMENT,
    { "adtcore:type": type, "adtcore:name": name, ...extraAttributes },
    renderSourceLink("definitionIdentifier", href),
  );
}

function renderGroupStructure({ system: { repository, release }, object }: RenderContext): Markup {
  const members = repository.getMembers(object).sort((a, b) => a.kind.type.localeCompare(b.kind.type));
  return [
    renderSourceLink("definitionIdentifier", getPartUri(release, object, "main")),
    members.map((member) => renderExternalElement(member.kind.type, member.name, getPartUri(release, member, "main"))),
    renderExternalElement(
      "FUGR/PX",
      getGroupProgramName(object.name, "SAPL"),
      `${getPartUri(release, object, "symbols")}/source/symbols`,
    ),
  ];
}

function renderSourceStructure({ system: { release }, object, view }: RenderContext): Markup {
  const text = view(object)?.text ?? "";
  const getPosition = createPositionLookup(text);
  const baseUri = `./../${encodeURIComponent(object.name).toLowerCase()}/source/main`;
  const prefix = typePrefixes[object.kind.code];
  const renderSpanLink = (relation: string, span?: Span) =>
    span && renderSourceLink(relation, baseUri + formatUriFragment(getPosition(span.start), getPosition(span.end)));
  const renderLinks = ({ definition, implementation }: Component, blocks = { definition, implementation }) => [
    renderSpanLink("definitionIdentifier", (definition ?? implementation)?.identifier),
    renderSpanLink("implementationIdentifier", implementation?.identifier),
    renderSpanLink("definitionBlock", blocks.definition?.block),
    renderSpanLink("implementationBlock", blocks.implementation?.block),
  ];
  const renderComponent = (component: Component): Markup => {
    const { kind, name, definition, implementation, isStatic, visibility = "public" } = component;
    const getAttributes = (subtype: string) => ({
      "adtcore:type": prefix + subtype,
      "adtcore:name": name,
      constant: kind === "constant" || undefined,
      level: ["method", "attribute", "constant", "event"].includes(kind) ? isStatic ? "static" : "instance" : undefined,
      visibility: kind === "form" ? undefined : visibility,
    });
    if (kind !== "method" || !release.isLegacy) {
      return renderXml(
        ELEMENT,
        getAttributes(subtypes[kind]),
        renderLinks(component),
        component.components.map(renderComponent),
      );
    }
    return [
      definition &&
      renderXml(ELEMENT, getAttributes("O"), renderLinks(component, { definition, implementation: undefined })),
      implementation &&
      renderXml(ELEMENT, getAttributes("M"), renderLinks(component, { definition: undefined, implementation })),
    ];
  };

  const outline = parseOutline(text);
  const globalClass = object.kind.nameScope === "CLAS" ? outline.find(({ name }) => name === object.name) : undefined;
  const textElementAttributes = { isExternalRef: true, description: "Text Elements" };
  return [
    globalClass
      ? [renderLinks(globalClass), globalClass.components.map(renderComponent)]
      : outline.map(renderComponent),
    object.kind.code === "CLAS" &&
    renderExternalElement("CLAS/OCX", object.name, getPartUri(release, object, "symbols"), textElementAttributes),
  ];
}

function readObjectStructure(call: RouteCall): SimResponse {
  const context = getRenderContext(call, resolveParentObject(call));
  const { kind, name } = context.object;
  const type = negotiateMediaType(
    call,
    getAdtMediaType("objectstructure.v2+xml"),
    getAdtMediaType("objectstructure+xml"),
    "application/xml",
  );
  const attributes = {
    "xml:base": call.request.path,
    "adtcore:name": name,
    visibility: kind.nameScope === "CLAS" ? "public" : undefined,
    "adtcore:type": kind.type,
    ...declareNamespaces("adtcore", "abapsource", "atom"),
  };
  return createTextResponse(
    renderXml(
      ELEMENT,
      attributes,
      kind.code === "FUGR" ? renderGroupStructure(context) : renderSourceStructure(context),
    ),
    type,
  );
}

export const structureRoutes = [...Object.keys(typePrefixes), "FUGR"].map((code): Route => ({
  method: "GET",
  path: `${getKind(code).collection}/:name/objectstructure`,
  handle: readObjectStructure,
}));
