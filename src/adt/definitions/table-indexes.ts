// The indexes of a database table, each with its address.
import type { AdtClient } from "../client.ts";
import type { SapObject } from "../objects/type-definition.ts";
import { listChildNodes } from "../search/package-tree.ts";

/** SAP names each node by the index ID only. `indexType` is the type of those nodes, and its name in an address. */
export async function readTableIndexes(adt: AdtClient, table: SapObject, indexType: { id: string; name: string }) {
  const nodes = (await listChildNodes(adt, table.name, table.type.id)).filter(({ type }) => type === indexType.id);
  return {
    indexes: nodes.map(({ name, description }) => ({
      objectUri: `${indexType.name} ${table.name}~${name}`,
      description,
    })),
  };
}

export const listIndexAddresses = (_table: SapObject, content: object): string[] =>
  (content as Awaited<ReturnType<typeof readTableIndexes>>).indexes.map(({ objectUri }) => objectUri);
