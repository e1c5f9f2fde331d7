// XML as SAP sends it: matched by local name, with every value a string, untrimmed.
import { connectionMessages } from "../messages/connection.ts";
import { Failure } from "./failure.ts";
import { limits } from "./limits.ts";

const getLocalName = (name: string) => name.slice(name.indexOf(":") + 1);

export class XmlElement {
  children: XmlElement[] = [];

  /** `name` and the attribute names keep their prefixes, so that a stored document can be written back. */
  constructor(
    readonly name: string,
    readonly attributes: Record<string, string> = {},
    public text = "",
    readonly local = getLocalName(name),
  ) {}

  findAttributeName(local: string): string | undefined {
    for (const name in this.attributes) {
      if (getLocalName(name) === local && !name.startsWith("xmlns")) return name;
    }
  }

  /** Returns "" for a missing attribute, as SAP does not distinguish missing from empty. */
  getAttribute(local: string): string {
    return this.attributes[this.findAttributeName(local) ?? ""] ?? "";
  }

  /** Replaces the attribute with the local name of `name`, whatever its prefix, or else adds `name`. */
  setAttribute(name: string, value: string): void {
    this.attributes[this.findAttributeName(getLocalName(name)) ?? name] = value;
  }

  getChildren(local: string): XmlElement[] {
    return this.children.filter((child) => child.local === local);
  }

  findChild(...path: string[]): XmlElement | undefined {
    return path.reduce<XmlElement | undefined>(
      (current, local) => current?.children.find((c) => c.local === local),
      this,
    );
  }

  /** The text of the child at this path, or "". */
  getChildText(...path: string[]): string {
    return this.findChild(...path)?.text ?? "";
  }

  /** Descendants at any depth, in document order. */
  findAll(local: string, found: XmlElement[] = []): XmlElement[] {
    for (const child of this.children) {
      if (child.local === local) found.push(child);
      child.findAll(local, found);
    }
    return found;
  }

  find(local: string): XmlElement | undefined {
    return this.findAll(local)[0];
  }

  toString(): string {
    const attributes = Object.entries(this.attributes).map(([name, value]) => ` ${name}="${escapeXml(value)}"`).join(
      "",
    );
    // Joining would copy a large text once for each level.
    const content = this.children.reduce((all, child) => all + child, "") || escapeXml(this.text);
    return content ? `<${this.name}${attributes}>${content}</${this.name}>` : `<${this.name}${attributes}/>`;
  }
}

/** Called for each closed element. Returning true omits it from the tree, which saves memory for large tables. */
export type ElementConsumer = (createElement: XmlElement, parent: XmlElement) => boolean;

/** The root element, or `undefined` if the text is not one complete XML document. Declared entities are never expanded. */
export async function parseXml(text: string, consumeElement?: ElementConsumer): Promise<XmlElement | undefined> {
  if (!/^\s*</.test(text)) return undefined;
  const { Parser } = await import("htmlparser2");
  const document = new XmlElement("");
  const openElements = [document];
  const createLimitFailure = (reason: string) =>
    new Failure("limit", `SAP's response ${reason}`, { next: connectionMessages.reduceRequestSize });
  let nodeCount = 0;
  const countNode = () => {
    if (++nodeCount > limits.xmlNodes) {
      throw createLimitFailure(`has more than ${limits.xmlNodes} XML elements and attributes`);
    }
  };
  // Interns element names, which a large table repeats.
  const firstElementByName = new Map<string, XmlElement>();
  const parser = new Parser({
    onattribute: countNode,
    onopentag(name, attributes) {
      countNode();
      if (openElements.length > limits.xmlDepth) {
        throw createLimitFailure(`nests XML deeper than ${limits.xmlDepth} levels`);
      }
      const firstElement = firstElementByName.get(name);
      const createElement = new XmlElement(firstElement?.name ?? name, attributes, "", firstElement?.local);
      if (!firstElement) firstElementByName.set(name, createElement);
      openElements.push(createElement);
    },
    ontext: (chunk) => void (openElements.at(-1)!.text += chunk),
    onclosetag() {
      const createElement = openElements.pop()!;
      const parent = openElements.at(-1)!;
      if (!consumeElement?.(createElement, parent)) parent.children.push(createElement);
    },
  }, { xmlMode: true });
  parser.write(text);
  // `parser.end()` is not called, as it would close the open elements of a truncated response.
  return openElements.length === 1 && document.children.length === 1 ? document.children[0] : undefined;
}

function escapeXml(text: string): string {
  // deno-lint-ignore no-control-regex
  const invalidCharacter = /[\x00-\x08\x0B\x0C\x0E-\x1F\uFFFE\uFFFF]/.exec(text);
  if (invalidCharacter) {
    throw new Failure(
      "input",
      `${JSON.stringify(text.slice(0, 80))} contains a control character, which is invalid in XML`,
      {
        next: connectionMessages.correctArguments,
      },
    );
  }
  const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return text.replace(/[&<>"\t\n\r]/g, (character) => entities[character] ?? `&#${character.charCodeAt(0)};`);
}

type Child = XmlElement | undefined | false;

/** Values are escaped on serialization. `undefined` attributes and falsy children are omitted. */
export function createElement(
  name: string,
  attributes: Record<string, string | undefined> = {},
  content: string | Child[] = [],
): XmlElement {
  const definedAttributes = Object.entries(attributes).filter((entry): entry is [string, string] =>
    entry[1] !== undefined
  );
  const result = new XmlElement(name, Object.fromEntries(definedAttributes));
  if (typeof content === "string") result.text = content;
  else result.children = content.filter((child) => child instanceof XmlElement);
  return result;
}

export const toXmlDocument = (root: XmlElement): string => `<?xml version="1.0" encoding="UTF-8"?>${root}`;
