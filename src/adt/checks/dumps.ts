// Short dumps: the header and the chapters of one.
import { normalizeLineEndings } from "../../abap/text.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { convertHtmlToText } from "../../base/html.ts";
import type { XmlElement } from "../../base/xml.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import type { AdtClient } from "../client.ts";
import { type DumpHead, searchDumps } from "./dump-feed.ts";

export interface Dump extends DumpHead {
  exception?: string;
  /** The URI of the statement that failed. */
  termination?: string;
  /** By SAP's code, such as `kap0`. Without title and frame; absent if the title is not at the listed line. */
  chapters: Map<string, string[]>;
  /** The feed's summary as plain text, only on a release that serves no chapters. It can contain business data. */
  summary?: string;
}

const encodeSpaces = (id: string) => id.trim().replaceAll(" ", "%20");

/** An id is already percent-encoded, but a model may have decoded its spaces. */
function parseDumpKey(id: string): string {
  const key = encodeSpaces(id);
  if (/^\w(?:[\w.$@-]|%[0-9a-f]{2}){0,400}$/i.test(key) && !/%2[ef]|%5c/i.test(key)) return key;
  throw new Failure("input", `${JSON.stringify(id.slice(0, 120))} is not the id of a dump`, {
    next: workflowMessages.listDumps,
  });
}

/**
 * A chapter ends with its frame or at the start line of the next, whichever is first: `chapterElements` can have gaps.
 * The title is in the dump's language, and only validates the line number.
 */
function parseChapters(lines: string[], chapterElements: XmlElement[]): Dump["chapters"] {
  const startIndexes = chapterElements.map((chapter) => Number(chapter.getAttribute("line")) - 1);
  return new Map(chapterElements.flatMap((chapter, index) => {
    const startIndex = startIndexes[index]!;
    const title = chapter.getAttribute("title").trim();
    const titleIndex = [startIndex, startIndex + 1, startIndex - 1].find((each) =>
      title && lines[each]?.includes(title)
    );
    if (titleIndex === undefined) return [];
    const body = lines.slice(
      titleIndex + 1,
      Math.min(lines.length, ...startIndexes.filter((each) => each > startIndex)),
    );
    const emptyLineIndex = body.findIndex((line) => line.trim() === "");
    const framedLines = body.slice(0, emptyLineIndex < 0 ? undefined : emptyLineIndex).filter((line) =>
      !/^-+\s*$/.test(line)
    );
    const textLines = framedLines.map((line) => line.trimEnd().replace(/^\||\|$/g, "").trimEnd());
    return [[chapter.getAttribute("name"), textLines.filter(Boolean)] as const];
  }));
}

async function readDetails(adt: AdtClient, key: string): Promise<Dump> {
  const path = `runtime/dump/${key}`;
  const operation = "read the short dump";
  const [root, { body }] = await Promise.all([
    adt.requestXml({ operation, path, accept: "application/vnd.sap.adt.runtime.dump.v1+xml" }, "dump"),
    adt.send({ operation, path: `${path}/formatted`, accept: "text/plain" }),
  ]);
  const termination = root.findAll("link").find((link) => link.getAttribute("relation").endsWith("/termination"));
  return {
    id: key,
    time: root.getAttribute("datetime"),
    user: root.getAttribute("author"),
    error: root.getAttribute("error"),
    exception: root.getAttribute("exception") || undefined,
    program: root.getAttribute("terminatedProgram"),
    termination: termination?.getAttribute("uri").replace(/^adt:\/\/[^/]*/, ""),
    chapters: parseChapters(normalizeLineEndings(body).split("\n"), root.findAll("chapter")),
  };
}

/** 7.50 lists dumps but responds with 404 to a request for the details, so the feed's entry is the fallback. */
export async function readDump(adt: AdtClient, id: string): Promise<Dump> {
  const key = parseDumpKey(id);
  try {
    return await readDetails(adt, key);
  } catch (error) {
    if (!isFailure(error, "notFound")) throw error;
    const predicate = (entry: DumpHead) => encodeSpaces(entry.id) === key;
    const { matches: [entry] } = await searchDumps(adt, { predicate, maxMatches: 1 });
    if (!entry) throw copyWithDetails(error, {}, { next: workflowMessages.listDumps });
    const { summaryHtml, ...head } = entry;
    return { ...head, chapters: new Map(), summary: convertHtmlToText(summaryHtml) };
  }
}
