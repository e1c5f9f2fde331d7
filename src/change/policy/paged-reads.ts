// The latest page-by-page read of each part, on disk: each `call` is a process, and the pages of several must accumulate.
import { createHash } from "node:crypto";
import { join } from "node:path";
import type { LineRange } from "../../abap/removed-lines.ts";
import type { Part } from "../../adt/objects/object.ts";
import { isFailure } from "../../base/failure.ts";
import { readJsonFile, writePrivateFile } from "../../base/private-files.ts";
import { getSystemDirectory } from "../../sap/system-directory.ts";
import type { Settings } from "../../settings/settings.ts";

interface PagedRead {
  format: 1;
  revision: string;
  /** Consecutive, starting at line 1. */
  pages: LineRange[];
}

function getRecordPath({ stateDir, connection }: Settings, { uri }: Part): string {
  if (isFailure(connection)) throw connection;
  const digest = createHash("sha256").update(uri).digest("hex").slice(0, 16);
  return join(getSystemDirectory(stateDir, connection), "paged-reads", `${digest}.json`);
}

export function loadPages(settings: Settings, part: Part, revision: string): LineRange[] {
  const record = readJsonFile<PagedRead>(getRecordPath(settings, part));
  return record?.format === 1 && record.revision === revision && Array.isArray(record.pages) ? record.pages : [];
}

/** A page that starts at line 1 starts a new record. Any other page counts only if it continues the record. */
export function recordPage(settings: Settings, part: Part, revision: string, page: LineRange): void {
  const pages = page[0] === 1 ? [] : loadPages(settings, part, revision);
  const lastLine = pages.at(-1)?.[1] ?? 0;
  if (page[0] > lastLine + 1 || page[1] <= lastLine || page[0] < lastLine) return;
  const record: PagedRead = { format: 1, revision, pages: [...pages, page] };
  try {
    writePrivateFile(getRecordPath(settings, part), JSON.stringify(record));
  } catch (error) {
    // A read must work without a state directory. A missing record only makes a later write stricter.
    if (!isFailure(error, "storage")) throw error;
  }
}
