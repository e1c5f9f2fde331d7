// The risks that come from objects outside the request: local ones, and those in other open requests.
import { ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { readMetadata } from "../objects/metadata.ts";
import { getDirectoryType, getTypeName } from "../objects/object-types.ts";
import { getPart, type SapObject } from "../objects/object.ts";
import { getUsagePrecedence, type Usage } from "../objects/types/transport-content.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { listExactHits } from "../search/search.ts";
import { readContent } from "../source/content.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { checkTransport, type RequestHeader } from "../transport/check.ts";
import type { Directory } from "./directory.ts";
import type { ObjectChange } from "./object-changes.ts";
import type { ObjectUsage } from "./references.ts";
import { listNumberedVersions, type ReleaseHistory } from "./release-history.ts";
import { type ImportRisk, mergeFindings, type RiskFindings } from "./risk.ts";
import { findUsedMembers, listAddedMembers } from "./unreleased-members.ts";

export interface Dependency extends ObjectUsage {
  change: ObjectChange;
}

export interface RiskContext {
  adt: AdtClient;
  history: ReleaseHistory;
  directory?: Directory;
}

const CUSTOMER_NAME = /^(?:[YZ/$]|E[YZ]|(?:SAP)?[LM][YZ])/;
/** The object directory does not list the members of a function group. */
const MEMBER_USAGES: Usage[] = ["function"];

export const formatRequests = (requests: RequestHeader[]) =>
  requests.map(({ number, owner }) => `${number} of ${owner}`).join(", ");

export async function checkObject({ adt, history }: RiskContext, object: SapObject, packageName: string) {
  if (packageName.startsWith("$")) return { isLocal: true, otherRequests: [] };
  const { isLocal, lockingRequests } = await checkTransport(adt, object, packageName, false);
  return { isLocal, otherRequests: lockingRequests.filter(({ number }) => !history.isOwnNumber(number)) };
}

async function assessObject(
  context: RiskContext,
  object: SapObject,
  packageName: string,
  changes: ObjectChange[],
): Promise<Partial<RiskFindings>> {
  const { adt, history, directory } = context;
  const directoryType = getDirectoryType(object.type.id);
  const uses = `${object.type.collection ? getTypeName(object.type) : directoryType} ${object.name}`;
  const { isLocal, otherRequests } = await checkObject(context, object, packageName);
  const requests = isLocal ? undefined : otherRequests.map(({ number }) => number);
  const createRisk = (kind: ImportRisk["kind"], { label }: ObjectChange, text: string): ImportRisk => (
    { kind, object: label, uses, requests, text: `${label} ${text}` }
  );
  if (isLocal) {
    const text = `uses ${uses}, which is in the local package ${packageName} and is never transported`;
    return { risks: changes.map((change) => createRisk("localObject", change, text)) };
  }
  if (otherRequests.length === 0) return {};

  const location = `the open request ${formatRequests(otherRequests)}`;
  const part = getPart(object);
  const versions = part.kind.language || part.kind.codec ? await listNumberedVersions(adt, part) : undefined;
  const baseline = await history.readBaseline(versions ?? []);
  const wasDelivered = directory?.wasDelivered(directoryType, object.name);
  if (!baseline && (wasDelivered ?? !versions)) {
    if (wasDelivered && object.type.isPackage) return {};
    return { notChecked: [`${uses} is used, and is in ${location}, but has no released version to compare with`] };
  }
  if (!baseline) {
    const text = `needs ${uses}, which was never released and is only in ${location}`;
    return { risks: changes.map((change) => createRisk("newInOtherRequest", change, text)) };
  }
  const members = listAddedMembers(part, baseline.text, (await readContent(adt, part, "active")).text);
  const risks = await awaitAllResults(changes.map(async (change) => {
    const names = (await findUsedMembers(change, part, members)).join(", ");
    return names ? [createRisk("changedInOtherRequest", change, `uses ${names} of ${uses}, added in ${location}`)] : [];
  }));
  return { risks: risks.flat() };
}

async function assessName(context: RiskContext, name: string, dependencies: Dependency[]): Promise<RiskFindings> {
  const hits = await listExactHits(context.adt, name);
  const findHit = ({ usage }: Dependency) =>
    hits.filter(({ type }) => getUsagePrecedence(usage, type) >= 0)
      .sort((a, b) => getUsagePrecedence(usage, a.type) - getUsagePrecedence(usage, b.type))[0];
  const findings = [...Map.groupBy(dependencies, findHit)].map(async ([hit, hitDependencies]) => {
    // Without a hit, the name is that of a type in another include, or of a generated object.
    const object = hit && tryParsePartUri(hit.uri, hit)?.object;
    if (!object) return {};
    const packageName = object.type.isPackage ? name : hit.package ??
      (await readMetadata(context.adt, object).catch(ignoreFailureKinds("notFound")))?.package ?? "";
    return assessObject(context, object, packageName, [...new Set(hitDependencies.map(({ change }) => change))]);
  });
  return mergeFindings(await awaitAllResults(findings));
}

export async function reportFailure(
  label: string,
  pending: Promise<Partial<RiskFindings>>,
): Promise<Partial<RiskFindings>> {
  const result = await pending.catch(tolerateFailure);
  return isFailure(result) ? { notChecked: [`${label}: ${result.message}`] } : result;
}

/** Without `directory`, only names in a customer or partner namespace are looked up. */
export async function findDependencyRisks(context: RiskContext, dependencies: Dependency[]): Promise<RiskFindings> {
  const { directory } = context;
  const candidates = dependencies.filter(({ name, usage }) =>
    directory?.isCandidate(name) || (!directory || MEMBER_USAGES.includes(usage)) && CUSTOMER_NAME.test(name)
  );
  const findings = [...Map.groupBy(candidates, ({ name }) => name)].map(([name, nameDependencies]) =>
    reportFailure(`The use of ${name}`, assessName(context, name, nameDependencies))
  );
  return mergeFindings(await awaitAllResults(findings));
}

/** Subobjects are locked separately, so two requests can each hold a part of one class or program. */
export function findSharedObjectRisk(context: RiskContext, change: ObjectChange): Promise<Partial<RiskFindings>> {
  const { label, object, isWhole, packageName } = change;
  if (!object || isWhole || !packageName) return Promise.resolve({});
  const findings = checkObject(context, object, packageName).then(({ otherRequests }) => {
    const requests = otherRequests.map(({ number }) => number);
    const text = `Other parts of ${label} are in the open request ${formatRequests(otherRequests)}. ` +
      "Its diff includes their changes, which this request does not carry";
    return { risks: requests.length ? [{ kind: "sharedObject" as const, object: label, requests, text }] : [] };
  });
  return reportFailure(`Other requests with parts of ${label}`, findings);
}
