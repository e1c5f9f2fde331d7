import type { RepositoryObject } from "./objects.ts";
import type { Repository } from "./repository.ts";

function setTimestamps(object: RepositoryObject, date: Date): void {
  if (object.createdAt > date) object.createdAt = date;
  for (const { active, inactive } of object.parts.values()) {
    for (const revision of [active, inactive]) if (revision) revision.changedAt = date;
  }
}

/** Sets the change timestamp of the objects called `name` and their members to `date`; without `name`, of all objects. */
export function backdateObjects({ repository }: { repository: Repository }, date: Date, name?: string): void {
  const isSelected = (object: RepositoryObject) =>
    !name || [object.name, object.group?.name].includes(name.toUpperCase());
  const objects = repository.getAll().filter(isSelected);
  if (!objects.length) throw new Error(`The simulator has no object ${name}`);
  for (const object of objects) setTimestamps(object, date);
}
