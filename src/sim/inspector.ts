// Reads and changes the state of a simulated system directly, without ADT requests.
import { addObject, ensurePackage, type ObjectSpec } from "./seed/add-object.ts";
import { activateAllParts, removeObject, savePart } from "./state/editing.ts";
import {
  activatePart,
  getDraftParts,
  getLatestRevision,
  getPackageName,
  type RepositoryObject,
  type Row,
} from "./state/objects.ts";
import { getPackageProperties } from "./state/packages.ts";
import type { ContextExpiry, LogonExpiry } from "./state/sessions.ts";
import type { System } from "./state/system.ts";
import { completeRelease } from "./state/transport-release.ts";
import { getRequestEntries, type TransportRequest } from "./state/transports.ts";

export interface PartOptions {
  type?: string;
  /** A class include, `symbols`, `selections`, `headings` or `settings`. */
  include?: string;
}

const typeAliases: Record<string, string> = { STRU: "TABL", INCL: "PROG", FINC: "INCL" };

export class Inspector {
  constructor(readonly system: System) {}

  #findObjects(name: string, type?: string): RepositoryObject[] {
    return this.system.repository.getAll().filter(({ kind, name: objectName }) =>
      objectName === name.toUpperCase() && (!type || [kind.code, kind.type, typeAliases[kind.code]].includes(type))
    );
  }

  protected requireObject(name: string, type?: string): RepositoryObject {
    const [object, other] = this.#findObjects(name, type);
    if (!object) throw new Error(`The simulator has no ${type ?? "object"} ${name}`);
    if (other) throw new Error(`${name} is both ${object.kind.code} and ${other.kind.code}: specify \`type\``);
    return object;
  }

  /** Adds an active object, without a transport entry. */
  add(spec: ObjectSpec): void {
    addObject(this.system, spec);
  }

  exists(name: string, type?: string): boolean {
    return this.#findObjects(name, type).length > 0;
  }

  getObject(name: string, type?: string) {
    const object = this.requireObject(name, type);
    const { kind, description, masterLanguage, responsible, attributes } = object;
    return {
      name: object.name,
      type: kind.code,
      package: getPackageName(object),
      group: object.group?.name,
      description,
      masterLanguage,
      responsible,
      changedBy: getLatestRevision(object)?.changedBy,
      /** No part has a draft. */
      active: getDraftParts(object).length === 0,
      parts: [...object.parts.keys()],
      remoteEnabled: attributes["fmodule:processingType"] === "rfc",
      published: attributes["srvb:published"] === "true",
      ...(kind.code === "DEVC" && getPackageProperties(object)),
    };
  }

  /** Without `version`, returns the draft if there is one. */
  getSource(
    name: string,
    { type, include = "main", version }: PartOptions & { version?: "active" | "inactive" } = {},
  ): string {
    const object = this.requireObject(name, type);
    const revision = version === "active" ? object.parts.get(include)?.active : getLatestRevision(object, include);
    if (!revision) throw new Error(`${name} has no ${version === "active" ? "active " : ""}part ${include}`);
    return revision.text;
  }

  /** The names of the objects that have a draft. */
  listInactive(): string[] {
    return this.system.repository.getAll().filter((object) => getDraftParts(object).length).map(({ name }) => name);
  }

  /** Saves without a lock, a check or a transport entry. */
  saveAs(user: string, name: string, text: string, options: PartOptions & { activate?: boolean } = {}): void {
    const { type, include = "main", activate = true } = options;
    const object = this.requireObject(name, type);
    savePart(this.system, object, include, text, user);
    if (activate) activatePart(object, include);
  }

  /** Activates all drafts of the object without a syntax check. */
  activate(name: string, type?: string): void {
    activateAllParts(this.requireObject(name, type));
  }

  /** Returns the function that releases the lock. */
  lockAs(user: string, name: string, type?: string): () => void {
    const { owner } = this.system.locks.acquire(this.requireObject(name, type), "object", { user });
    return () => this.system.locks.releaseAll(owner);
  }

  move(name: string, toPackage: string, type?: string): void {
    const object = this.requireObject(name, type);
    (object.group ?? object).package = ensurePackage(this.system, toPackage);
  }

  remove(name: string, type?: string): void {
    removeObject(this.system, this.requireObject(name, type));
  }

  /** `rows` is the table's contents, or a number of rows with initial values. */
  setRows(table: string, rows: Row[] | number): void {
    const toUpperCaseKeys = (row: Row) =>
      Object.fromEntries(Object.entries(row).map(([column, value]) => [column.toUpperCase(), value]));
    this.requireObject(table, "TABL").rows = typeof rows === "number"
      ? Array(rows).fill({})
      : rows.map(toUpperCaseKeys);
  }

  getRows(table: string): Row[] {
    return this.requireObject(table, "TABL").rows;
  }

  listLocks(): { name: string; user: string }[] {
    return this.system.locks.all.map(({ object, owner }) => ({ name: object.name, user: owner.user }));
  }

  /** The open stateful contexts. */
  listContexts(): { id: string; user: string }[] {
    return [...this.system.sessions.contexts.values()].map(({ id, user }) => ({ id, user }));
  }

  listLogons(): { user: string; client: string; language: string }[] {
    return [...this.system.sessions.logons.values()].map(({ user, client, language }) => ({ user, client, language }));
  }

  get rejectedLogons(): number {
    return this.system.users.rejectedLogons;
  }

  /** Also creates or unlocks the user. Open logons stay valid. */
  setPassword(user: string, password: string): void {
    this.system.users.setPassword(user.toUpperCase(), password);
  }

  expireLogons(expiry: LogonExpiry = "unauthorized"): void {
    for (const logon of [...this.system.sessions.logons.values()]) this.system.sessions.expireLogon(logon, expiry);
  }

  expireContexts(expiry: ContextExpiry = "timedOutText"): void {
    for (const context of this.system.sessions.contexts.values()) this.system.sessions.expireContext(context, expiry);
  }

  rotateCsrfTokens(): void {
    for (const logon of this.system.sessions.logons.values()) logon.rotateCsrfToken();
  }

  listTransports() {
    return this.system.transports.requests.map((request) => {
      const { number, owner, text, type, status } = request;
      const tasks = request.tasks.map(({ number, owner, status }) => ({ number, owner, status }));
      return { number, owner, text, type, status, tasks, objects: getRequestEntries(request) };
    });
  }

  /** `objects` are names, recorded in the owner's task. */
  addTransport(spec: { owner: string; text: string; type?: TransportRequest["type"]; objects?: string[] }) {
    const { transports } = this.system;
    const request = transports.create(spec.owner, spec.text, spec.type);
    for (const name of spec.objects ?? []) transports.recordObject(request, this.requireObject(name), spec.owner);
    return { number: request.number, task: transports.ensureTask(request, spec.owner).number };
  }

  /** Releases the request and its tasks without any check. */
  releaseTransport(number: string): void {
    const { request } = this.system.transports.find(number) ?? {};
    if (!request) throw new Error(`The simulator has no request ${number}`);
    for (const header of [request, ...request.tasks]) header.status = "R";
    completeRelease(this.system, request);
  }
}
