// Adds active objects to the repository, for the seed and for tests.
import { activateAllParts, createSkeletonObject, insertObject, savePart } from "../state/editing.ts";
import { getKind, isGroupMember } from "../state/kinds.ts";
import type { RepositoryObject, Row } from "../state/objects.ts";
import {
  buildPackageDocument,
  getPackageProperties,
  isLocalComponent,
  type PackageProperties,
} from "../state/packages.ts";
import type { System } from "../state/system.ts";

export interface ObjectSpec {
  /** A code from the table of kinds, such as `CLAS`, or an ADT type. */
  type: string;
  name: string;
  /** For a package: its parent. */
  package?: string;
  description?: string;
  /** The source text, or the XML document. Without it the object is SAP's skeleton. */
  source?: string;
  /** Further parts: class includes, `symbols`, `selections`, `headings`, `settings`. */
  includes?: Record<string, string>;
  /** The function group of a module or include; created if missing. */
  group?: string;
  author?: string;
  masterLanguage?: string;
  /** Such as `fmodule:processingType`. */
  attributes?: Record<string, string>;
  /** For a package. Defaults are derived from its parent, or else from its name. */
  properties?: Partial<PackageProperties>;
  /** For a table. */
  rows?: Row[];
}

function buildPackageSource({ repository }: System, name: string, spec: ObjectSpec): string {
  const superPackage = spec.package?.toUpperCase() ?? "";
  const parent = repository.get("DEVC", superPackage);
  const { softwareComponent, transportLayer } = {
    ...(name.startsWith("$")
      ? { softwareComponent: "LOCAL", transportLayer: "" }
      : { softwareComponent: "HOME", transportLayer: "ZSIM", ...(parent && getPackageProperties(parent)) }),
    ...spec.properties,
  };
  const recordChanges = !isLocalComponent(softwareComponent);
  const derived = { superPackage, packageType: "development", softwareComponent, transportLayer, recordChanges };
  return buildPackageDocument({ ...derived, ...spec.properties });
}

/** Creates package `name` if it is missing. Returns its upper-case name. */
export function ensurePackage(system: System, name: string): string {
  return (system.repository.get("DEVC", name) ?? addObject(system, { type: "DEVC", name })).name;
}

export function addObject(system: System, spec: ObjectSpec): RepositoryObject {
  const { repository, release } = system;
  const kind = getKind(spec.type === "INCL" && spec.group ? "FINC" : spec.type);
  const name = spec.name.toUpperCase();
  const { author = "DEVELOPER", description = `${kind.label} ${name}`, masterLanguage = "EN" } = spec;
  if (repository.findInNameScope(kind, name)) {
    throw new Error(`Cannot add ${name}: an object with this name already exists`);
  }
  if (isGroupMember(kind) && !spec.group) {
    throw new Error(`Cannot add ${name}: \`group\` is required for type ${kind.code}`);
  }

  const group = spec.group === undefined ? undefined : repository.get("FUGR", spec.group) ??
    addObject(system, { type: "FUGR", name: spec.group, package: spec.package, author });
  if (spec.package) ensurePackage(system, spec.package);
  const packageName = kind.code === "DEVC" ? name : spec.package?.toUpperCase() ?? release.localPackage;
  const header = { kind, name, description, masterLanguage, group, responsible: author };
  const object = createSkeletonObject(
    system,
    { ...header, package: packageName, attributes: { ...spec.attributes } },
    author,
  );
  const main = spec.source ?? (kind.code === "DEVC" ? buildPackageSource(system, name, spec) : undefined);
  for (const [part, text] of Object.entries({ main, ...spec.includes })) {
    if (text !== undefined) savePart(system, object, part, text, author);
  }
  activateAllParts(object);
  object.rows = spec.rows ?? [];
  insertObject(system, object);
  return object;
}
