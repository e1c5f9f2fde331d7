// SAP attributes a draft to the user who restores it. This store keeps its actual author, for one system and user.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import type { Part } from "../../adt/objects/object.ts";
import { readJsonFile, writePrivateFile } from "../../base/private-files.ts";

const FORMAT = 1;

const storedDraft = z.object({ format: z.literal(FORMAT), revision: z.string(), author: z.string() });

export class DraftAuthorStore {
  constructor(private readonly systemDirectory: string) {}

  #getPath({ uri }: Part): string {
    const digest = createHash("sha256").update(uri).digest("hex").slice(0, 32);
    return join(this.systemDirectory, "restored-drafts", `${digest}.json`);
  }

  #readRecord(part: Part) {
    return storedDraft.safeParse(readJsonFile(this.#getPath(part))).data;
  }

  /** `author` is "" if SAP did not name the other user. */
  saveAuthor(part: Part, revision: string, author: string): void {
    const stored: z.infer<typeof storedDraft> = { format: FORMAT, revision, author };
    writePrivateFile(this.#getPath(part), JSON.stringify(stored));
  }

  hasRecord(part: Part): boolean {
    return this.#readRecord(part) !== undefined;
  }

  /** Undefined unless `revision` is another user's draft that was restored in `part`. */
  findAuthor(part: Part, revision: string): string | undefined {
    const stored = this.#readRecord(part);
    return stored?.revision === revision ? stored.author : undefined;
  }
}
