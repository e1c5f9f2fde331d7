import { readDump } from "../../adt/checks/dumps.ts";
import { createLocationResolver } from "../../adt/source/source-location.ts";
import { assertUnused, text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";
import { describeRuntimeError } from "./dump-causes.ts";
import { dumpListInput, readDumpList } from "./dump-list.ts";

/** By SAP's chapter codes, because titles are translated. A chapter that is not listed here is never shown. */
const STACK_CHAPTERS = { position: "kap7", stack: "kap11" };
const SOURCE_CHAPTERS = { source: "kap8" };
/** These can contain business data: SAP inserts values and the program's own messages into the prose. */
const PROSE_CHAPTERS = { cause: "kap0", whatHappened: "kap1", analysis: "kap3" };
const VARIABLE_CHAPTERS = { systemFields: "kap9", variables: "kap10" };

const MAX_CHAPTER_CHARS = 12_000;

const collapseSpaces = (line: string) => line.trim().replace(/ {2,}/g, " ");

async function readDumpDetails({ adt, settings: { allowData } }: Env, requestedId: string) {
  const dump = await readDump(adt, requestedId);
  const { chapters, termination, summary } = dump;
  function sanitizeText(raw: string): string {
    const redacted = adt.logon.redact(raw);
    if (redacted.length <= MAX_CHAPTER_CHARS) return redacted;
    return `${redacted.slice(0, MAX_CHAPTER_CHARS)}\n[truncated; ST22 has the rest]`;
  }
  const formatChapters = (codes: Record<string, string>, joinLines: (lines: string[]) => string) =>
    Object.fromEntries(
      Object.entries(codes).filter(([, code]) => chapters.has(code))
        .map(([field, code]) => [field, sanitizeText(joinLines(chapters.get(code)!))]),
    );
  const fields = {
    cause: describeRuntimeError(dump.error),
    ...allowData && formatChapters(PROSE_CHAPTERS, (lines) => collapseSpaces(lines.join(" "))),
    ...formatChapters(STACK_CHAPTERS, (lines) => lines.map(collapseSpaces).join("\n")),
    ...formatChapters({ ...SOURCE_CHAPTERS, ...allowData && VARIABLE_CHAPTERS }, (lines) => lines.join("\n")),
  };
  const missingFields = Object.keys(STACK_CHAPTERS).filter((field) => !(field in fields));
  const reason = summary === undefined ? "unexpected layout" : "this SAP release serves no dump details over ADT";
  const location = termination ? await createLocationResolver(adt)(termination) : undefined;
  return {
    time: dump.time,
    user: dump.user,
    error: dump.error,
    program: dump.program,
    exception: dump.exception,
    objectUri: location?.objectUri,
    line: location?.line,
    ...fields,
    summary: allowData && summary ? sanitizeText(summary) : undefined,
    notFound: missingFields.length ? `${missingFields.join(", ")}: ${reason}; ST22 has the whole dump` : undefined,
    withheld: allowData
      ? undefined
      : "Variable contents, and SAP's short text and analysis, which can quote them, because ABAP_MCP_ALLOW_DATA is off",
  };
}

export const dumpsTool = defineTool({
  name: "adt_get_dumps",
  toolset: "workflow",
  effect: "read",
  description: "Recent short dumps (ST22); with id, one dump's cause, position and stack.",
  input: { id: text.optional(), ...dumpListInput },
  run({ id, ...args }, env) {
    if (!id) return readDumpList(env, args);
    assertUnused(args, ["user", "program", "from", "to"], "with id, which selects one dump");
    return readDumpDetails(env, id);
  },
});
