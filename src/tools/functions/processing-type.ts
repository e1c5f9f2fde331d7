// The processing type of a new function module, which SAP accepts only in a save after the creation.
import { findUpdateModuleHeading } from "../../abap/function-module.ts";
import { normalizeSource } from "../../abap/text.ts";
import { getPart, type Part, type SapObject } from "../../adt/objects/object.ts";
import { NORMAL, parseProcessingType, PROCESSING_TYPES, REMOTE_ENABLED } from "../../adt/objects/processing-types.ts";
import { createInitialRewrite, type Rewrite } from "../../change/commands/rewrite.ts";
import { attributeMessages } from "../../messages/attributes.ts";
import { assertRequiredInputs } from "../dictionary/missing-inputs.ts";
import { assertUnused } from "../parameters.ts";

interface ProcessingTypeInput {
  source?: string;
  remoteEnabled?: boolean;
  processingType?: string;
}

/** An SE37 source marks an update module without naming its kind, so the kind is asked. */
function selectProcessingType({ name }: SapObject, args: ProcessingTypeInput): string {
  if (findUpdateModuleHeading(normalizeSource(args.source ?? ""))) {
    assertRequiredInputs("missing_inputs", name, args, {
      processingType: { label: attributeMessages.processingTypeLabel, hint: PROCESSING_TYPES.join(", ") },
    });
  }
  if (!args.processingType) return args.remoteEnabled ? REMOTE_ENABLED : NORMAL;
  const processingType = parseProcessingType(args.processingType);
  if (processingType !== REMOTE_ENABLED) assertUnused(args, ["remoteEnabled"], `with processingType ${processingType}`);
  return processingType;
}

/** Returns no write for a normal module, or for a type without a processing type. */
export function createProcessingTypeWrites(object: SapObject, args: ProcessingTypeInput): [Part, Rewrite][] {
  if (!object.type.parts.processingType) {
    assertUnused(args, ["processingType"], `with the ${object.type.label} ${object.name}, only with a function module`);
    return [];
  }
  const [part, processingType] = [getPart(object, "processingType"), selectProcessingType(object, args)];
  return processingType === NORMAL ? [] : [[part, createInitialRewrite(part, processingType)]];
}
