import { z } from "zod";
import { needsLength } from "../../adt/objects/documents/built-in.ts";
import { domainCodec, LABEL_LIMITS } from "../../adt/objects/documents/data-types.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { dataElement, domain } from "../../adt/objects/types/dictionary.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { createObject, requirePackage } from "../../change/commands/single.ts";
import { dictionaryMessages } from "../../messages/dictionary.ts";
import { objectMessages } from "../../messages/objects.ts";
import { assertUnused, count, packageName, text, transport } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";
import { assertRequiredInputs, describeDescriptionInput, describeNameInput } from "./missing-inputs.ts";

const optionalText = text.optional();

/** Parses `CHAR`, `char(10)` or `abap.dec(15,2)`. */
function parseDataType(input: string | undefined) {
  const [, datatype = input, length, decimals] =
    /^(?:abap\.)?(\w+)(?:\((\d+)(?:,(\d+))?\))?$/i.exec(input?.replace(/\s/g, "") ?? "") ?? [];
  return { datatype, length: Number(length) || undefined, decimals: Number(decimals) || undefined };
}

export const createDomainTool = defineTool({
  name: "adt_create_domain",
  toolset: "core",
  effect: "create",
  description: "Create and activate a domain.",
  input: {
    name: optionalText,
    description: optionalText,
    datatype: optionalText.describe("CHAR NUMC DEC DATS INT4…"),
    length: count,
    decimals: count,
    fixedValues: z.array(z.object({ value: optionalText, low: optionalText, high: optionalText, text: optionalText }))
      .optional()
      .describe("Each a value, or an interval from low to high"),
    package: packageName,
    transport,
  },
  run(input, env) {
    const type = parseDataType(input.datatype);
    const conflictingSizes = (["length", "decimals"] as const).filter((size) =>
      type[size] && type[size] !== input[size]
    );
    assertUnused(input, conflictingSizes, `with the different size in datatype ${input.datatype}`);
    for (const fixedValue of input.fixedValues ?? []) {
      if (fixedValue.low && fixedValue.low !== fixedValue.value) {
        assertUnused(fixedValue, ["value"], `with low ${fixedValue.low} in fixedValues`);
      }
    }
    const args = { ...input, length: input.length || type.length, decimals: input.decimals || type.decimals };
    const inputs = {
      name: describeNameInput(30),
      description: describeDescriptionInput(60),
      datatype: {
        label: dictionaryMessages.dataTypeLabel,
        hint: "CHAR, NUMC, DEC, CURR, QUAN, DATS, TIMS, INT4, STRING",
      },
    };
    const length = needsLength(type.datatype ?? "") &&
      { length: { label: dictionaryMessages.lengthLabel, hint: dictionaryMessages.lengthHint } };
    assertRequiredInputs("missing_inputs", args.name, args, { ...inputs, ...length } as typeof inputs);
    // `parseArguments` drops an empty `value`, so the default restores it.
    const fixedValues = args.fixedValues?.map(({ value = "", low = value, ...rest }) => ({ low, ...rest }));
    const definition = JSON.stringify({
      dataType: type.datatype,
      length: args.length,
      decimals: args.decimals,
      // Without this flag, SAP rejects a lowercase fixed value or converts it to upper case.
      lowercase: fixedValues?.some(({ low, high = "" }) => /\p{Ll}/u.test(low + high)),
      fixedValues,
    });
    const creation = { description: args.description, package: args.package, text: definition };
    return createObject(env, toSapObject(domain, args.name), creation, args);
  },
});

/** Returns the built-in type of `domainObject`. Throws if it is missing, or if the data element `object` exists. */
async function readDomainType(env: Env, domainObject: SapObject, object: SapObject) {
  const [domainMetadata, existingElement] = await Promise.all([
    // 7.50 has data elements, but shows its domains as stubs only.
    readMetadata(env.adt, domainObject).catch(ignoreFailureKinds("notFound", "unsupported")),
    readMetadata(env.adt, object).catch(ignoreFailureKinds("notFound")),
  ]);
  if (existingElement?.unchangeable) throw existingElement.unchangeable;
  if (existingElement) {
    throw new Failure("conflict", `The data element ${object.name} exists already`, {
      next: objectMessages.chooseOtherName,
    });
  }
  if (!domainMetadata) {
    throw new Failure(
      "notFound",
      `Cannot create data element ${object.name}: the domain ${domainObject.name} does not exist`,
      {
        next: dictionaryMessages.createDomainFirst,
      },
    );
  }
  const { dataType, length, decimals } = domainCodec.getValues(domainMetadata.document);
  return { dataType, length, decimals };
}

const createLabelSchema = (labelKind: keyof typeof LABEL_LIMITS) => z.string().max(LABEL_LIMITS[labelKind]).optional();

export const createDataElementTool = defineTool({
  name: "adt_create_dataelement",
  toolset: "core",
  effect: "create",
  description: "Create and activate a data element on an existing domain. Absent labels are derived.",
  input: {
    name: optionalText,
    domain: optionalText,
    description: optionalText,
    labels: z.object({
      short: createLabelSchema("short"),
      medium: createLabelSchema("medium"),
      long: createLabelSchema("long"),
      heading: createLabelSchema("heading"),
    })
      .optional()
      .describe("At most 10, 20, 40, 55 characters"),
    package: packageName,
    transport,
  },
  async run(args, env) {
    assertRequiredInputs("missing_inputs", args.name, args, {
      name: describeNameInput(30),
      domain: { label: dictionaryMessages.domainLabel, hint: dictionaryMessages.domainHint },
      description: describeDescriptionInput(60),
    });
    const object = toSapObject(dataElement, args.name);
    const creation = requirePackage(env, object, { description: args.description, package: args.package });
    const domainObject = toSapObject(domain, args.domain);
    const inputLabels: Record<string, string | undefined> = args.labels ?? {};
    // A missing label defaults to the longest of the other labels and the description that fits its limit.
    const texts = [...Object.values(inputLabels), args.description].filter((label) => label !== undefined)
      .sort((a, b) => b.length - a.length);
    const labels = Object.entries(LABEL_LIMITS)
      .map((
        [label, maxLength],
      ) => [`${label}Label`, inputLabels[label] ?? texts.find(({ length }) => length <= maxLength)]);
    const type = await readDomainType(env, domainObject, object);
    const text = JSON.stringify({
      typeKind: "domain",
      typeName: domainObject.name,
      ...type,
      ...Object.fromEntries(labels),
    });
    return createObject(env, object, { ...creation, text }, args);
  },
});
