import { findTypesByName } from "../../adt/objects/object-types.ts";
import { parseSapName } from "../../adt/objects/object.ts";
import { listPackageContents } from "../../adt/search/package-tree.ts";
import type { ObjectReference } from "../../adt/search/search.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { count, flag, text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";

function groupByType<T>(objects: ObjectReference[], formatGroup: (group: ObjectReference[]) => T): Record<string, T> {
  return Object.fromEntries(
    [...Map.groupBy(objects, ({ type }) => type)].map(([type, list]) => [type, formatGroup(list)]),
  );
}

/** Groups by type, because a row for each object would repeat its type and package. */
const formatObjects = (objects: ObjectReference[]) =>
  groupByType(objects, (list) => list.map(({ name, description }) => description ? `${name}: ${description}` : name));

function createTypeFilter(objectType = ""): (object: ObjectReference) => boolean {
  const ids = findTypesByName(objectType).map(({ id }) => id);
  return ({ type }) => ids.length ? ids.includes(type) : type.startsWith(objectType.trim().toUpperCase());
}

async function readPackageListing(
  env: Pick<Env, "adt" | "settings">,
  args: { package: string; recursive?: boolean; objectType?: string; maxResults?: number },
) {
  const name = parseSapName(args.package);
  const limit = args.maxResults || env.settings.defaultMaxRows;
  const { objects: allObjects, packages } = await listPackageContents(env.adt, name, {
    recursive: args.recursive,
    verifyDescriptions: true,
  });
  const objects = allObjects.filter(createTypeFilter(args.objectType));
  // If objectType matches nothing, the counts show which types there are.
  const countedObjects = objects.length > limit ? objects : objects.length ? [] : allObjects;
  const objectsByPackage = Map.groupBy(objects.slice(0, limit), (object) => object.package);
  const subpackageEntries = [...objectsByPackage].filter(([packageName]) => packageName !== name);
  const truncatedLists = Object.entries({ objects, subpackages: packages }).filter(([, list]) => list.length > limit);
  return {
    package: name,
    total: objects.length,
    objects: formatObjects(objectsByPackage.get(name) ?? []),
    subpackages: omitIfEmpty(packages.slice(0, limit)),
    inSubpackages: omitIfEmpty(
      subpackageEntries.map(([packageName, list]) => ({ package: packageName, objects: formatObjects(list) })),
    ),
    totalByType: countedObjects.length ? groupByType(countedObjects, (list) => list.length) : undefined,
    more: truncatedLists.length
      ? `Only ${
        truncatedLists.map(([listName, list]) => `${limit} of ${list.length} ${listName}`).join(" and ")
      } are shown. ` +
        "Give objectType or raise maxResults."
      : undefined,
    note: name === "$TMP" ? "Of $TMP, SAP lists your own objects only." : undefined,
  };
}

export const listPackageTool = defineTool({
  name: "adt_list_package",
  toolset: "core",
  effect: "read",
  description: "List a package's objects by type, and its subpackages.",
  input: { package: text, recursive: flag, objectType: text.optional(), maxResults: count },
  truncationHint: "Give objectType, or list one subpackage.",
  run: (args, env) => readPackageListing(env, args),
});
