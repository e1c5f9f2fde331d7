// The confirmation questions that await an answer, for one system and user. They are files, as each `call` is a process.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { isFailure } from "../../base/failure.ts";
import { listFiles, readJsonFile, removeFile, writePrivateFile } from "../../base/private-files.ts";
import { getProcessIdentity, hasProcessEnded } from "../../base/process-identity.ts";

const FORMAT = 1;
const EXPIRY_MS = 60 * 60_000;

const storedQuestion = z.object({
  format: z.literal(FORMAT),
  time: z.iso.datetime(),
  consequences: z.array(z.string()),
  isDelivered: z.boolean(),
  clientId: z.string(),
  process: z.object({ host: z.string(), pid: z.number(), startedAt: z.number(), lockId: z.string().optional() }),
});

type StoredQuestion = z.infer<typeof storedQuestion>;

/** At most one question is pending for each key and client. */
export interface QuestionKey {
  tool: string;
  subjects: readonly string[];
}

export interface RequestingClient {
  id: string;
  /** False for a `call` process, which cannot be told from the one that was asked. */
  isSession: boolean;
  /** Whether the client `clientId` of this process is still connected. */
  isConnected(clientId: string): boolean;
}

const computeDigest = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

const getFilePrefix = ({ tool, subjects }: QuestionKey) => computeDigest([tool, subjects.toSorted()]);

export class ConfirmationStore {
  readonly #directory: string;

  constructor(private readonly systemDirectory: string) {
    this.#directory = join(systemDirectory, "confirmations");
  }

  #listPaths(key: QuestionKey): string[] {
    const prefix = getFilePrefix(key);
    return listFiles(this.#directory).filter((name) => name.startsWith(prefix) && name.endsWith(".json"))
      .map((name) => join(this.#directory, name));
  }

  /** Replaces the question of `client` for `key`. Returns the function to call when the client receives it. */
  saveQuestion(key: QuestionKey, client: RequestingClient, consequenceIds: string[]): () => void {
    const path = join(this.#directory, `${getFilePrefix(key)}-${computeDigest(client.id)}.json`);
    const { host, pid, startedAt, lockId } = getProcessIdentity(this.systemDirectory);
    const writeQuestion = (isDelivered: boolean) => {
      const stored: StoredQuestion = {
        format: FORMAT,
        time: new Date().toISOString(),
        consequences: consequenceIds,
        isDelivered,
        clientId: client.id,
        process: { host, pid, startedAt, lockId },
      };
      writePrivateFile(path, JSON.stringify(stored));
    };
    writeQuestion(false);
    this.#pruneExpiredQuestions();
    return () => {
      try {
        writeQuestion(true);
      } catch (error) {
        // The question stays undelivered, so its answer asks again.
        if (!isFailure(error, "storage")) throw error;
      }
    };
  }

  /** The consequence ids of the newest question that `client` may answer, delivered before `callStartTime`. */
  findQuestion(key: QuestionKey, client: RequestingClient, callStartTime: number): Set<string> | undefined {
    const [newest] = this.#listPaths(key).flatMap((path) => storedQuestion.safeParse(readJsonFile(path)).data ?? [])
      .filter((stored) => {
        const ageMs = callStartTime - Date.parse(stored.time);
        return stored.isDelivered && ageMs >= 0 && ageMs < EXPIRY_MS && this.#mayAnswer(client, stored);
      })
      .sort((a, b) => b.time.localeCompare(a.time));
    return newest && new Set(newest.consequences);
  }

  /** A session takes over the question of a client that has ended, as hosts reconnect and restart servers. */
  #mayAnswer(client: RequestingClient, { clientId, process }: StoredQuestion): boolean {
    if (clientId === client.id || !client.isSession) return true;
    return process.lockId === getProcessIdentity(this.systemDirectory).lockId
      ? !client.isConnected(clientId)
      : hasProcessEnded(process, this.systemDirectory);
  }

  /** Deletes the questions of all clients for `key`. */
  deleteQuestion(key: QuestionKey): void {
    this.#listPaths(key).forEach(tryRemoveFile);
  }

  #pruneExpiredQuestions(): void {
    for (const path of listFiles(this.#directory).map((name) => join(this.#directory, name))) {
      const modifiedTime = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - modifiedTime > EXPIRY_MS) tryRemoveFile(path);
    }
  }
}

function tryRemoveFile(path: string): void {
  try {
    removeFile(path);
  } catch {
    // The outcome of a change must not be lost to a file that a virus scanner holds. The question still expires.
  }
}
