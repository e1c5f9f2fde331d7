// Builds docs/object-types.md from the type table.
import { findTypesByName, objectTypes } from "../src/adt/objects/object-types.ts";
import type { EvidenceLevel, ObjectType } from "../src/adt/objects/type-definition.ts";

const EVIDENCE_LABELS: Record<EvidenceLevel, string> = {
  recorded: "recorded",
  severalClients: "several clients",
  oneClient: "one client",
  unverified: "unverified",
};

const INTRODUCTION = `# Object types

Generated from the type table by \`deno task docs\`. [Type rules and definitions](type-rules.md) describes the JSON formats and the rules of each type.

A type with the operation "all" can be read, created (\`adt_create_object\`), changed (\`adt_write_source\`, \`adt_edit_source\`), activated and deleted, and each change can be undone. A call that needs a service that the system lacks fails as \`unsupported\`. \`adt_get_object_structure\` still gives the name, description and package, also for types outside this table. Before 7.51, saving needs the \`abapfs_extensions\` enhancement.

"From" is the oldest release on which the service is known to exist; the server decides by the system's discovery document. The evidence columns name the best source for the protocol. All types are tested against the [simulator](simulator.md), which is built from the same sources.

- **recorded**: a captured response of a real system
- **several clients**: independent ADT clients send the same requests
- **one client**: one ADT client sends these requests
- **unverified**: inferred from similar types`;

/** An alias that selects only `type`, if it has one. */
const getDistinctName = (type: ObjectType) =>
  type.aliases.find((alias) => findTypesByName(alias).length === 1) ?? type.aliases[0] ?? type.id;

function describeContent({ parts: { main }, definitions, alwaysActive }: ObjectType): string {
  if (!main) return definitions?.main ? "definition" : "metadata";
  return (main.codec ? "JSON" : "source") + (alwaysActive ? ", active when saved" : "");
}

function describeOperations({ creation, definitions, evidence }: ObjectType): string {
  if (creation) return "all";
  if (definitions?.main) return `read; change in ${definitions.main.editor}`;
  return evidence?.write ? "all except create" : "read";
}

function formatCells(type: ObjectType): string[] {
  if (!type.evidence) throw new Error(`The row of type ${type.id} has no evidence field`);
  const { firstRelease = "", read, write, note = "" } = type.evidence;
  const evidence = [EVIDENCE_LABELS[read], write ? EVIDENCE_LABELS[write] : ""];
  const name = `\`${getDistinctName(type)}\``;
  return [name, type.label, describeContent(type), describeOperations(type), firstRelease, ...evidence, note];
}

/** Pads the columns as `deno fmt` does. */
function formatTable(header: string[], rows: string[][]): string {
  const widths = header.map((title, index) => Math.max(title.length, ...rows.map((row) => row[index]!.length)));
  return [header, widths.map((width) => "-".repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, index) => cell.padEnd(widths[index]!)).join(" | ")} |`).join("\n");
}

export function buildObjectTypesPage(): string {
  const header = ["Type", "Object", "Content", "Operations", "From", "Read evidence", "Write evidence", "Note"];
  return `${INTRODUCTION}\n\n${formatTable(header, objectTypes.map(formatCells))}\n`;
}
