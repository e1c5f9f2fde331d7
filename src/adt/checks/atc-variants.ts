// SAP accepts any variant name, and silently runs the variant DEFAULT in place of an unknown one.
import { findSimilarNames } from "../../abap/similarity.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { createWildcardMatcher } from "../../base/wildcard.ts";
import { checkMessages } from "../../messages/checks.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { parseSapName } from "../objects/object.ts";
import { matchValue } from "../sql/conditions.ts";
import { selectRows } from "../sql/select.ts";
import { fromTable } from "../sql/tables.ts";
import { WORKLISTS_PATH } from "./atc-worklist.ts";

export interface AtcVariant {
  name: string;
  /** False if SAP cannot be asked whether the variant exists. */
  isConfirmed: boolean;
}

const MAX_SUGGESTIONS = 20;
const MAX_VARIANTS = 5000;

const ignoreUnavailable = ignoreFailureKinds("sap", "notFound", "unsupported", "unreadable");

async function readSystemVariant(adt: AdtClient): Promise<string | undefined> {
  const root = await adt.requestXml({ operation: "read the ATC settings", path: "atc/customizing" }, "customizing")
    .catch(createMissingServiceHandler(adt, WORKLISTS_PATH, "ATC"));
  return root.findAll("property").find((each) => each.getAttribute("name") === "systemCheckVariant")?.getAttribute(
    "value",
  ).trim();
}

async function requestVariants(adt: AdtClient, pattern: string): Promise<string[] | undefined> {
  const root = await adt.requestXml({
    operation: "list the ATC variants",
    path: "atc/variants",
    query: { name: pattern },
    accept: "application/vnd.sap.adt.nameditems.v1+xml",
  }, "namedItemList").catch(ignoreUnavailable);
  return root?.findAll("namedItem").map((item) => item.getChildText("name"));
}

/** All variants that ATC can run. `undefined` if neither the variant service nor SQL is available. */
async function readVariantNames(adt: AdtClient): Promise<string[] | undefined> {
  const names = await requestVariants(adt, "*");
  if (names?.length) return names;
  const tables = [fromTable("SCICHKV_HD", "CHECKVNAME", matchValue("CIUSER", " "))];
  const table = await selectRows(adt, { tables, limit: MAX_VARIANTS }).catch(ignoreUnavailable);
  return table?.rows.map((row) => row.CHECKVNAME!.trim()) ?? names;
}

/** In `pattern`, `*` matches any text. */
export async function listVariants(adt: AdtClient, pattern: string) {
  const [systemVariant, names] = await Promise.all([readSystemVariant(adt), readVariantNames(adt)]);
  return { systemVariant, names: names?.filter(createWildcardMatcher(pattern.trim().toUpperCase())).sort() };
}

/** `undefined` if neither the variant service nor SQL is available. ATC cannot run a user's private variant. */
async function checkVariantExists(adt: AdtClient, name: string): Promise<boolean | undefined> {
  const [systemVariant, matches] = await Promise.all([readSystemVariant(adt), requestVariants(adt, name)]);
  if (name === systemVariant || matches?.includes(name)) return true;
  const tables = [fromTable("SCICHKV_HD", "CIUSER", matchValue("CHECKVNAME", name))];
  const table = await selectRows(adt, { tables, limit: 100 }).catch(ignoreUnavailable);
  return matches || table ? Boolean(table?.rows.some((row) => !row.CIUSER?.trim())) : undefined;
}

async function suggestVariants(adt: AdtClient, requestedName: string) {
  const names = await readVariantNames(adt);
  const variants = names && findSimilarNames(names, requestedName, MAX_SUGGESTIONS);
  return { passed: false, variants, moreVariants: names && names.length - variants!.length || undefined };
}

/** Without `requestedName`, the system's variant. */
export async function resolveVariant(adt: AdtClient, requestedName?: string): Promise<AtcVariant> {
  const name = requestedName ? parseSapName(requestedName) : await readSystemVariant(adt);
  if (!name) {
    throw new Failure("sap", "Cannot run ATC: the system has no default check variant, so nothing was checked", {
      next: checkMessages.selectVariant,
      details: await suggestVariants(adt, "DEFAULT"),
    });
  }
  const exists = !requestedName || await checkVariantExists(adt, name);
  if (exists !== false) return { name, isConfirmed: exists === true };
  throw new Failure("notFound", `Cannot run ATC: check variant ${name} does not exist, so nothing was checked`, {
    next: checkMessages.selectVariant,
    details: await suggestVariants(adt, name),
  });
}
