// What the system reports about itself. Only definite responses are cached.
import { Failure, ignoreFailureKinds, isFailure } from "../base/failure.ts";
import { connectionMessages } from "../messages/connection.ts";
import { type AdtClient, ATOM_FEED, parseXmlResponse } from "./client.ts";
import { createUnreadableError, getSapErrorInfo } from "./errors.ts";
import { matchValue } from "./sql/conditions.ts";
import type { Condition, Row } from "./sql/query.ts";
import { selectRows } from "./sql/select.ts";
import { fromTable } from "./sql/tables.ts";
import { isSqlRefusal } from "./sql/data-preview.ts";
import { CONFIGURATION_MAX_AGE_MS, type OptionalResult, type SystemIdentity } from "./system-cache.ts";

/** Client numbers have three digits. */
const MAX_CLIENTS = 1000;

const getMaxAgeMs = ({ isDefinite }: OptionalResult<unknown>) => isDefinite ? CONFIGURATION_MAX_AGE_MS : 0;

/** An ADT exception comes from SAP itself, and a plain 404 from its web server. Other refusals may be a gateway's. */
const isRefusedBySap = (error: unknown) => Boolean(getSapErrorInfo(error)?.type) || isFailure(error, "notFound");

/** Bypasses the cache, and so proves that SAP responds. */
export async function readIdentity(adt: AdtClient): Promise<SystemIdentity> {
  const operation = "identify the system";
  const response = await adt.send({
    operation,
    path: "core/http/systeminformation",
    accept: "application/vnd.sap.adt.core.http.systeminformation.v1+json",
  }).catch(ignoreFailureKinds("notFound"));
  let fields: Record<string, string | undefined>;
  try {
    // Early 7.40 returns an empty 200 for an unimplemented path.
    fields = response?.body ? JSON.parse(response.body) : {};
  } catch {
    throw createUnreadableError(operation, "not JSON");
  }
  const { settings } = adt.logon;
  return {
    system: fields.systemID || adt.logon.systemId,
    client: fields.client || adt.logon.client || settings.client,
    user: (fields.userName || settings.user)?.toUpperCase(),
    language: fields.language || settings.language,
  };
}

export function getIdentity(adt: AdtClient): Promise<SystemIdentity> {
  const loadIdentity = async () => {
    const result = await readIdentity(adt);
    adt.cache.identifiedUser = result.user;
    return result;
  };
  return adt.cache.identity.getValue(loadIdentity, () => CONFIGURATION_MAX_AGE_MS);
}

async function readComponents(adt: AdtClient): Promise<OptionalResult<Map<string, string>>> {
  const operation = "read the release";
  try {
    const { body } = await adt.send({ operation, path: "system/components", accept: ATOM_FEED });
    if (!body) return { isDefinite: false };
    const entries = (await parseXmlResponse(operation, body, "feed")).getChildren("entry");
    const value = new Map(
      entries.map((entry) => [entry.getChildText("id"), entry.getChildText("title").split(";")[0]!.trim()]),
    );
    return { value, isDefinite: true };
  } catch (error) {
    // Old releases lack the service, and some users may not call it.
    if (![403, 404, 406].includes(getSapErrorInfo(error)?.status ?? 0)) throw error;
    return { isDefinite: isRefusedBySap(error) };
  }
}

async function getComponents(adt: AdtClient): Promise<Map<string, string> | undefined> {
  const getComponentsMaxAgeMs = (result: OptionalResult<unknown>) => result.value ? Infinity : getMaxAgeMs(result);
  return (await adt.cache.components.getValue(() => readComponents(adt), getComponentsMaxAgeMs)).value;
}

/** The release of SAP_BASIS, such as `758`. */
export const getSapRelease = async (adt: AdtClient): Promise<string | undefined> =>
  (await getComponents(adt))?.get("SAP_BASIS");

/** SAP BTP's ABAP environment, or another system that allows cloud development only. */
export const isCloud = async (adt: AdtClient): Promise<boolean> =>
  (await getComponents(adt))?.has("SAP_CLOUD") ?? false;

/** The rows of T000, with `MANDT` and `CCCATEGORY`. If SAP truncates them, the production clients are still included. */
export async function readClients(adt: AdtClient): Promise<Row[]> {
  const operation = "read the clients";
  const selectClients = (...conditions: Condition[]) =>
    selectRows(adt, { tables: [fromTable("T000", "MANDT CCCATEGORY", ...conditions)], limit: MAX_CLIENTS });
  const { rows, isComplete } = await selectClients();
  if (rows.length === 0 || !rows.every((row) => "MANDT" in row && "CCCATEGORY" in row)) {
    throw createUnreadableError(operation, "not a list of clients");
  }
  if (isComplete) return rows;
  const production = await selectClients(matchValue("CCCATEGORY", "P"));
  if (!production.isComplete) throw createUnreadableError(operation, "a truncated list");
  return [...rows.filter((row) => row.CCCATEGORY !== "P"), ...production.rows];
}

async function readProductionClients(adt: AdtClient, retryCount = 1): Promise<OptionalResult<string[]>> {
  try {
    const rows = await readClients(adt);
    return { value: rows.filter((row) => row.CCCATEGORY === "P").map((row) => row.MANDT!), isDefinite: true };
  } catch (error) {
    if (isSqlRefusal(error)) {
      if (isRefusedBySap(error)) return { isDefinite: true };
      // A gateway may block SQL permanently, so a repeated refusal holds for this call.
      return retryCount > 0 ? readProductionClients(adt, retryCount - 1) : { isDefinite: false };
    }
    if (!isFailure(error, "sap", "unreadable")) throw error;
    if (retryCount > 0 && getSapErrorInfo(error)?.status === 500) return readProductionClients(adt, retryCount - 1);
    throw new Failure("refused", `Cannot tell whether this is a production system. ${error.message}`, {
      next: connectionMessages.retryCall,
      cause: error,
    });
  }
}

/** The clients that SAP marks as production, or `undefined` if it refuses the query. Throws on any other failure. */
export async function getProductionClients(adt: AdtClient): Promise<string[] | undefined> {
  return (await adt.cache.productionClients.getValue(() => readProductionClients(adt), getMaxAgeMs)).value;
}
