import { nameFailedSystem, readBothSystems, type SystemPair } from "../../adt/compare/comparison.ts";
import { compareObject, comparePackage, compareTransport } from "../../adt/compare/scopes.ts";
import { getIdentity } from "../../adt/system.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { objectMessages } from "../../messages/objects.ts";
import { systemMessages } from "../../messages/systems.ts";
import { MAIN_SYSTEM_NAME } from "../../settings/settings.ts";
import { getSystemName } from "../../settings/system-selection.ts";
import { objectUri, packageName, text, transport } from "../parameters.ts";
import { getOutputBudget } from "../source/read.ts";
import { defineTool, type Env } from "../tool.ts";
import { formatComparison } from "./report.ts";

/** Without `otherSystem`: the main system, or the only other one. */
async function resolveSystemPair(env: Env, otherSystem: string | undefined): Promise<SystemPair> {
  const name = getSystemName(env.settings);
  const otherNames = env.systems.names.filter((each) => each !== name);
  const defaultName = otherNames.length === 1 ? otherNames[0] : otherNames.find((each) => each === MAIN_SYSTEM_NAME);
  const otherName = otherSystem?.trim().toLowerCase() ?? defaultName;
  if (!otherName || !otherNames.includes(otherName)) {
    throw new Failure("input", `otherSystem must be ${otherNames.join(" or ")}, as system is ${name}`, {
      next: systemMessages.selectSystem,
    });
  }
  const other = await env.systems.getSystem(otherName).catch((error) => {
    throw isFailure(error) ? nameFailedSystem(error, otherName) : error;
  });
  return [{ name, adt: env.adt }, { name: otherName, adt: other.adt }];
}

/** Copies of a system can share its ID, and systems behind a web dispatcher can share an address, so both must match. */
function assertDifferentAddresses(systems: SystemPair): void {
  const [first, second] = systems.map(({ adt: { logon: { settings } } }) => settings.origin + settings.pathPrefix);
  if (first !== second) return;
  throw new Failure("settings", `${systems[0].name} and ${systems[1].name} are the same system, at ${first}`, {
    next: systemMessages.correctSystemAddress,
  });
}

export const compareTool = defineTool({
  name: "adt_compare",
  toolset: "core",
  effect: "read",
  requiredFeature: "systems",
  description:
    "Compare active versions on system and otherSystem: an object and those it uses directly, a package tree, or a request's objects. Gives what differs, what is missing, and diffs.",
  input: { objectUri: objectUri.optional(), package: packageName, transport, otherSystem: text.optional() },
  async run(args, env) {
    const scopes =
      ([[args.objectUri, compareObject], [args.package, comparePackage], [args.transport, compareTransport]] as const)
        .filter(([target]) => target);
    if (scopes.length !== 1) {
      throw new Failure("input", "Give exactly one of objectUri, package and transport", {
        next: connectionMessages.correctArguments,
      });
    }
    const [target, compareScope] = scopes[0]!;
    const systems = await resolveSystemPair(env, args.otherSystem);
    // A system that cannot be reached fails the call here, instead of failing each object.
    const [first, second] = await readBothSystems(systems, getIdentity);
    if (first.system === second.system) assertDifferentAddresses(systems);
    const comparison = await compareScope(systems, target!);
    if (args.objectUri && comparison.dependencies && comparison.objects[0]!.missingIn.length === 2) {
      throw new Failure("notFound", `${comparison.objects[0]!.label} has no active version on either system`, {
        next: objectMessages.findWithSearch,
      });
    }
    const note = first.language === second.language
      ? undefined
      : `Texts are in the logon languages, ${first.language ?? "unknown"} and ${
        second.language ?? "unknown"
      }, and may differ for that reason.`;
    return formatComparison(comparison, systems, {
      maxChars: getOutputBudget(env),
      maxRows: env.settings.defaultMaxRows,
      note,
    });
  },
});
