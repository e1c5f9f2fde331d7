// The contents of a package. SAP returns one level per request.
import { uniqueBy } from "../../base/collections.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { XmlElement } from "../../base/xml.ts";
import { objectMessages } from "../../messages/objects.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { buildAsxBody, parseAsxData } from "../asx.ts";
import { hasService } from "../discovery.ts";
import { encodePathSegment, parseSapName } from "../objects/object.ts";
import { correctDescriptions } from "./descriptions.ts";
import { type ObjectReference, searchObjects } from "./search.ts";

export interface PackageContents {
  /** Without the packages. Of `$TMP`, SAP shows the user's own objects only. */
  objects: (ObjectReference & { package: string })[];
  /** The subpackages: the direct ones, or with `recursive` all descendants. */
  packages: string[];
}

const PACKAGE_TYPE = "DEVC/K";
const ASX_MEDIA_TYPE = "application/vnd.sap.as+xml";

/** `undefined` for an empty response. `nodeKey` selects the objects of one type. */
async function readNodeStructure(
  adt: AdtClient,
  parentType: string,
  name: string,
  nodeKey?: string,
): Promise<XmlElement | undefined> {
  const operation = `list the contents of ${name}`;
  const { body } = await adt.send({
    ...IDEMPOTENT_POST,
    operation,
    path: "repository/nodestructure",
    query: { parent_type: parentType, parent_name: name, withShortDescriptions: "true" },
    accept: ASX_MEDIA_TYPE,
    ...nodeKey &&
      { contentType: `${ASX_MEDIA_TYPE}; charset=UTF-8; dataname=null`, body: buildAsxBody({ TV_NODEKEY: nodeKey }) },
  });
  return body ? parseAsxData(operation, body) : undefined;
}

function parseNodes(data: XmlElement | undefined, packageName: string): PackageContents["objects"] {
  const nodes = data?.findAll("SEU_ADT_REPOSITORY_OBJ_NODE") ?? [];
  return nodes.filter((node) => node.getChildText("OBJECT_NAME")).map((node) => ({
    name: node.getChildText("OBJECT_NAME"),
    type: node.getChildText("OBJECT_TYPE"),
    uri: node.getChildText("OBJECT_URI") || node.getChildText("OBJECT_VIT_URI"),
    package: packageName,
    description: node.getChildText("DESCRIPTION") || undefined,
  }));
}

/** Lists one level of the repository tree. `parentType` is the object type of `name`. */
export async function listChildNodes(
  adt: AdtClient,
  name: string,
  parentType = PACKAGE_TYPE,
): Promise<PackageContents["objects"]> {
  const data = await readNodeStructure(adt, parentType, name);
  const nodes = parseNodes(data, name);
  // SAP may list a type and leave its node collapsed.
  const listedTypes = new Set(nodes.map(({ type }) => type));
  const collapsedTypes = (data?.findAll("SEU_ADT_OBJECT_TYPE_INFO") ?? [])
    .filter((type) => !listedTypes.has(type.getChildText("OBJECT_TYPE")) && Number(type.getChildText("NODE_ID")));
  const expansions = await awaitAllResults(
    collapsedTypes.map((type) => readNodeStructure(adt, parentType, name, type.getChildText("NODE_ID"))),
  );
  const allNodes = [...nodes, ...expansions.flatMap((expansion) => parseNodes(expansion, name))];
  return uniqueBy(allNodes, ({ type, name }) => `${type} ${name}`);
}

export async function assertPackageExists(adt: AdtClient, name: string): Promise<void> {
  const request = { operation: `read package ${name}`, path: `packages/${encodePathSegment(name)}` };
  if (await adt.send(request).catch(ignoreFailureKinds("notFound"))) return;
  const hits = await hasService(adt, "packages")
    ? []
    : await searchObjects(adt, { query: name, objectType: PACKAGE_TYPE, maxResults: 200 });
  if (hits.some((hit) => hit.name === name)) return;
  throw new Failure("notFound", `The package ${name} does not exist`, { next: objectMessages.findWithSearch });
}

/** Descriptions are reliable only with `verifyDescriptions`, which can cost a search for each package. */
export async function listPackageContents(
  adt: AdtClient,
  packageName: string,
  { recursive = false, verifyDescriptions = false } = {},
): Promise<PackageContents> {
  const rootName = parseSapName(packageName);
  const visited = new Set([rootName]);
  async function listTree(name: string): Promise<PackageContents> {
    const nodes = await listChildNodes(adt, name);
    // A missing package gets the same response as an empty one.
    if (name === rootName && nodes.length === 0) await assertPackageExists(adt, rootName);
    const packageNodes = nodes.filter(({ type }) => type === PACKAGE_TYPE);
    const packages = packageNodes.map((node) => node.name).filter((subpackage) => !visited.has(subpackage));
    for (const subpackage of packages) visited.add(subpackage);
    const [rows, subtrees] = await Promise.all([
      verifyDescriptions ? correctDescriptions(adt, name, nodes, packageNodes) : nodes,
      recursive ? awaitAllResults(packages.map(listTree)) : [],
    ]);
    return {
      objects: [...rows.filter(({ type }) => type !== PACKAGE_TYPE), ...subtrees.flatMap(({ objects }) => objects)],
      packages: [...packages, ...subtrees.flatMap((subtree) => subtree.packages)],
    };
  }
  return await listTree(rootName);
}
