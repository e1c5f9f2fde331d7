// Collects the licences of the packages that are bundled in the executable.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface PackageInfo {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

const readTextFile = (...path: string[]) => readFileSync(join(...path), "utf8");
const readPackageInfo = (directory: string): PackageInfo => JSON.parse(readTextFile(directory, "package.json"));
const formatSection = (title: string, text: string) => `${"=".repeat(80)}\n${title}\n\n${text.trim()}\n`;

/** `sources` are the files that the bundler put into the executable. */
export function formatThirdPartyLicenses(sources: string[]): string {
  const directories = sources.flatMap((path) =>
    /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/")) ?? []
  );
  return [
    "The abap-adt-mcp executable contains the Bun runtime and the packages below.\n",
    formatBunLicense(),
    ...[...new Set(directories)].map(formatPackageLicense).sort(),
  ].join("\n");
}

/** Bun's runtime packages carry no licence text; its bun-types package does. */
function formatBunLicense(): string {
  const { version } = readPackageInfo("node_modules/bun");
  const origin = `As published in bun-types ${readPackageInfo("node_modules/bun-types").version}. ` +
    "The current text is at https://github.com/oven-sh/bun/blob/main/LICENSE.md.";
  const text = readTextFile("node_modules/bun-types/docs/project/license.mdx").replace(/^---.*?---/s, "").replace(
    / {2,}/g,
    " ",
  );
  return formatSection(`Bun ${version}`, origin + text);
}

function formatPackageLicense(directory: string): string {
  const { name, version, license, author } = readPackageInfo(directory);
  const texts = readdirSync(directory, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(?:licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => readTextFile(directory, file.name));
  if (texts.length === 0 && !license) throw new Error(`Cannot release: ${name} ${version} states no licence`);
  const authorName = typeof author === "object" ? author.name : author;
  const fallbackText = `The package has no licence file. It states the licence ${license}${
    authorName ? `, author ${authorName}` : ""
  }.`;
  return formatSection(`${name} ${version}${license ? ` (${license})` : ""}`, texts.join("\n") || fallbackText);
}
