// Writes docs/tools.md, docs/object-types.md and the tool list. With --check, it fails if one is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createListingJson, LISTING_FILE, loadDefaultSettings } from "../src/build/listing.ts";
import { featureSettings } from "../src/settings/features.ts";
import { toolsets } from "../src/settings/settings.ts";
import { getCatalog } from "../src/tools/catalog.ts";
import { getInputSchema, type Schema } from "../src/tools/schema.ts";
import type { Tool } from "../src/tools/tool.ts";
import { buildObjectTypesPage } from "./object-type-docs.ts";

const OBJECT_TYPES_PAGE = new URL("../docs/object-types.md", import.meta.url);
const TOOLS_PAGE = new URL("../docs/tools.md", import.meta.url);

const introduction = `# Tools

Generated from the catalog by \`deno task docs\`. [Using the tools](using.md) explains addresses, results, errors and questions.
Required parameters are in bold.`;

function formatType({ type = "", enum: values, items }: Schema): string {
  return values?.map((value) => `\`${value}\``).join(" or ") ?? (items ? `list of ${formatType(items)}` : type);
}

function formatParameters({ properties = {}, required = [] }: Schema, indent = ""): string[] {
  return Object.entries(properties).flatMap(([name, field]) => {
    const label = required.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
    const line = `${indent}- ${label} (${formatType(field)})${
      field.description ? `: ${escapeMarkdown(field.description)}` : ""
    }`;
    return [line, ...formatParameters(field.items ?? field, `${indent}  `)];
  });
}

const escapeMarkdown = (text: string) => text.replace(/[*<]/g, "\\$&");

function formatToolSection(tool: Tool): string[] {
  const effect = tool.effect === "read" ? "Reads." : "Writes.";
  const conditions = [
    ...tool.requiredFeature ? [`Listed only with \`${featureSettings[tool.requiredFeature]}\`.`] : [],
    ...Object.entries(tool.parameterFeatures ?? {}).map(([name, feature]) =>
      `\`${name}\` is listed only with \`${featureSettings[feature]}\`.`
    ),
  ];
  return [
    `### ${tool.name}`,
    `${effect} ${escapeMarkdown(tool.description)}`,
    conditions.join(" "),
    formatParameters(getInputSchema(tool)).join("\n"),
  ].filter(
    Boolean,
  );
}

const tools = getCatalog(loadDefaultSettings());
const blocks = toolsets.flatMap((
  name,
) => [`## Toolset \`${name}\``, ...tools.filter(({ toolset }) => toolset === name).flatMap(formatToolSection)]);
const page = `${[introduction, ...blocks].join("\n\n")}\n`;

for (
  const [file, content] of [[TOOLS_PAGE, page], [OBJECT_TYPES_PAGE, buildObjectTypesPage()], [
    LISTING_FILE,
    createListingJson(),
  ]] as const
) {
  if (!process.argv.includes("--check")) writeFileSync(file, content);
  else if (readFileSync(file, "utf8") !== content) {
    console.error(`${file.pathname} is out of date. Run: deno task docs`);
    process.exitCode = 1;
  }
}
