// The `evaluate` step of SAP's rename refactoring, which lists the ranges of a name and changes nothing.
// The `execute` step is never sent: it would write without our guards, journal and rollback.
import type { NameRange } from "../../abap/rename.ts";
import { uniqueBy } from "../../base/collections.ts";
import type { XmlElement } from "../../base/xml.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";
import type { Part } from "../objects/object.ts";
import { parseMethodName, tryParsePartUri } from "../objects/uri.ts";

export interface AffectedSource {
  part: Part;
  ranges: NameRange[];
}

const PATH = "refactorings";

function parseAffectedObject(element: XmlElement, operation: string): { part: Part; range: NameRange }[] {
  const [uri, type, name] = [element.getAttribute("uri"), element.getAttribute("type"), element.getAttribute("name")];
  const part = tryParsePartUri(uri, { type, name });
  return element.findAll("textReplaceDelta").map((delta) => {
    const fragment = delta.getChildText("rangeFragment").trim();
    const [line, column, endLine, endColumn] =
      /[#;]start=(\d+),(\d+);end=(\d+),(\d+)/.exec(fragment)?.slice(1).map(Number) ?? [];
    if (!part || !line || line !== endLine) {
      throw createUnreadableError(operation, `a range that cannot be resolved: ${uri} ${fragment}`);
    }
    // For a local class, the name is the class name, padded with spaces, followed by the method name.
    const method = (parseMethodName(fragment) ?? parseMethodName(uri))?.trim().replace(/\s+/, "=>");
    return { part, range: { line, column: column!, endColumn: endColumn!, method } };
  });
}

/** `positionUri` is the range of `name` in a stored source. SAP may list a source once for each of its methods. */
export async function readRenameRanges(adt: AdtClient, positionUri: string, name: string): Promise<AffectedSource[]> {
  const operation = `evaluate the rename of ${name}`;
  const root = await adt.requestXml({
    ...IDEMPOTENT_POST,
    operation,
    path: PATH,
    query: { step: "evaluate", rel: "http://www.sap.com/adt/relations/refactoring/rename", uri: positionUri },
    contentType: "application/*",
    accept: "application/*",
  }, "renameRefactoring").catch(createMissingServiceHandler(adt, PATH, "rename refactoring"));
  const resolvedName = root.getChildText("oldName").trim();
  if (resolvedName.split("~").at(-1)!.toUpperCase() !== name.toUpperCase()) {
    throw createUnreadableError(operation, `about the name ${JSON.stringify(resolvedName)}`);
  }
  const entries = root.findAll("affectedObject").flatMap((element) => parseAffectedObject(element, operation));
  if (entries.length === 0) throw createUnreadableError(operation, "without a range");
  return [...Map.groupBy(entries, ({ part }) => part.uri).values()].map((group) => ({
    part: group[0]!.part,
    ranges: uniqueBy(group.map(({ range }) => range), (range) => JSON.stringify(range)),
  }));
}
