import { randomBytes } from "node:crypto";
import type { Switches } from "../options.ts";
import { SapError } from "../sap-error.ts";
import type { Facet, RepositoryObject } from "./objects.ts";

/** A session context, or another user's editor. Compared by identity: two contexts of one user are distinct owners. */
export interface LockOwner {
  user: string;
  /** CL_PACKAGE keeps a changed package for the life of the ABAP session, and refuses to change it again. */
  bufferedPackages?: Set<string>;
}

export interface Lock {
  object: RepositoryObject;
  facet: Facet;
  owner: LockOwner;
  handle: string;
}

const LONG_TEXT = "<HTML><HEAD><TITLE>Conversion of SAPscript Text EU510 to HTML</TITLE></HEAD><BODY>" +
  "<P>Message No. EU510</P><P>Another user is editing this object, so it has an ENQUEUE lock.</P></BODY></HTML>";

export function createLockConflictError({ owner: { user }, object: { name } }: Lock): SapError {
  return new SapError(403, "ExceptionResourceNoAccess", {
    EN: `User ${user} is currently editing ${name}`,
    DE: `Benutzer ${user} bearbeitet bereits ${name}`,
  }, { t100: ["EU", "510", user, name], properties: { LONGTEXT: LONG_TEXT } });
}

function bufferPackage({ kind, name }: RepositoryObject, owner: LockOwner): void {
  if (kind.code !== "DEVC") return;
  if (owner.bufferedPackages?.has(name)) {
    const t100 = ["PAK", "058", name];
    throw new SapError(400, "ExceptionResourceAlreadyExists", `Package ${name} is already locked`, { t100 });
  }
  (owner.bufferedPackages ??= new Set()).add(name);
}

export class Locks {
  all: Lock[] = [];

  constructor(private readonly switches: Switches) {}

  /** Returns the lock that blocks editing `object`. Locks outlive a deletion, so they are matched by name. */
  findLock(object: Pick<RepositoryObject, "kind" | "name" | "group">, facet: Facet = "object"): Lock | undefined {
    const getLockedObject = (candidate: typeof object) =>
      this.switches.moduleLockCoversGroup && candidate.group || candidate;
    const { kind, name } = getLockedObject(object);
    return this.all.find((lock) =>
      lock.facet === facet && getLockedObject(lock.object).kind === kind && getLockedObject(lock.object).name === name
    );
  }

  acquire(object: RepositoryObject, facet: Facet, owner: LockOwner): Lock {
    const existingLock = this.findLock(object, facet);
    if (existingLock) throw createLockConflictError(existingLock);
    const handle = this.switches.lockHandlesWithPlus
      ? `${randomBytes(9).toString("base64")}+${randomBytes(11).toString("base64").slice(1)}`
      : randomBytes(20).toString("hex").toUpperCase();
    const lock = { object, facet, owner, handle };
    this.all.push(lock);
    return lock;
  }

  assertHeld(object: RepositoryObject, facet: Facet, owner: LockOwner, handle: string): void {
    const lock = this.findLock(object, facet);
    if (lock?.object === object && lock.owner === owner && lock.handle === handle) return bufferPackage(object, owner);
    const label = object.kind.label.toUpperCase();
    throw new SapError(423, "ExceptionResourceInvalidLockHandle", {
      EN: `Resource ${label} ${object.name} is not locked (invalid lock handle: ${handle})`,
      DE: `Ressource ${label} ${object.name} ist nicht gesperrt (ungültiges Sperr-Handle: ${handle})`,
    }, { t100: ["SADT_RESOURCE", "026", label, object.name, handle], properties: lock && { LONGTEXT: LONG_TEXT } });
  }

  release(owner: LockOwner, handle: string): void {
    this.all = this.all.filter((lock) => lock.owner !== owner || lock.handle !== handle);
  }

  releaseAll(owner: LockOwner): void {
    this.all = this.all.filter((lock) => lock.owner !== owner);
  }
}
