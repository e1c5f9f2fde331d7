// The active content of one object on one system.
import { hasNoCode } from "../../abap/text.ts";
import { type Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceError, hasService } from "../discovery.ts";
import { listMembers } from "../objects/members.ts";
import { getTypeName } from "../objects/object-types.ts";
import { getParts, type Part, type SapObject } from "../objects/object.ts";
import { findObjectsByName } from "../objects/resolve.ts";
import { canHaveAppends, listAppends } from "../search/appends.ts";
import { type Content, MISSING_CONTENT, readContent } from "../source/content.ts";
import { isTextPart } from "../source/text-pool.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { type Aspect, type PluginLookup, readAspects } from "./aspects.ts";

export interface PartSnapshot {
  part: Part;
  /** A part that does not exist, or was never activated, has empty content. */
  content: Content | Failure;
}

export interface ObjectSnapshot {
  parts: PartSnapshot[];
  aspects: Aspect[];
  /** The members of a function group, or the appends of a table. */
  members: SapObject[] | Failure;
}

/** `missing` also stands for an object that was never activated. */
export type SnapshotResult = ObjectSnapshot | "missing" | Failure;

async function readActiveContent(adt: AdtClient, part: Part): Promise<Content> {
  const content = await readContent(adt, part, "active");
  // Without the service, every text pool reads as empty.
  if (!content.exists && isTextPart(part) && !await hasService(adt, "textelements")) {
    throw createMissingServiceError("text elements");
  }
  return content;
}

const lacksActiveVersion = (content: Content | Failure) =>
  isFailure(content) ? content.kind === "notFound" : content.version === "inactive";

/** SAP generates comments into the includes of a new class, and lists text elements that have no text. */
const hasDefaultContent = ({ name, kind }: Part, content: Content | Failure) =>
  name !== "main" && !isFailure(content) && (kind.isEmpty?.(content.text) ?? hasNoCode(content.text));

/** Releases serve an enhancement under different types, so each system's search chooses among them. */
export async function readSnapshot(
  adt: AdtClient,
  object: SapObject,
  hasPlugins: PluginLookup,
): Promise<SnapshotResult> {
  if (!object.type.subtypeNeedsSearch) return readResolvedSnapshot(adt, object, hasPlugins);
  const hits = await findObjectsByName(adt, object.name, getTypeName(object.type)).catch(tolerateFailure);
  if (isFailure(hits)) return hits;
  return hits[0] ? readResolvedSnapshot(adt, hits[0], hasPlugins) : "missing";
}

async function readResolvedSnapshot(
  adt: AdtClient,
  object: SapObject,
  hasPlugins: PluginLookup,
): Promise<SnapshotResult> {
  const parts = getParts(object);
  const [contents, aspects, members] = await Promise.all([
    awaitAllResults(parts.map((part) => readActiveContent(adt, part).catch(tolerateFailure))),
    readAspects(adt, object, hasPlugins),
    (canHaveAppends(object) ? listAppends : listMembers)(adt, object).catch(tolerateFailure),
  ]);
  const mainContent = contents[parts.findIndex(({ name }) => name === "main")];
  if (mainContent && lacksActiveVersion(mainContent)) return "missing";
  const main = mainContent ?? aspects.find(({ name }) => name === "main")?.content;
  if (isFailure(main)) return main.kind === "notFound" ? "missing" : main;
  return {
    parts: parts.map((part, index) => {
      const content = contents[index]!;
      return {
        part,
        content: lacksActiveVersion(content) || hasDefaultContent(part, content) ? MISSING_CONTENT : content,
      };
    }),
    aspects,
    members,
  };
}
