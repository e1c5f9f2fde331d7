import type { RepositoryObject } from "./objects.ts";

interface TransportHeader {
  number: string;
  owner: string;
  /** Modifiable or released. */
  status: "D" | "R";
  changedAt: Date;
}

export interface Task extends TransportHeader {
  /** Such as "R3TR CLAS ZCL_X". */
  entries: string[];
}

export interface TransportRequest extends TransportHeader {
  text: string;
  /** Workbench, customizing or transport of copies. */
  type: "K" | "W" | "T";
  target: string;
  tasks: Task[];
}

export function getTransportEntry({ kind, name }: Pick<RepositoryObject, "kind" | "name">): string {
  // The ID of an index follows its padded table name.
  return `${kind.transportEntryPrefix} ${name.replace(/^(.*)~/, (_, table) => `${table} `.padEnd(10))}`;
}

export function getRequestEntries(request: TransportRequest): string[] {
  return [...new Set(request.tasks.flatMap((task) => task.entries))];
}

/** The transport entries that cover `object`: its own, and that of its function group. */
export function getCoveringEntries(object: Pick<RepositoryObject, "kind" | "name" | "group">): string[] {
  return object.group ? [getTransportEntry(object.group), getTransportEntry(object)] : [getTransportEntry(object)];
}

/** The name of a subobject can contain spaces: a method follows the name of its class, padded to 30 characters. */
export function parseEntry(entry: string): { pgmid: string; type: string; name: string } {
  const [pgmid = "", type = "", ...nameWords] = entry.split(" ");
  return { pgmid, type, name: nameWords.join(" ") };
}

const SUBOBJECT_TYPES: Record<string, string[]> = {
  CLAS: ["CLSD", "CPUB", "CPRO", "CPRI", "METH", "CINC"],
  PROG: ["REPS", "REPT"],
  INCL: ["REPS"],
};

/** Whether one of `entries` covers `object` or a subobject of it. */
export function isRecordedIn(entries: string[], object: Pick<RepositoryObject, "kind" | "name" | "group">): boolean {
  const coveringEntries = getCoveringEntries(object);
  const isSubobject = ({ pgmid, type, name }: ReturnType<typeof parseEntry>) =>
    pgmid === "LIMU" && SUBOBJECT_TYPES[object.kind.code]?.includes(type) &&
    name.slice(0, 30).replace(/[ =]+$/, "") === object.name;
  return entries.some((entry) =>
    coveringEntries.includes(entry) || entry.includes(object.name) && isSubobject(parseEntry(entry))
  );
}

export class Transports {
  requests: TransportRequest[] = [];
  /** The users who have a search configuration for the transport organizer. */
  readonly searchConfigurations = new Set<string>();
  #lastNumber = 900000;

  constructor(readonly systemId: string) {}

  #createHeader(owner: string): TransportHeader {
    return { number: `${this.systemId}K${++this.#lastNumber}`, owner, status: "D", changedAt: new Date() };
  }

  create(owner: string, text: string, type: TransportRequest["type"] = "K", target = "QAS"): TransportRequest {
    const request = { ...this.#createHeader(owner), text, type, target, tasks: [] };
    this.requests.push(request);
    this.ensureTask(request, owner);
    return request;
  }

  /** The user's open task in the request, added if they have none. */
  ensureTask(request: TransportRequest, user: string): Task {
    const openTask = request.tasks.find(({ owner, status }) => owner === user && status === "D");
    return openTask ?? this.addTask(request, user);
  }

  addTask(request: TransportRequest, user: string): Task {
    const task = { ...this.#createHeader(user), entries: [] };
    request.tasks.push(task);
    return task;
  }

  find(number: string): { request: TransportRequest; task?: Task } | undefined {
    const hasNumber = (header: TransportHeader) => header.number === number;
    const request = this.requests.find((candidate) => hasNumber(candidate) || candidate.tasks.some(hasNumber));
    return request && { request, task: request.tasks.find(hasNumber) };
  }

  /** The open requests in which the object or one of its subobjects is locked. */
  listLockingRequests(object: Pick<RepositoryObject, "kind" | "name" | "group">): TransportRequest[] {
    return this.requests.filter((request) =>
      request.status === "D" && isRecordedIn(getRequestEntries(request), object)
    );
  }

  findLockingRequest(object: Pick<RepositoryObject, "kind" | "name" | "group">): TransportRequest | undefined {
    return this.listLockingRequests(object)[0];
  }

  recordObject(request: TransportRequest, object: RepositoryObject, user: string): void {
    const task = this.ensureTask(request, user);
    if (!getCoveringEntries(object).some((entry) => task.entries.includes(entry))) {
      task.entries.push(getTransportEntry(object));
    }
    task.changedAt = new Date();
  }
}
