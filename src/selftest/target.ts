// Chooses the names and the package of the throwaway objects, within the write policy.
import { toSapObject } from "../adt/objects/object.ts";
import { abapPackage } from "../adt/objects/types/packages.ts";
import { abapInterface } from "../adt/objects/types/programs.ts";
import { assertPackageExists } from "../adt/search/package-tree.ts";
import { checkTransport } from "../adt/transport/check.ts";
import { Failure } from "../base/failure.ts";
import { parseXml } from "../base/xml.ts";
import { isPermittedPackage } from "../change/policy/policy.ts";
import { selftestMessages } from "../messages/selftest.ts";
import { Chain, type Target } from "./chain.ts";
import { ROOT_CHAIN } from "./cleanup.ts";
import { createSample } from "./lifecycle.ts";
import { assertResult, type Session } from "./session.ts";

const CLOUD_PARENT_PACKAGE = "ZLOCAL";

export interface TargetPlan extends Target {
  /** If set, `packageName` is a throwaway package to create below this one. */
  parentPackage?: string;
}

/** The shortest customer prefix leaves the most characters of a table name's 16. */
function selectPrefix(allowedPrefixes: string[]): string | undefined {
  return allowedPrefixes.map((prefix) => prefix.replace(/\*$/, "") || "Z")
    .filter((prefix) => /^([YZ]|\/\w+\/)\w*$/.test(prefix))
    .toSorted((a, b) => a.length - b.length)[0];
}

/** Sends no write. Throws if the settings permit no name or not the package. */
export async function planTarget(session: Session, requestedPackage: string | undefined): Promise<TargetPlan> {
  const { adt, release, record, settings: { writes } } = session;
  const prefix = selectPrefix(writes.allowedPrefixes);
  if (!prefix) {
    const message = `None of the permitted prefixes (${writes.allowedPrefixes.join(", ")}) is Y, Z or a namespace`;
    throw new Failure("refused", message, { next: selftestMessages.permitPrefix });
  }
  const namePrefix = prefix + record.runId;
  const parentPackage = release.isCloud && !requestedPackage ? CLOUD_PARENT_PACKAGE : undefined;
  const { name } = toSapObject(abapPackage, requestedPackage ?? (parentPackage ? `${namePrefix}Z` : "$TMP"));
  if (!isPermittedPackage(writes, name)) {
    const message = `The package ${name} is not among the permitted ones (${writes.allowedPackages?.join(", ")})`;
    throw new Failure("refused", message, { next: selftestMessages.chooseLocalPackage });
  }
  if (requestedPackage) await assertPackageExists(adt, name);
  const plan = { namePrefix, packageName: name, parentPackage };
  if (requestedPackage && !await isLocalPackage(session, plan)) throw createTransportRefusal(name);
  return plan;
}

const createTransportRefusal = (packageName: string) =>
  new Failure("refused", `SAP records the changes in ${packageName} in a transport request`, {
    next: selftestMessages.chooseLocalPackage,
  });

async function isLocalPackage({ adt }: Session, { namePrefix, packageName }: Target): Promise<boolean> {
  if (packageName.startsWith("$")) return true;
  return (await checkTransport(adt, toSapObject(abapInterface, namePrefix), packageName, true)).isLocal;
}

/** Creates the throwaway package, if `plan` has one. Returns false if no object can be created. */
export async function prepareTarget(session: Session, plan: TargetPlan): Promise<boolean> {
  const { namePrefix, packageName, parentPackage } = plan;
  if (!parentPackage) return true;
  const chain = new Chain(session, ROOT_CHAIN, { namePrefix, packageName: parentPackage });
  const isLocal = await session.runStep("local package", "check the transport", async () => {
    const isLocal = await isLocalPackage(session, chain.target);
    const { body } = session.recorder.listExchanges("/transportchecks").at(-1)!.response!;
    await session.runProbe("localTransportCheck", async () => {
      const root = await parseXml(body);
      assertResult(root, "The transport check is not XML");
      return ["KORRFLAG", "RECORDING"].filter((flag) => root.find(flag)?.text === "X").join(", ") || "none";
    });
    if (!isLocal) throw createTransportRefusal(parentPackage);
  });
  return isLocal && createSample(chain, { object: toSapObject(abapPackage, packageName) }, "local package");
}
