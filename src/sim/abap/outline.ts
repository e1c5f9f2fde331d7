import { scanStatements, type Span } from "./statements.ts";

interface SourceLocation {
  identifier: Span;
  block: Span;
}

export interface Component {
  kind: "class" | "method" | "attribute" | "constant" | "type" | "event" | "interface" | "form";
  name: string;
  visibility?: string;
  isStatic?: boolean;
  definition?: SourceLocation;
  implementation?: SourceLocation;
  components: Component[];
}

const declarations: Record<string, Component["kind"]> = {
  METHODS: "method",
  DATA: "attribute",
  CONSTANTS: "constant",
  TYPES: "type",
  EVENTS: "event",
  INTERFACES: "interface",
};

function getOrAddComponent(
  siblings: Component[],
  kind: Component["kind"],
  name: string,
  componentsByKey: Map<string, Component>,
  scope = "",
) {
  const key = `${scope} ${kind} ${name}`;
  const component = componentsByKey.get(key) ?? { kind, name, components: [] };
  if (!componentsByKey.has(key)) siblings.push(component);
  componentsByKey.set(key, component);
  return component;
}

/** The classes and interfaces of a source with their components, and its FORM routines. */
export function parseOutline(text: string): Component[] {
  const topLevel: Component[] = [];
  const componentsByKey = new Map<string, Component>();
  let owner: { component: Component; location: SourceLocation } | undefined;
  let routine: SourceLocation | undefined;
  let visibility = "public";
  let structureDepth = 0;

  for (const { words, start, end } of scanStatements(text)) {
    const [keyword = "", second = "", third] = words.map((word) => word.text);
    const identifier = words[second === "BEGIN" ? 3 : 1] ?? { text: "", start, end };
    const location = { identifier, block: { start, end } };
    const getOrAddMember = (kind: Component["kind"]) =>
      getOrAddComponent(
        owner?.component.components ?? topLevel,
        kind,
        identifier.text,
        componentsByKey,
        owner?.component.name,
      );

    if (keyword === "ENDMETHOD" || keyword === "ENDFORM") {
      if (routine) routine.block.end = end;
      routine = undefined;
    } else if (routine) continue;
    else if (keyword === "METHOD" || keyword === "FORM") {
      routine = getOrAddMember(keyword === "FORM" ? "form" : "method").implementation = location;
    } else if (keyword === "CLASS" || keyword === "INTERFACE") {
      if (words.some((word) => ["DEFERRED", "LOAD", "LOCAL"].includes(word.text))) continue;
      owner = { component: getOrAddComponent(topLevel, "class", second, componentsByKey), location };
      owner.component[third === "IMPLEMENTATION" ? "implementation" : "definition"] = location;
      visibility = "public";
    } else if (!owner) continue;
    else if (keyword === "ENDCLASS" || keyword === "ENDINTERFACE") {
      owner.location.block.end = end;
      owner = undefined;
    } else if (second === "SECTION") visibility = keyword.toLowerCase();
    else if (second === "END" && third === "OF") structureDepth--;
    else {
      const kind = declarations[keyword.replace(/^CLASS-/, "")];
      const isStatic = keyword.startsWith("CLASS-") || kind === "constant";
      if (kind && !structureDepth) Object.assign(getOrAddMember(kind), { definition: location, visibility, isStatic });
      if (second === "BEGIN" && third === "OF") structureDepth++;
    }
  }
  return topLevel;
}
