import { parseCdsSources } from "../../abap/cds-sources.ts";
import { parseTableFields } from "../../abap/table-fields.ts";
import { readApiRelease } from "../../adt/objects/api-release.ts";
import { parseIdentifier } from "../../adt/objects/identifiers.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { getPart, getPartAddress, type Part, type SapObject } from "../../adt/objects/object.ts";
import { findObjectsByName, runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { parseSourcePosition, tryParsePartUri } from "../../adt/objects/uri.ts";
import { readCdsDependencies } from "../../adt/search/cds-dependencies.ts";
import {
  type NamePosition,
  readDefinitionUri,
  readElementInfo,
  readTypeHierarchy,
} from "../../adt/search/navigation.ts";
import { type IndexedSource, SourceReader } from "../../adt/search/source-reader.ts";
import { findSymbolPosition } from "../../adt/search/symbol-position.ts";
import { isCustomerObject } from "../../adt/search/text-usages.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { assertUnused, count, objectUri, text } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { formatContract, formatDependencies, formatElementInfo, formatTypes, limitSignature } from "./symbol-format.ts";

/** One call. A service that fails or is absent is listed in `notAvailable`, and the others still answer. */
class SymbolDescriber {
  readonly notAvailable = new Set<string>();

  constructor(readonly reader: SourceReader) {}

  #tolerate<T>(promise: Promise<T>): Promise<T | undefined> {
    return promise.catch((error) => void this.notAvailable.add(tolerateFailure(error).message));
  }

  async #readRelease(object: SapObject) {
    const contracts = isCustomerObject(object) ? [] : await this.#tolerate(readApiRelease(this.reader.adt, object));
    return omitIfEmpty(contracts?.map(formatContract) ?? []);
  }

  /** Empty unless `source` declares a class or an interface `name`. */
  async #readHierarchy({ part, index }: IndexedSource, name: string) {
    const type = index.declarations.find((each) => each.name === name && ["class", "interface"].includes(each.kind));
    if (!type) return {};
    const position = { part, name, ...index.getPosition(type.nameOffset), source: index.text };
    const [superTypes, subTypes] = await Promise.all((["superTypes", "subTypes"] as const).map(async (direction) => {
      const types = await this.#tolerate(readTypeHierarchy(this.reader, position, direction));
      return types && formatTypes(types);
    }));
    return { superTypes, subTypes };
  }

  async #describeContent(object: SapObject) {
    const { type, name } = object;
    const source = type.parts.main && await this.#tolerate(this.reader.readSource(getPart(object)));
    if (!source) return {};
    const { text } = source.index;
    const signature = type.parts.main?.codec ? text : type.summary?.summarizeSource?.(text, name);
    return {
      signature: limitSignature(signature),
      ...source.part.kind.language === "abap" && await this.#readHierarchy(source, name),
      associations: type.sqlSource === "cdsEntity" ? omitIfEmpty(parseCdsSources(text).associated) : undefined,
    };
  }

  async describeObject(object: SapObject) {
    const { adt } = this.reader;
    const [metadata, content, tree, apiRelease] = await Promise.all([
      readMetadata(adt, object),
      this.#describeContent(object),
      object.type.sqlSource === "cdsEntity" ? this.#tolerate(readCdsDependencies(adt, object)) : undefined,
      this.#readRelease(object),
    ]);
    return {
      name: object.name,
      kind: object.type.label,
      objectUri: object.uri,
      package: metadata.package,
      documentation: metadata.description || undefined,
      apiRelease,
      ...content,
      dependencies: tree && formatDependencies(tree),
    };
  }

  /** In a definition that is not ABAP, a name is a field, another object, or declared where it first occurs. */
  async #describeDictionaryName({ part, name, line, source }: NamePosition) {
    const isField = parseTableFields(source).some((field) => field.name === name);
    const objects = isField ? [] : await findObjectsByName(this.reader.adt, name);
    const getPrecedence = ({ type }: SapObject) => type.summary?.precedence ?? Number.MAX_SAFE_INTEGER;
    const [object] = objects.sort((a, b) => getPrecedence(a) - getPrecedence(b));
    if (object) return this.describeObject(object);
    const signature = limitSignature(source.split("\n")[line - 1]?.trim());
    return { name, objectUri: getPartAddress(part), line, signature, apiRelease: await this.#readRelease(part.object) };
  }

  async #findDefinition(position: NamePosition): Promise<{ part?: Part; line?: number }> {
    const uri = await this.#tolerate(readDefinitionUri(this.reader, position));
    // After `name=`, the line counts from the start of a subobject.
    return uri
      ? { part: tryParsePartUri(uri), line: /[#;]name=/.test(uri) ? undefined : parseSourcePosition(uri).line }
      : {};
  }

  async describeSymbol(origin: Part, symbol: string, requestedLine?: number) {
    const { reader } = this;
    const position = await findSymbolPosition(reader, origin, symbol, requestedLine);
    if (origin.kind.language !== "abap") return this.#describeDictionaryName(position);
    const { name } = position;
    const [{ part, line }, info] = await Promise.all([
      position.isDeclaration ? position : this.#findDefinition(position),
      this.#tolerate(readElementInfo(reader, position)),
    ]);
    const source = part?.kind.language === "abap" ? await this.#tolerate(reader.readSource(part)) : undefined;
    const declarations = source?.index.declarations.filter((each) => each.name === name);
    const declaration = declarations?.find((each) => source?.index.getPosition(each.nameOffset).line === line);
    if (part?.object.name === name && !declaration?.owner) return this.describeObject(part.object);
    const [hierarchy, apiRelease] = await Promise.all([
      source && declaration && this.#readHierarchy(source, name),
      part && this.#readRelease(part.object),
    ]);
    const elementInfo = info && formatElementInfo(info);
    const statement = declaration && source?.index.text.slice(declaration.statement.start, declaration.statement.end);
    return {
      name: declaration?.owner ? `${declaration.owner}=>${name}` : info?.name ?? name,
      kind: declaration?.kind,
      resolvedAtLine: position.isDeclaration || requestedLine ? undefined : position.line,
      objectUri: part && getPartAddress(part),
      line,
      ...elementInfo,
      signature: limitSignature(statement ?? elementInfo?.signature ?? source?.index.getLine(line ?? 0).trim()),
      ...hierarchy,
      apiRelease,
    };
  }
}

export const describeSymbolTool = defineTool({
  name: "adt_describe_symbol",
  toolset: "workflow",
  effect: "read",
  description: "Definition, signature and documentation of a name in an object, or of the object. " +
    "Also super- and subtypes, CDS dependencies, and SAP's API release state and successor.",
  input: { objectUri, symbol: text.optional(), line: count.describe("Where the symbol occurs") },
  parameterAliases: { member: "symbol", method: "symbol" },
  run(args, { adt }) {
    const symbol = (args.symbol ?? parseIdentifier(args.objectUri).method)?.toUpperCase().replace(/\(\s*\)\s*$/, "")
      .trim();
    if (!symbol) assertUnused(args, ["line"], "without symbol");
    return runWithResolvedPart(adt, args.objectUri, async (part) => {
      const describer = new SymbolDescriber(new SourceReader(adt, "inactive"));
      const description = symbol && (symbol !== part.object.name || args.line)
        ? await describer.describeSymbol(part, symbol, args.line)
        : await describer.describeObject(part.object);
      return { ...description, notAvailable: omitIfEmpty([...describer.notAvailable]) };
    });
  },
});
