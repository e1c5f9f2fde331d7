// A lint plugin that enforces the layer order of imports. See docs/architecture.md.
import { dirname, relative, resolve, sep } from "node:path";

/** A directory may import from later rows only, not from its own row. */
const layers = [
  ["main.ts"],
  ["cli"],
  ["mcp", "doctor", "selftest", "hosts"],
  ["app"],
  ["tools"],
  ["system", "files"],
  ["change", "icf"],
  ["adt"],
  ["sap"],
  ["abap", "settings"],
  ["base"],
  ["messages"],
];

/** Packages that only these directories or files, below src/, may import. */
const restrictedPackages: [RegExp, string[]][] = [
  [/^@modelcontextprotocol\/sdk/, ["mcp"]],
  [/^abap-adt-api/, ["adt/session/library.ts"]],
  [/^htmlparser2/, ["base"]],
  [/^fast-xml-parser/, ["sim"]],
];

const getTopDirectory = (file: string) => relative("src", file).split(sep)[0]!;
const getLayerIndex = (directory: string) => layers.findIndex((layer) => layer.includes(directory));

function findViolation(file: string, specifier: string): string | undefined {
  const from = getTopDirectory(file);
  if (from === ".." || from === "build") return undefined;
  if (!specifier.startsWith(".")) {
    if (from === "abap" && /^node:(?!crypto|vm)/.test(specifier)) return "abap/ does no I/O";
    const allowedImporters = restrictedPackages.find(([pattern]) => pattern.test(specifier))?.[1];
    const path = relative("src", file).replaceAll(sep, "/");
    if (!allowedImporters || allowedImporters.includes(from) || allowedImporters.includes(path)) return undefined;
    return `only ${allowedImporters.join(" and ")} may import ${specifier}`;
  }
  const to = getTopDirectory(resolve(dirname(file), specifier));
  if (to === from || specifier.endsWith("deno.json")) return undefined;
  // The simulator shares no code with the client, so that tests cannot pass because both have the same bug.
  const allowed = to === "sim" ? from === "cli" : getLayerIndex(from) >= 0 && getLayerIndex(from) < getLayerIndex(to);
  return allowed ? undefined : `${from} may not import ${to}`;
}

export default {
  name: "layers",
  rules: {
    "one-way": {
      create(context) {
        function checkImport(node: Deno.lint.Node, source: Deno.lint.Node | null): void {
          const message = source?.type === "Literal" && findViolation(context.filename, String(source.value));
          if (message) context.report({ node, message });
        }
        return {
          ImportDeclaration: (node) => checkImport(node, node.source),
          ImportExpression: (node) => checkImport(node, node.source),
          ExportNamedDeclaration: (node) => checkImport(node, node.source),
          ExportAllDeclaration: (node) => checkImport(node, node.source),
        };
      },
    },
  },
} satisfies Deno.lint.Plugin;
