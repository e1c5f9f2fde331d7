// A sequence of steps on throwaway objects that is independent of all other sequences.
import { assertCreatable, createEmptyObject } from "../adt/objects/create.ts";
import { type Metadata, readMetadata } from "../adt/objects/metadata.ts";
import { resolveCreatableType } from "../adt/objects/object-types.ts";
import { getPart, type SapObject, toSapObject } from "../adt/objects/object.ts";
import { ignoreFailureKinds, isFailure } from "../base/failure.ts";
import { writeAuditLine } from "../change/journal/audit.ts";
import { assertPermittedName, assertPermittedPackage } from "../change/policy/policy.ts";
import { assertResult, type Session } from "./session.ts";

export interface Target {
  /** A permitted prefix and the run's id. */
  namePrefix: string;
  packageName: string;
}

export const getDescriptionPrefix = (runId: string): string => `Self-test ${runId}`;

export const findMetadata = ({ adt }: Session, object: SapObject): Promise<Metadata | undefined> =>
  readMetadata(adt, object).catch(ignoreFailureKinds("notFound"));

export class Chain {
  constructor(readonly session: Session, readonly name: string, readonly target: Target) {}

  /** `suffix` is one character that no other object of the run has. */
  defineObject(objectType: string, suffix: string, group?: SapObject): SapObject {
    const type = resolveCreatableType(objectType, Boolean(group));
    const localMarker = type.isPackage && this.target.packageName.startsWith("$") ? "$" : "";
    return toSapObject(type, localMarker + this.target.namePrefix + suffix, group);
  }

  getDescription({ name }: { name: string }): string {
    return `${getDescriptionPrefix(this.session.record.runId)} ${name.at(-1)}`;
  }

  /** Why the settings exclude `object` in `packageName`, as for a prefix that makes its name too long. */
  findExclusion(object: SapObject, packageName = this.target.packageName): string | undefined {
    const { writes } = this.session.settings;
    try {
      assertCreatable(object, { description: this.getDescription(object) });
      assertPermittedName(writes, object, { isNew: true });
      assertPermittedPackage(writes, object.name, object.type.isPackage ? object.name : packageName);
    } catch (error) {
      if (!isFailure(error)) throw error;
      return error.message;
    }
  }

  /** Records `object` on disk, and returns the arguments that create it. Its group's record covers a member. */
  async prepareCreation(subject: string, object: SapObject, source?: string, packageName = this.target.packageName) {
    const { record, ownTexts } = this.session;
    const exclusion = this.findExclusion(object, packageName);
    assertResult(!exclusion, exclusion!);
    if (!object.group) {
      assertResult(!await findMetadata(this.session, object), `${object.name} exists already`);
      record.addObject({ uri: object.uri, chain: this.name, subject });
    }
    if (source) ownTexts.add(source);
    return {
      objectType: object.type.id,
      name: object.name,
      description: this.getDescription(object),
      ...object.group ? { functionGroup: object.group.name } : { package: packageName },
      source,
    };
  }

  /** For a probe of the state between the create request and the first save, which no tool leaves. */
  async createEmptyObject(object: SapObject, attributes?: Record<string, string>): Promise<void> {
    await this.prepareCreation("probe objects", object);
    await this.sendCreateRequest(object, attributes);
  }

  /** `object` must be recorded. */
  sendCreateRequest(object: SapObject, attributes?: Record<string, string>): Promise<void> {
    const creation = { description: this.getDescription(object), package: this.target.packageName, attributes };
    return this.#runAudited(object, () => createEmptyObject(this.session.adt, object, creation, undefined));
  }

  /** Saves `text` without the tools' normalization and activation, which would hide what a probe asks. */
  saveVerbatim(object: SapObject, partName: string, text: string): Promise<void> {
    const { ownTexts, system } = this.session;
    ownTexts.add(text);
    const part = getPart(object, partName);
    return this.#runAudited(object, () => system.lockManager.runWithLock(part, (lock) => lock.save(text, undefined)));
  }

  async #runAudited(object: SapObject, write: () => Promise<void>): Promise<void> {
    const { settings, system } = this.session;
    let status: "success" | "failed" = "failed";
    try {
      await write();
      status = "success";
    } finally {
      writeAuditLine(settings, { tool: "selftest", object: object.uri, user: system.auditUser, status });
    }
  }
}
