import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Position } from "../abap/statements.ts";
import type { Release } from "../releases.ts";
import type { LintFile } from "./lint-files.ts";

export interface LintIssue {
  file: string;
  rule: string;
  isError: boolean;
  message: string;
  start: Position;
  end: Position;
}

export const languageVersions = { "740": "v740sp08", "750": "v750", "758": "v758", btp: "v816" };

/** Shared by the simulators of a process. Avoids a second lint run when a checked source is activated. */
const resultCache = new LRUCache<string, LintIssue[]>({ max: 500 });

export interface LintOptions {
  release: Release;
  /** Named and configured as in abaplint.json. */
  rules: object;
  files: LintFile[];
  dependencies?: LintFile[];
  /** Customer names to accept without a definition, like SAP standard names. */
  acceptedNames?: string[];
}

export async function runLint(
  { release, rules, files, dependencies = [], acceptedNames = [] }: LintOptions,
): Promise<LintIssue[]> {
  const exclusions = acceptedNames.map((name) => `(?!${name.replace(/\W/g, ".")}$)`).join("");
  const errorNamespace = `^${exclusions}(Z|Y|LCL_|LIF_|LCX_|LTC|TY_)`;
  const syntax = { version: languageVersions[release.name], errorNamespace };
  const config = JSON.stringify({ global: { files: "/**/*.*" }, syntax, rules });
  const hash = createHash("sha1").update(config);
  for (const { name, text } of [...files, ...dependencies]) hash.update(`\0${name}\0${text}`);
  const key = hash.digest("hex");
  const cachedIssues = resultCache.get(key);
  if (cachedIssues) return cachedIssues;

  const { Config, MemoryFile, Registry, Severity } = await import("@abaplint/core");
  const toMemoryFiles = (list: LintFile[]) => list.map(({ name, text }) => new MemoryFile(name, text));
  const registry = new Registry(new Config(config)).addFiles(toMemoryFiles(files)).addDependencies(
    toMemoryFiles(dependencies),
  );
  const issues = registry.findIssues().map((issue) => ({
    file: issue.getFilename(),
    rule: issue.getKey(),
    isError: issue.getSeverity() === Severity.Error,
    message: issue.getMessage(),
    start: { line: issue.getStart().getRow(), column: issue.getStart().getCol() - 1 },
    end: { line: issue.getEnd().getRow(), column: issue.getEnd().getCol() - 1 },
  }));
  resultCache.set(key, issues);
  return issues;
}
