// CL_SXML_STRING_READER for JSON, which it presents as JSON-XML: one element for each value, named after its type.
import { Buffer } from "node:buffer";
import { types } from "@abaplint/runtime";
import { createReference, createString, type Value } from "../child/values.ts";
import type { NativeClasses } from "./native.ts";
import { decodeBytes } from "./utilities.ts";

const WHITESPACE = /[ \t\r\n\ufeff]*/y;
const STRING = /"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/y;
const SCALARS: [name: string, pattern: RegExp][] = [
  ["str", STRING],
  ["num", /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y],
  ["bool", /true|false/y],
  ["null", /null/y],
];
const CONTAINERS: [name: string, open: RegExp, close: RegExp][] = [["object", /\{/y, /\}/y], ["array", /\[/y, /\]/y]];

/** Control characters are accepted unescaped. */
const parseString = (token: string): string =>
  JSON.parse(token.replace(/[^ -\uffff]/g, (each) => JSON.stringify(each).slice(1, -1)));

class JsonReader {
  #offset = 0;

  constructor(private readonly classes: Value, private readonly text: string) {}

  *readDocument(): Generator<Value> {
    yield* this.#readValue();
    if (this.#accept(/$/y) === undefined) throw this.#createError("end of input");
  }

  *#readValue(key?: string): Generator<Value> {
    for (const [name, open, close] of CONTAINERS) {
      if (!this.#accept(open)) continue;
      yield this.#createElement("open", name, key);
      if (!this.#accept(close)) {
        do yield* this.#readValue(name === "object" ? this.#readKey() : undefined); while (this.#accept(/,/y));
        if (!this.#accept(close)) throw this.#createError(`',' or the end of the ${name}`);
      }
      return yield this.#createElement("close", name);
    }
    for (const [name, pattern] of SCALARS) {
      const token = this.#accept(pattern);
      if (!token) continue;
      yield this.#createElement("open", name, key);
      if (name !== "null") {
        yield this.#createNode("CL_SXML_VALUE", 4, { VALUE: name === "str" ? parseString(token) : token });
      }
      return yield this.#createElement("close", name);
    }
    throw this.#createError("a value");
  }

  #readKey(): string {
    const token = this.#accept(STRING);
    if (!token || !this.#accept(/:/y)) throw this.#createError(token ? "':'" : "'\"'");
    return parseString(token);
  }

  /** Skips white space, then consumes and returns the match of `pattern`. */
  #accept(pattern: RegExp): string | undefined {
    let token: string | undefined;
    for (const each of [WHITESPACE, pattern]) {
      each.lastIndex = this.#offset;
      token = each.exec(this.text)?.[0];
      this.#offset += token?.length ?? 0;
    }
    return token;
  }

  #createNode(className: string, type: number, state: object): Value {
    const node = Object.assign(new this.classes[className](), state);
    node.if_sxml_node$type.set(type);
    return node;
  }

  #createElement(tag: "open" | "close", name: string, key?: string): Value {
    const element = this.#createNode(`CL_SXML_${tag.toUpperCase()}_ELEMENT`, tag === "open" ? 1 : 2, { KEY: key });
    element[`if_sxml_${tag}_element$qname`].get().name.set(name);
    return element;
  }

  #createError(expected: string): Value {
    const error = new this.classes.CX_SXML_PARSE_ERROR();
    error.TEXT = `Error while parsing an XML stream: ${expected} expected`;
    error.error_text.set(`${expected} expected`);
    error.xml_offset.set(Buffer.byteLength(this.text.slice(0, this.#offset)));
    return error;
  }
}

export const jsonReaderClasses: NativeClasses = {
  CL_SXML_STRING_READER: {
    create({ input }, { abap }) {
      const text = decodeBytes(input, "utf8");
      if (/^\s*</.test(text)) throw new Error("XML input of CL_SXML_STRING_READER");
      const nodes = new JsonReader(abap.Classes, text).readDocument();
      return createReference(Object.assign(new abap.Classes.CL_SXML_STRING_READER(), { NODES: nodes }));
    },
    if_sxml_reader$read_next_node: (_input, _, self) => createReference(self.NODES.next().value),
  },
  CL_SXML_OPEN_ELEMENT: {
    if_sxml_open_element$get_attributes(_, { abap }, self) {
      const attributes = types.TableFactory.construct(createReference(undefined));
      if (self.KEY === undefined) return attributes;
      const attribute = Object.assign(new abap.Classes.CL_SXML_ATTRIBUTE(), { VALUE: self.KEY });
      attribute.if_sxml_attribute$qname.get().name.set("name");
      return attributes.appendThis(createReference(attribute));
    },
  },
  CL_SXML_ATTRIBUTE: { if_sxml_attribute$get_value: (_input, _, self) => createString(self.VALUE) },
  CL_SXML_VALUE: { if_sxml_value_node$get_value: (_input, _, self) => createString(self.VALUE) },
};
