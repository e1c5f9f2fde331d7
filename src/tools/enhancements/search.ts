// Decides what an address names, and describes its enhancements. The keys are public result fields.
import type { AdtClient } from "../../adt/client.ts";
import { readTransaction } from "../../adt/definitions/transactions.ts";
import { type BadiDefinition, findBadi, readSpotBadis } from "../../adt/enhancements/badi-definitions.ts";
import { canHostPlugins, listHostObjects } from "../../adt/enhancements/options.ts";
import { selectClassicBadis } from "../../adt/enhancements/registrations.ts";
import { isUri, parseIdentifier } from "../../adt/objects/identifiers.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { findTypesByName, formatTypeAndName, getTypeName } from "../../adt/objects/object-types.ts";
import { getObjectLabel, parseSapName, type SapObject } from "../../adt/objects/object.ts";
import { parseAddressWords, resolveObject } from "../../adt/objects/resolve.ts";
import { formatBadi } from "../../adt/objects/documents/enhancement-codecs.ts";
import { abapClass, program } from "../../adt/objects/types/programs.ts";
import { canHaveAppends, listAppends } from "../../adt/search/appends.ts";
import { SqlUnavailableError } from "../../adt/sql/query.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { extensionMessages } from "../../messages/extensions.ts";
import { objectMessages } from "../../messages/objects.ts";
import { readBadiImplementations } from "./implementations.ts";
import { describeProgram } from "./program-enhancements.ts";
import { EnhancementReport } from "./report.ts";

const MAX_LISTED_MAIN_PROGRAMS = 20;

async function describeBadis(adt: AdtClient, report: EnhancementReport, badis: BadiDefinition[]) {
  const getImplementations = await readBadiImplementations(adt, report, badis.map(({ name }) => name), []);
  const entries = badis.map((badi) => ({ ...formatBadi(badi), implementations: getImplementations(badi.name) }));
  return { badis: report.selectEntries("badis", entries) ?? [] };
}

/** A migrated BAdI is both new and classic. `undefined` if `name` is neither. */
async function describeNamedBadi(adt: AdtClient, report: EnhancementReport, name: string) {
  const [badi, [classic] = []] = await Promise.all([
    findBadi(adt, name),
    report.awaitOptional("Classic BAdIs", selectClassicBadis(adt, "EXIT_NAME", [name])),
  ]);
  if (!badi && !classic) return undefined;
  const getImplementations = await readBadiImplementations(adt, report, [name], classic ? [name] : []);
  const implementations = getImplementations(name);
  return {
    ...badi ? { ...formatBadi(badi), spot: badi.spot.name } : { name, interface: classic?.INTER_NAME },
    classic: classic && true,
    sapInternal: badi?.isInternal || classic?.INTERNAL === "X" || undefined,
    implementations: implementations && (report.selectEntries("implementations", implementations) ?? []),
  };
}

async function resolveTransactionTarget(adt: AdtClient, code: string): Promise<SapObject> {
  const createError = (reason: string) =>
    new Failure("unsupported", `Cannot determine the program of transaction ${code}: ${reason}`, {
      next: extensionMessages.passProgram,
    });
  const transaction = await readTransaction(adt, code).catch((error) => {
    throw error instanceof SqlUnavailableError ? createError(error.message) : error;
  });
  if (transaction?.className && !transaction.program) {
    return resolveObject(adt, `${getTypeName(abapClass)} ${transaction.className}`);
  }
  if (!transaction?.program) throw createError("it names none");
  return resolveObject(adt, `${getTypeName(program)} ${transaction.program}`);
}

async function describeTable(adt: AdtClient, report: EnhancementReport, table: SapObject) {
  const [, appends] = await Promise.all([
    readMetadata(adt, table),
    report.awaitOptional("Appends", listAppends(adt, table)),
  ]);
  const entries = appends?.map((append) => ({ objectUri: formatTypeAndName(append), state: "active" }));
  return { appends: entries && (report.selectEntries("appends", entries) ?? []) };
}

async function describeObject(adt: AdtClient, report: EnhancementReport, object: SapObject): Promise<object> {
  const objectUri = formatTypeAndName(object);
  if (object.type.startsProgram) {
    return {
      transaction: object.name,
      ...await describeObject(adt, report, await resolveTransactionTarget(adt, object.name)),
    };
  }
  if (object.type.enhancementKind === "spot") {
    return { objectUri, ...await describeBadis(adt, report, await readSpotBadis(adt, object)) };
  }
  if (canHaveAppends(object)) return { objectUri, ...await describeTable(adt, report, object) };
  if (!canHostPlugins(object)) {
    throw new Failure(
      "input",
      `The ${getObjectLabel(object)} is not a program, class, group, table, transaction or BAdI`,
      {
        next: connectionMessages.correctArguments,
      },
    );
  }
  const [host, ...otherHosts] = await listHostObjects(adt, object);
  if (!host) {
    throw new Failure("input", `The ${getObjectLabel(object)} has no main program`, {
      next: extensionMessages.passProgram,
    });
  }
  return {
    objectUri,
    mainProgram: host.uri === object.uri ? undefined : formatTypeAndName(host),
    otherMainPrograms: otherHosts.length
      ? otherHosts.slice(0, MAX_LISTED_MAIN_PROGRAMS).map(formatTypeAndName)
      : undefined,
    ...await describeProgram(adt, report, object, host),
  };
}

/** A BAdI is not an object of its own, so a name that resolves to its spot or to nothing is looked up as one. */
async function describeAddress(adt: AdtClient, report: EnhancementReport, identifier: string): Promise<object> {
  const { name, typeName } = parseAddressWords(parseIdentifier(identifier).address);
  const isBadiType = findTypesByName(typeName ?? "").some(({ enhancementKind }) => enhancementKind === "spot");
  const mayBeBadi = !isUri(identifier) && (!typeName || isBadiType);
  const object = await resolveObject(adt, identifier).catch((error) => {
    if (!mayBeBadi || !isFailure(error, "notFound")) throw error;
  });
  const isOtherObject = object && object.type.aliases.length > 0 && object.name === name.toUpperCase();
  const badi = mayBeBadi && !isOtherObject ? await describeNamedBadi(adt, report, parseSapName(name)) : undefined;
  if (badi) return badi;
  if (object) return describeObject(adt, report, object);
  throw new Failure("notFound", `No object or BAdI ${name.toUpperCase()} was found`, {
    next: objectMessages.findWithSearch,
    details: report.getSummaryFields(),
  });
}

export async function findEnhancements(
  adt: AdtClient,
  args: { objectUri: string; contains?: string },
): Promise<object> {
  const report = new EnhancementReport(args.contains);
  return { ...await describeAddress(adt, report, args.objectUri), ...report.getSummaryFields() };
}
