// An acquired lock, and the requests that need its handle.
import { getAsxMediaType, parseAsxData } from "../asx.ts";
import { createUnreadableError, getSapErrorInfo } from "../errors.ts";
import { getLockTargetUri, getObjectLabel, type Part } from "../objects/object.ts";
import { LibraryAdapter } from "./library.ts";
import { createLockConflictHandler } from "./lock-conflict.ts";
import type { StatefulSession } from "./stateful-session.ts";

export class Lock {
  private constructor(
    private readonly session: StatefulSession,
    readonly part: Part,
    private readonly handle: string,
    /** The object needs no transport. */
    readonly isLocal: boolean,
    /** The transport request that already contains the object. */
    readonly request: { number: string; owner: string } | undefined,
  ) {}

  /** Bypasses abap-adt-api, which parses a handle of digits as a number, and an HTML page as an empty lock. */
  static async acquire(session: StatefulSession, part: Part): Promise<Lock> {
    const operation = `lock ${getObjectLabel(part.object)}`;
    const { body } = await session.send({
      operation,
      method: "POST",
      path: getLockTargetUri(part),
      query: { _action: "LOCK", accessMode: "MODIFY" },
      accept: `application/*,${getAsxMediaType("com.sap.adt.lock.result").replaceAll(" ", "")}`,
    }).catch(createLockConflictHandler(session.adt, operation));
    const data = await parseAsxData(operation, body);
    const handle = data.getChildText("LOCK_HANDLE");
    if (!handle) throw createUnreadableError(operation, "without a lock handle");
    const request = data.getChildText("CORRNR")
      ? { number: data.getChildText("CORRNR"), owner: data.getChildText("CORRUSER") }
      : undefined;
    return new Lock(session, part, handle, data.getChildText("IS_LOCAL") === "X", request);
  }

  async save(content: string, transport: string | undefined): Promise<void> {
    const { object, kind, uri } = this.part;
    const operation = `save ${getObjectLabel(object)}`;
    const putContent = (contentType: string) =>
      this.session.send({
        operation,
        method: "PUT",
        path: uri,
        query: { lockHandle: this.handle, corrNr: transport },
        contentType,
        accept: kind.mediaType,
        body: kind.verbatim ? content.replace(/\n$/, "").replaceAll("\n", "\r\n") : content,
      });
    if (kind.mediaType) return void await putContent(kind.mediaType);
    await new LibraryAdapter(this.session, operation).saveSource(uri, content, this.handle, transport)
      .catch((error) => {
        // Non-Unicode systems refuse the charset.
        if (getSapErrorInfo(error)?.status !== 415 || kind.codec) throw error;
        return putContent("text/plain");
      });
  }

  addTestInclude(transport: string | undefined): Promise<void> {
    const { object } = this.part;
    return new LibraryAdapter(this.session, `add a test include to ${getObjectLabel(object)}`)
      .createTestInclude(object.name, this.handle, transport);
  }

  deleteObject(transport: string | undefined): Promise<void> {
    const { object } = this.part;
    return new LibraryAdapter(this.session, `delete ${getObjectLabel(object)}`)
      .deleteObject(object.uri, this.handle, transport);
  }

  /** Bypasses abap-adt-api, which encodes the handle twice. */
  async release(): Promise<void> {
    await this.session.send({
      operation: `unlock ${getObjectLabel(this.part.object)}`,
      method: "POST",
      path: getLockTargetUri(this.part),
      query: { _action: "UNLOCK", lockHandle: this.handle },
      idempotent: true,
    });
  }
}
