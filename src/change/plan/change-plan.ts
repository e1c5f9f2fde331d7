// What the steps of a change intend to do, collected while planning.
import type { AdtClient } from "../../adt/client.ts";
import { type Creation, encodePathSegment, type SapObject } from "../../adt/objects/object.ts";
import type { ObjectReference } from "../../adt/search/search.ts";
import type { ChangeProgress, SaveRecord } from "../progress.ts";
import { chooseMainProgram } from "./main-program.ts";
import type { ObjectStateCache } from "./object-state-cache.ts";

export class ChangePlan {
  /** The objects to create, by object URI. */
  readonly creations = new Map<string, Creation>();
  /** The last planned save of each part, by part URI. */
  readonly finalSaves = new Map<string, Promise<SaveRecord>>();
  /** Every planned save, in step order. */
  readonly saves: Promise<SaveRecord>[] = [];
  readonly #mainPrograms = new Map<string, Promise<ObjectReference | undefined>>();

  constructor(
    private readonly adt: AdtClient,
    private readonly objectStates: ObjectStateCache,
    private readonly progress: ChangeProgress,
    /** A plan may correct them, for example from a task number to its request. */
    public targetLabels: string[],
    private readonly requestedMainProgram: string | undefined,
  ) {}

  isNew(object: SapObject): boolean {
    return this.creations.has(object.uri);
  }

  /** Whether the change creates an object of any type with this name. */
  isNewName(name: string): boolean {
    return [...this.creations.keys()].some((uri) => uri.endsWith(`/${encodePathSegment(name)}`));
  }

  isAwaitingCreation(object: SapObject): boolean {
    return this.isNew(object) && !this.progress.hasCreated(object);
  }

  /** The package by which the object is authorized and transported. */
  async getPackage(object: SapObject): Promise<string> {
    if (object.type.isPackage) return object.name;
    const creation = this.creations.get(object.uri);
    if (!creation) return (await this.objectStates.readMetadata(object)).package;
    return object.group ? this.getPackage(object.group) : creation.package ?? "";
  }

  getMainProgram(object: SapObject): Promise<ObjectReference | undefined> {
    if (this.isAwaitingCreation(object)) return Promise.resolve(undefined);
    const mainProgram = this.#mainPrograms.get(object.uri) ??
      chooseMainProgram(this.adt, object, this.requestedMainProgram);
    this.#mainPrograms.set(object.uri, mainProgram);
    return mainProgram;
  }

  /** Call after saves that may have added or removed INCLUDE statements. */
  clearMainPrograms(): void {
    this.#mainPrograms.clear();
  }
}
