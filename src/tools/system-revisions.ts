// A revision is a hash of the text, and so can be equal on two systems. An added system prefixes its name (`qa@28e8…`).
import { Failure } from "../base/failure.ts";
import { changeMessages } from "../messages/changes.ts";
import { MAIN_SYSTEM_NAME, type Settings } from "../settings/settings.ts";

/** Copies `value`, with each string field `name` transformed, at any depth. */
function mapField<T>(value: T, name: string, transform: (text: string) => string): T {
  return JSON.parse(
    JSON.stringify(value),
    (key, each) => key === name && typeof each === "string" ? transform(each) : each,
  );
}

export function qualifyRevisions(result: object, { systemName = MAIN_SYSTEM_NAME }: Settings): object {
  return systemName === MAIN_SYSTEM_NAME ? result : mapField(result, "revision", (hash) => `${systemName}@${hash}`);
}

/** Removes the prefix of each `expectedRevision` in `args`. Throws if one comes from a read on another system. */
export function unqualifyRevisions<Args>(args: Args, { systemName }: Settings): Args {
  if (!systemName) return args;
  return mapField(args, "expectedRevision", (revision) => {
    const [, name = MAIN_SYSTEM_NAME, hash = ""] = /^(?:([\w-]{1,30})@)?(.*)$/s.exec(revision.trim())!;
    if (name.toLowerCase() === systemName) return hash;
    throw new Failure(
      "conflict",
      `expectedRevision ${JSON.stringify(revision.slice(0, 60))} is not from a read on the system ${systemName}`,
      {
        next: changeMessages.readSourceFirst,
      },
    );
  });
}
