// Authorizes every table that a query reads, including the base tables of views. Refuses an unresolvable name.
import { parseCdsSources } from "../../abap/cds-sources.ts";
import type { AdtClient } from "../../adt/client.ts";
import { readContent } from "../../adt/source/content.ts";
import { type ObjectReference, searchObjects } from "../../adt/search/search.ts";
import { listDirectoryRows } from "../../adt/objects/object-types.ts";
import { parsePartUri } from "../../adt/objects/uri.ts";
import { matchValue } from "../../adt/sql/conditions.ts";
import { selectRows } from "../../adt/sql/select.ts";
import { fromTable } from "../../adt/sql/tables.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import type { Env } from "../tool.ts";
import { isRepositoryTable, isSecretTable } from "./table-lists.ts";

const MAX_VIEWS = 300;
const MAX_SEARCH_RESULTS = 200;

const isCustomerName = (name: string) => /^[YZ/]/.test(name);

function createUnresolvedFailure(name: string, reason: string): Failure {
  return new Failure("refused", `Cannot determine the base tables of ${name}: ${reason}`, {
    next: workflowMessages.readBaseTables,
  });
}

function assertNoSecrets(name: string, queriedName: string): void {
  if (!isSecretTable(name)) return;
  const tableClause = name === queriedName ? "it" : `it reads ${name}, which`;
  throw new Failure("refused", `Cannot read ${queriedName}: ${tableClause} can hold passwords or other secrets`, {
    next: workflowMessages.omitSecretTable,
  });
}

/** `undefined` for an object that no SELECT can read. */
async function listBaseTables(
  adt: AdtClient,
  reference: ObjectReference,
  queriedName: string,
): Promise<string[] | undefined> {
  let baseNames: string[];
  const [sqlSource] = listDirectoryRows(reference.type).flatMap((row) => row.sqlSource ?? []);
  if (sqlSource === "table") return [];
  if (sqlSource === "dictionaryView") {
    const tables = [fromTable("DD26S", "TABNAME", matchValue("VIEWNAME", reference.name))];
    const { rows, isComplete } = await selectRows(adt, { tables, limit: MAX_VIEWS });
    if (!isComplete) {
      throw createUnresolvedFailure(queriedName, `the list of the tables of ${reference.name} is truncated`);
    }
    baseNames = rows.map((row) => row.TABNAME?.trim() ?? "");
  } else if (sqlSource === "cdsEntity") {
    const { selected, associated } = parseCdsSources(
      (await readContent(adt, parsePartUri(reference.uri, reference), "active")).text,
    );
    for (const name of associated) assertNoSecrets(name, queriedName);
    // SAP's own views are associated with thousands of others.
    baseNames = selected.length && isCustomerName(reference.name) ? [...selected, ...associated] : selected;
  } else return undefined;
  if (baseNames.length === 0) {
    throw createUnresolvedFailure(queriedName, `the definition of ${reference.name} names no table`);
  }
  return baseNames;
}

async function assertNoSecretBaseTables(adt: AdtClient, tables: string[]): Promise<void> {
  const visitedNames = new Set<string>();
  async function checkTable(name: string, queriedName: string): Promise<void> {
    assertNoSecrets(name, queriedName);
    if (isRepositoryTable(name) || visitedNames.has(name)) return;
    if (visitedNames.add(name).size > MAX_VIEWS) {
      throw createUnresolvedFailure(queriedName, `it is built on more than ${MAX_VIEWS} others`);
    }
    const references = (await searchObjects(adt, { query: name, maxResults: MAX_SEARCH_RESULTS })).filter((reference) =>
      reference.name === name
    );
    const baseNames = await awaitAllResults(references.map((reference) => listBaseTables(adt, reference, queriedName)));
    if (!baseNames.some(Boolean)) throw createUnresolvedFailure(queriedName, `SAP knows no table or view ${name}`);
    await awaitAllResults(baseNames.flatMap((each) => each ?? []).map((base) => checkTable(base, queriedName)));
  }
  await awaitAllResults(tables.map((name) => checkTable(name, name)));
}

export async function assertReadable(env: Env, tables: string[]): Promise<void> {
  for (const name of tables) assertNoSecrets(name, name);
  const dataTables = tables.filter((name) => !isRepositoryTable(name));
  if (dataTables.length === 0) return;
  if (env.settings.allowData) return await assertNoSecretBaseTables(env.adt, dataTables);
  throw new Failure("refused", `Cannot read ${dataTables.join(", ")}: not among the repository and Dictionary tables`, {
    next: workflowMessages.businessDataBlocked,
  });
}
