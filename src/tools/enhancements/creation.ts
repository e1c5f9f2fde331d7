// Turns the arguments for a new source plug-in or BAdI implementation into its type and creation input.
import { findExplicitOption } from "../../abap/enhancement-calls.ts";
import type { AdtClient } from "../../adt/client.ts";
import { assertTypeIsSupported, createMissingServiceError } from "../../adt/discovery.ts";
import { completeImplementations, createEnhancementInputError } from "../../adt/enhancements/badi-references.ts";
import {
  canHostPlugins,
  type EnhancementOption,
  getHostProgramName,
  listHostObjects,
  listOptions,
} from "../../adt/enhancements/options.ts";
import { badiImplementationCodec } from "../../adt/objects/documents/enhancement-codecs.ts";
import { type Creation, getObjectLabel, parseSapName, type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { parseAddressWords, resolveObject } from "../../adt/objects/resolve.ts";
import { badiImplementation, sourcePlugin } from "../../adt/objects/types/enhancements.ts";
import { readContent } from "../../adt/source/content.ts";
import { isCloud } from "../../adt/system.ts";
import { Failure } from "../../base/failure.ts";
import { createElement } from "../../base/xml.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { assertUnused } from "../parameters.ts";

export interface EnhancementInput {
  source?: string;
  enhances?: string;
  option?: string;
  implementingClass?: string;
  filter?: string;
}

type CreationInput = Pick<Creation, "text" | "properties">;

const MAX_LISTED_OPTIONS = 20;

async function resolveHost(adt: AdtClient, enhances: string): Promise<SapObject> {
  const object = await resolveObject(adt, enhances);
  if (!canHostPlugins(object)) {
    throw createEnhancementInputError(`The ${getObjectLabel(object)} has no enhancement options`);
  }
  const hosts = await listHostObjects(adt, object);
  if (hosts.length === 1) return hosts[0]!;
  throw createEnhancementInputError(
    `The ${getObjectLabel(object)} has ${hosts.length} main programs: enhances must name one`,
    {
      mainPrograms: hosts.map(({ name }) => name),
    },
  );
}

/** The option list does not name the spot of an explicit point, but the statement does. */
async function readSpotName(adt: AdtClient, { explicitName, part }: EnhancementOption): Promise<string> {
  if (!explicitName) return "";
  const statement = part && findExplicitOption((await readContent(adt, part, "active")).text, explicitName);
  if (statement && !statement.isSection) return statement.spot;
  const reason = statement
    ? "no request is known that replaces an enhancement section"
    : "its spot cannot be determined";
  throw new Failure("unsupported", `Cannot create a plug-in at ${explicitName}: ${reason}`, {
    next: connectionMessages.useSapGui,
  });
}

async function preparePlugin(adt: AdtClient, enhances: string, input: EnhancementInput): Promise<CreationInput> {
  assertUnused(input, ["implementingClass", "filter"], "with option");
  const [host, isCloudSystem] = await Promise.all([resolveHost(adt, enhances), isCloud(adt)]);
  // BTP lists the collection, but without a media type.
  if (isCloudSystem) throw createMissingServiceError("creation of source plug-ins");
  const options = await listOptions(adt, host);
  const option = options.find(({ fullName }) => fullName.toUpperCase() === input.option!.trim().toUpperCase());
  if (!option) {
    throw createEnhancementInputError(
      `The ${getObjectLabel(host)} has no enhancement option ${input.option!.slice(0, 300)}`,
      {
        options: options.length <= MAX_LISTED_OPTIONS ? options.map(({ fullName }) => fullName) : undefined,
      },
    );
  }
  return {
    text: input.source,
    properties: {
      name: host.name,
      type: host.type.id,
      uri: host.uri,
      hostLabel: host.type.label,
      id: "1",
      spotname: await readSpotName(adt, option),
      programname: getHostProgramName(host),
      enhmode: option.isStatic ? "S" : "D",
      full_name: option.fullName,
    },
  };
}

/** Completes a scratch document, so that a wrong BAdI or filter is rejected before anything is created. */
async function prepareBadiImplementation(adt: AdtClient, text: string): Promise<CreationInput> {
  const document = createElement("enho:objectData");
  badiImplementationCodec.merge(document, text);
  if (!document.find("badiImplementation")) {
    throw createEnhancementInputError("source must have at least one of implementations");
  }
  await completeImplementations(adt, document);
  return { text, properties: badiImplementation.creation!.parseProperties!(document) };
}

function buildDefinition(name: string, { enhances, implementingClass, filter }: EnhancementInput): string {
  const badi = parseSapName(parseAddressWords(enhances!).name);
  return JSON.stringify({ implementations: [{ name, badi, implementingClass, filter }] });
}

/** `object` has the type that `source` alone selects. */
export async function prepareEnhancement(
  adt: AdtClient,
  object: SapObject,
  input: EnhancementInput,
): Promise<[SapObject, CreationInput]> {
  const { source, enhances, option, implementingClass } = input;
  const hasDefinition = object.type.enhancementKind === "badi" && Boolean(source);
  if (hasDefinition) assertUnused(input, ["enhances", "option", "implementingClass", "filter"], "with a JSON source");
  else if (!enhances || !option && !implementingClass) {
    throw createEnhancementInputError(
      "An enhancement needs enhances and option (a source plug-in), or enhances and implementingClass (a BAdI implementation)",
    );
  } else if (!option) {
    assertUnused(input, ["source"], "with implementingClass: create the class as an object of its own");
  }
  const type = option ? sourcePlugin : badiImplementation;
  await assertTypeIsSupported(adt, type);
  const creation = option
    ? await preparePlugin(adt, enhances!, input)
    : await prepareBadiImplementation(adt, hasDefinition ? source! : buildDefinition(object.name, input));
  return [toSapObject(type, object.name), creation];
}
