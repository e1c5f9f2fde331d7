import { getKind, type Kind } from "./kinds.ts";
import type { RepositoryObject } from "./objects.ts";

export class Repository {
  readonly #objects = new Map<string, RepositoryObject>();

  getAll(code?: string): RepositoryObject[] {
    const objects = [...this.#objects.values()];
    return code ? objects.filter((object) => object.kind.code === code) : objects;
  }

  /** Returns the object called `name` of any kind in the `nameScope` of `kind`. */
  findInNameScope(kind: Kind, name: string): RepositoryObject | undefined {
    return this.#objects.get(`${kind.nameScope} ${name.toUpperCase()}`);
  }

  get(code: string, name: string): RepositoryObject | undefined {
    const object = this.findInNameScope(getKind(code), name);
    return object?.kind.code === code ? object : undefined;
  }

  /** The modules and includes of a function group. */
  getMembers(group: RepositoryObject): RepositoryObject[] {
    return group.kind.code === "FUGR" ? this.getAll().filter((object) => object.group === group) : [];
  }

  add(object: RepositoryObject): void {
    this.#objects.set(`${object.kind.nameScope} ${object.name}`, object);
  }

  remove(object: RepositoryObject): void {
    for (const { kind, name } of [object, ...this.getMembers(object)]) {
      this.#objects.delete(`${kind.nameScope} ${name}`);
    }
  }
}
