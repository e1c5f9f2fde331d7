// The stored form of a journal file: JSON lines, a header first. Every stored key is spelled out here, and only here.
// Format 2 adds a chained checksum to each line, and an end record to a finished file.
// Format 3 adds `attributes` entries, and the `properties` of a deleted object.
import { createHash } from "node:crypto";
import { z } from "zod";
import type { Entry, JournalHeader } from "./entries.ts";

const FORMAT = 3;
const FIRST_FORMAT_WITH_CHECKSUMS = 2;

export const END_RECORD = { kind: "end" };

/** `message` is the reason, without the name of the file. */
export class CorruptJournalError extends Error {}
export class UnsupportedFormatError extends Error {}

const stringMap = z.record(z.string(), z.string());

const storedHeader = z.object({
  time: z.string(),
  tool: z.string(),
  objects: z.array(z.string()),
  undoes: z.string().optional(),
  mainProgram: z.string().optional(),
  user: z.string().optional(),
  tablesLosingData: z.array(z.string()).optional(),
  host: z.string(),
  pid: z.number(),
  startedAt: z.number(),
  lockId: z.string().optional(),
});

const storedCreation = z.object({
  description: z.string(),
  package: z.string().optional(),
  text: z.string().optional(),
  attributes: stringMap.optional(),
  properties: stringMap.optional(),
});

const storedAttributes = z.object({
  description: z.string().optional(),
  package: z.string().optional(),
  processingType: z.string().optional(),
});

const [uri, revision] = [z.string(), z.string()];

const storedEntry = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("before"),
    uri,
    active: z.string().nullable(),
    draft: z.string().optional(),
    foreignAuthor: z.string().optional(),
    revision,
  }),
  z.object({ kind: z.literal("save"), uri, revision, text: z.string().optional() }),
  z.object({ kind: z.literal("stored"), uri, revision }),
  z.object({ kind: z.literal("create"), uri, description: z.string(), package: z.string().optional() }),
  z.object({ kind: z.literal("activate"), uris: z.array(uri) }),
  z.object({ kind: z.literal("delete"), uri, creation: storedCreation, attributes: stringMap.optional() }),
  z.object({
    kind: z.literal("attributes"),
    uri,
    before: storedAttributes,
    after: storedAttributes,
    request: z.string().optional(),
  }),
  z.object({ kind: z.literal("void"), of: z.enum(["save", "create", "delete", "attributes"]), uri }),
]);

type StoredHeader = z.infer<typeof storedHeader>;
type StoredEntry = z.infer<typeof storedEntry>;

export function encodeHeader(header: JournalHeader): StoredHeader & { format: number } {
  return {
    format: FORMAT,
    time: header.time,
    host: header.process.host,
    pid: header.process.pid,
    startedAt: header.process.startedAt,
    lockId: header.process.lockId,
    tool: header.tool,
    objects: header.objects,
    undoes: header.undoes,
    mainProgram: header.mainProgram,
    user: header.user,
    tablesLosingData: header.tablesLosingData,
  };
}

function decodeHeader(stored: StoredHeader): JournalHeader {
  return {
    time: stored.time,
    process: { host: stored.host, pid: stored.pid, startedAt: stored.startedAt, lockId: stored.lockId },
    tool: stored.tool,
    objects: stored.objects,
    undoes: stored.undoes,
    mainProgram: stored.mainProgram,
    user: stored.user,
    tablesLosingData: stored.tablesLosingData,
  };
}

export function encodeEntry(entry: Entry): StoredEntry {
  switch (entry.kind) {
    case "before":
      return {
        kind: "before",
        uri: entry.uri,
        active: entry.active,
        draft: entry.draft,
        foreignAuthor: entry.foreignAuthor,
        revision: entry.revision,
      };
    case "save":
      return { kind: "save", uri: entry.uri, revision: entry.revision, text: entry.text };
    case "stored":
      return { kind: "stored", uri: entry.uri, revision: entry.revision };
    case "create":
      return { kind: "create", uri: entry.uri, description: entry.description, package: entry.package };
    case "activate":
      return { kind: "activate", uris: entry.uris };
    case "delete": {
      const { description, package: packageName, text, attributes, properties } = entry.creation;
      const creation = { description, package: packageName, text, attributes, properties };
      return { kind: "delete", uri: entry.uri, creation, attributes: entry.attributes };
    }
    case "attributes":
      return { kind: "attributes", uri: entry.uri, before: entry.before, after: entry.after, request: entry.request };
    case "void":
      return { kind: "void", of: entry.of, uri: entry.uri };
  }
}

function decodeEntry(stored: StoredEntry): Entry {
  switch (stored.kind) {
    case "before":
      return {
        kind: "before",
        uri: stored.uri,
        active: stored.active,
        draft: stored.draft,
        foreignAuthor: stored.foreignAuthor,
        revision: stored.revision,
      };
    case "save":
      return { kind: "save", uri: stored.uri, revision: stored.revision, text: stored.text };
    case "stored":
      return { kind: "stored", uri: stored.uri, revision: stored.revision };
    case "create":
      return { kind: "create", uri: stored.uri, description: stored.description, package: stored.package };
    case "activate":
      return { kind: "activate", uris: stored.uris };
    case "delete": {
      const { description, package: packageName, text, attributes, properties } = stored.creation;
      return {
        kind: "delete",
        uri: stored.uri,
        creation: { description, package: packageName, text, attributes, ...properties && { properties } },
        attributes: stored.attributes,
      };
    }
    case "attributes":
      return {
        kind: "attributes",
        uri: stored.uri,
        before: stored.before,
        after: stored.after,
        request: stored.request,
      };
    case "void":
      return { kind: "void", of: stored.of, uri: stored.uri };
  }
}

/** It includes the previous line's checksum, so that a missing or moved line is detected too. */
function computeChecksum(recordJson: string, previousChecksum: string): string {
  return createHash("sha256").update(previousChecksum).update(recordJson).digest("hex").slice(0, 16);
}

/** `checksum` is that of the last line, from which the next lines continue. */
export function formatLines(records: object[], previousChecksum = ""): { text: string; checksum: string } {
  let checksum = previousChecksum;
  const lines = records.map((record) => {
    // A record can hold megabytes of source, so it is serialized once and the checksum is appended as its last field.
    const recordJson = JSON.stringify(record);
    checksum = computeChecksum(recordJson, checksum);
    return `${recordJson.slice(0, -1)},"checksum":"${checksum}"}\n`;
  });
  return { text: lines.join(""), checksum };
}

function parseRecord(line: string): Record<string, unknown> | undefined {
  try {
    return Object(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** Returns the checksum of the line. */
function verifyChecksum({ checksum, ...record }: Record<string, unknown>, previous: string, lineNumber: number) {
  if (checksum === computeChecksum(JSON.stringify(record), previous)) return checksum;
  throw new CorruptJournalError(`line ${lineNumber} does not match its checksum, or a line before it is missing`);
}

/** `content` need not extend beyond the first line. `checksum` is absent in format 1. */
export function parseHeader(content: string): { header: JournalHeader; checksum?: string } {
  if (content === "") throw new CorruptJournalError("the file is empty");
  const record = parseRecord(content.split("\n", 1)[0]!);
  const format = record?.format;
  if (typeof format === "number" && format > FORMAT) throw new UnsupportedFormatError(`format ${format}`);
  const stored = storedHeader.safeParse(record).data;
  if (!record || !stored || typeof format !== "number") throw new CorruptJournalError("line 1 is not a valid header");
  const checksum = format < FIRST_FORMAT_WITH_CHECKSUMS ? undefined : verifyChecksum(record, "", 1);
  return { header: decodeHeader(stored), checksum };
}

export interface JournalContent {
  header: JournalHeader;
  entries: Entry[];
  hasChecksums: boolean;
  /** Why the file may lack its last entries, as it does after a process was killed. */
  truncation?: string;
}

export function parseJournal(content: string): JournalContent {
  const { header, checksum: headerChecksum } = parseHeader(content);
  const journal = { header, entries: [] as Entry[], hasChecksums: headerChecksum !== undefined };
  const lines = content.split("\n");
  let checksum = headerChecksum;
  for (let index = 1; index < lines.length; index++) {
    const lineNumber = index + 1;
    const record = parseRecord(lines[index]!);
    if (!record) {
      if (lineNumber < lines.length) throw new CorruptJournalError(`line ${lineNumber} is not valid JSON`);
      if (lines[index]) return { ...journal, truncation: `the file ends in the middle of line ${lineNumber}` };
      break;
    }
    if (checksum !== undefined) {
      checksum = verifyChecksum(record, checksum, lineNumber);
      if (record.kind === END_RECORD.kind) return journal;
    }
    const stored = storedEntry.safeParse(record).data;
    if (!stored) throw new CorruptJournalError(`line ${lineNumber} is not a valid entry`);
    journal.entries.push(decodeEntry(stored));
  }
  return { ...journal, truncation: journal.hasChecksums ? "the file ends before its end record" : undefined };
}
