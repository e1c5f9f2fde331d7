// Compiles ABAP files to scripts that define one class include, program or Dictionary type each.
import { createHash } from "node:crypto";
import { ABAPObject, Config, type IObject, MemoryFile, Registry, SyntaxLogic, Tokens } from "@abaplint/core";
import { LRUCache } from "lru-cache";
import { addLibraryFiles, findLibraryFile } from "../library/files.ts";
import type { ProgramFile } from "../protocol.ts";
import { Instrumenter, type Site } from "./instrumenter.ts";
import { maskCode, maskLiteral, maskTemplate, maskText, maskXml, unmaskJavaScript, unmaskText } from "./masking.ts";
import { createScript, type Script } from "./sandbox.ts";
import { setTokenText, transpileObject } from "./transpiler-hooks.ts";

export interface CompiledProgram {
  /** By the registry and the name that the script defines, such as `Classes:ZCL_X`. */
  scripts: Map<string, Script>;
  sites: Site[];
}

const CONFIG = JSON.stringify({
  global: { files: "/**/*.*" },
  // No name matches, so that an unknown type is an error only when it is used.
  syntax: { version: "v758", errorNamespace: "^$" },
  rules: {},
});
const TEMPLATE_TOKENS = [
  Tokens.StringTemplate,
  Tokens.StringTemplateBegin,
  Tokens.StringTemplateMiddle,
  Tokens.StringTemplateEnd,
];
const SQL_STATEMENT = /^(Select|SelectLoop|OpenCursor|With|WithLoop|\w+Database)$/;
const REGISTRATION = /^\s*abap\.(Classes|Forms|DDIC|TypePools)\[['"]([^'"]+)['"]\] = /gm;

/** Applied while literals are masked, so that they match generated code only. */
const REWRITES: [RegExp, string][] = [
  [/const name = (.*);\s*try \{ return eval\(name\); \} catch \{\}.*\n.*/g, "return HOOKS.readVariable($1);"],
  [/\beval\(name\)/g, "HOOKS.readVariable(name)"],
  [/try \{ return (\w+); \} catch \{\}\s*try \{ return this\.\1; \}/g, 'try { return HOOKS.readVariable("$1"); }'],
  [/\(\(\) => \{ throw new Error\(("Void type: [^"]*")\) \}\)\(\)/g, "HOOKS.createUnknownValue($1)"],
  // An empty DO or WHILE loop has no statement hook.
  [/abap\.builtin\.sy\.get\(\)\.index\.set\(/g, "HOOKS.getLoopIndex().set("],
  // Class constructors run at the first use of their class, not when it is loaded.
  [/^\s*await [^\s;]+\.class_constructor\(\);$/gm, ""],
];

const programCache = new LRUCache<string, CompiledProgram>({ max: 20 });
const libraryCache = new Map<string, CompiledProgram>();

/** Runs after macro expansion, which can assemble a literal from several tokens. */
function maskTokens(object: ABAPObject): void {
  const maskedTokens = new Set<unknown>();
  for (const statement of object.getABAPFiles().flatMap((file) => file.getStatements())) {
    const isSql = SQL_STATEMENT.test(statement.get().constructor.name);
    for (const token of statement.getTokens()) {
      if (maskedTokens.has(token)) continue;
      maskedTokens.add(token);
      const text = token.getStr();
      if (TEMPLATE_TOKENS.some((type) => token instanceof type)) setTokenText(token, maskTemplate(text));
      else setTokenText(token, /^(['`])[^]*\1$/.test(text) ? maskLiteral(text, isSql) : maskCode(text));
    }
  }
}

function parseFiles(files: ProgramFile[]): Registry {
  const registry = new Registry(new Config(CONFIG));
  registry.addFiles(files.map(({ name, text }) => new MemoryFile(name, name.endsWith(".xml") ? maskXml(text) : text)));
  const objects = [...registry.getObjects()].filter((object) => object instanceof ABAPObject);
  for (const object of objects) object.parse(registry.getConfig().getRelease(), [], registry);
  for (const object of objects) {
    maskTokens(object);
    const symbols = files.find(({ name, textSymbols }) => textSymbols && object.getABAPFileByName(name))?.textSymbols;
    const entries = Object.entries(symbols ?? {}).map(([key, text]) => [key, { entry: maskText(text) }]);
    object.getTextSymbols = () => Object.fromEntries(entries);
  }
  registry.parse();
  return registry;
}

/** Declares the superclasses that the script names but does not define. */
function renderImports(code: string, object: IObject): string {
  const superclasses = new Set(
    [...code.matchAll(/^\s*class [\w$]+ extends ([a-z_$][\w$]*)/gm)].map(([, name]) => name!),
  );
  return [...superclasses].filter((name) => !code.includes(`class ${name} `)).map((name) => {
    const className = name.toUpperCase().replaceAll("$", "/");
    const [local, global] = [`${object.getType()}-${object.getName()}-${className}`, className];
    return `const ${name} = abap.Classes[${JSON.stringify(local)}] ?? abap.Classes["${global}"];\n`;
  }).join("");
}

function compileFiles(files: ProgramFile[]): CompiledProgram {
  const filesByName = new Map(files.map((file) => [file.name, file]));
  const registry = parseFiles(addLibraryFiles(files));
  const instrumenter = new Instrumenter(filesByName);
  const scripts = new Map<string, Script>();
  for (const object of registry.getObjects()) {
    if (!object.getFiles().some((file) => filesByName.has(file.getFilename()))) continue;
    try {
      instrumenter.startObject(object instanceof ABAPObject ? new SyntaxLogic(registry, object).run().issues : []);
      for (const output of transpileObject(object, registry, instrumenter)) {
        const code = REWRITES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), output);
        const script = createScript(unmaskJavaScript(renderImports(code, object) + code), object.getName());
        for (const [, kind, name] of code.matchAll(REGISTRATION)) scripts.set(`${kind}:${name}`, script);
      }
    } catch (error) {
      const text = `${object.getName()} cannot be compiled (${unmaskText(String((error as Error).message ?? error))})`;
      scripts.set(`Errors:${object.getName()}`, () => {
        throw new Error(text);
      });
    }
  }
  return { scripts, sites: instrumenter.sites };
}

export function compileProgram(files: ProgramFile[]): CompiledProgram {
  const key = createHash("sha1").update(JSON.stringify(files)).digest("hex");
  const program = programCache.get(key) ?? compileFiles(files);
  programCache.set(key, program);
  return program;
}

/** Compiles an object of the standard library on its first use. */
export function findLibraryScript(kind: string, name: string): Script | undefined {
  const file = findLibraryFile(name);
  if (!file) return undefined;
  const program = libraryCache.get(name) ?? compileFiles([file]);
  libraryCache.set(name, program);
  return program.scripts.get(`${kind}:${name}`) ?? program.scripts.get(`Errors:${name}`);
}
