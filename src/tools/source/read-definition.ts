// A read-only definition, such as a transaction or a program's screens, as a page of text.
import { normalizeSource } from "../../abap/text.ts";
import type { AdtClient } from "../../adt/client.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { getPartAddress, getPartLabel, type Part } from "../../adt/objects/object.ts";
import type { DefinitionKind } from "../../adt/objects/type-definition.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { assertUnused } from "../parameters.ts";
import { TextResult } from "../tool.ts";
import { buildSourcePage, type SourceRange } from "./source-page.ts";

/** JSON with one line for each field and each list item, so that a long definition can be paged. */
function formatDefinition(definition: object): string {
  const formatValue = (value: unknown) =>
    Array.isArray(value) && value.length
      ? `[\n${value.map((item) => `  ${JSON.stringify(item)}`).join(",\n")}\n]`
      : JSON.stringify(value);
  const fields = Object.entries(definition).filter(([, value]) => value !== undefined);
  return `{\n${fields.map(([key, value]) => `"${key}": ${formatValue(value)}`).join(",\n")}\n}`;
}

export async function readDefinitionPage(
  adt: AdtClient,
  part: Part,
  { editor, read }: DefinitionKind,
  range: SourceRange,
  maxChars: number,
): Promise<TextResult> {
  assertUnused(range, ["method"], `with ${getPartLabel(part)}, which is not ABAP source`);
  // The component lists of a missing program are empty, so its metadata is read too.
  const [, definition] = await awaitAllResults<object | string | undefined>([
    part.name === "main" ? Promise.resolve(undefined) : readMetadata(adt, part.object),
    read(adt, part.object),
  ]);
  const text = typeof definition === "string" ? normalizeSource(definition) : formatDefinition(definition!);
  const page = buildSourcePage(text, range, maxChars);
  return new TextResult({ objectUri: getPartAddress(part), readOnly: true, editor, ...page.header }, page.text);
}
