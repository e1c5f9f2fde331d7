// Assigns each object of an import to a stage, so that it is created and saved after the objects that it refers to.
import { objectTypes } from "../adt/objects/object-types.ts";
import type { SapObject } from "../adt/objects/object.ts";

export interface ImportNode {
  object: SapObject;
  /** The main part's text. */
  text: string;
  /** For a package, its parent. */
  package: string;
}

/** SAP saves ABAP code regardless of what it refers to. */
const isCode = ({ object }: ImportNode) => object.type.parts.main?.language === "abap";
const isCreatedLast = (node: ImportNode) =>
  isCode(node) && node.object.type.creation?.referencesOtherObject?.(node.text);
const getTypeIndex = ({ object }: ImportNode) => objectTypes.indexOf(object.type);

/** By object URI. A cycle, such as two views with associations to each other, is cut where it is detected. */
export function assignStages(nodes: ImportNode[]): Map<string, number> {
  const packages = new Map(nodes.filter(({ object }) => object.type.isPackage).map((node) => [node.object.name, node]));
  const targets = nodes.filter((node) => !node.object.type.isPackage && !isCreatedLast(node));
  const targetsByName = Map.groupBy(
    targets.toSorted((a, b) => getTypeIndex(a) - getTypeIndex(b)),
    ({ object }) => object.name,
  );

  /** A view shares its name with what is built on it, such as its behavior definition, which is later in the type table. */
  function listDependencies(node: ImportNode): ImportNode[] {
    const names = isCode(node) || node.object.type.isPackage ? [] : new Set(node.text.toUpperCase().match(/[\w/]+/g));
    return [...names].flatMap((name) =>
      targetsByName.get(name)?.filter((target, index) => index === 0 || getTypeIndex(target) <= getTypeIndex(node)) ??
        []
    );
  }

  const stages = new Map<string, number>();
  function assignStage(node: ImportNode, minStage: number, getDependencies: typeof listDependencies): number {
    const { uri } = node.object;
    if (!stages.has(uri)) {
      stages.set(uri, -1);
      const dependencyStages = getDependencies(node).map((each) => assignStage(each, minStage, getDependencies));
      stages.set(uri, Math.max(minStage - 1, ...dependencyStages) + 1);
    }
    return stages.get(uri)!;
  }
  const getNextStage = () => Math.max(-1, ...stages.values()) + 1;

  for (const node of packages.values()) {
    assignStage(node, 0, (each) => packages.has(each.package) ? [packages.get(each.package)!] : []);
  }
  for (const group of [targets, nodes.filter(isCreatedLast)]) {
    const minStage = getNextStage();
    for (const node of group) assignStage(node, minStage, listDependencies);
  }
  return stages;
}
