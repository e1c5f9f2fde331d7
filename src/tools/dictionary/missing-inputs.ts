import { ClarificationRequest, type MissingField } from "../../change/plan/clarification.ts";
import { dictionaryMessages } from "../../messages/dictionary.ts";

const isMissing = (value: unknown) => value === undefined || typeof value === "string" && value.trim() === "";

/** Throws one clarification request for all missing `fields`. Call it before the first request to SAP. */
export function assertRequiredInputs<Args extends object, Name extends keyof Args & string>(
  topic: "missing_inputs" | "package_creation",
  objectName: string | undefined,
  args: Args,
  fields: Record<Name, Omit<MissingField, "name">>,
): asserts args is Args & { [Key in Name]-?: NonNullable<Args[Key]> } {
  const missing = (Object.keys(fields) as Name[]).filter((name) => isMissing(args[name]));
  if (missing.length === 0) return;
  throw new ClarificationRequest(
    topic,
    dictionaryMessages.askForInputs(missing.join(", ")),
    objectName?.trim().toUpperCase() ?? "",
    [{
      action: "provide_inputs",
      label: dictionaryMessages.provideInputsLabel,
      description: dictionaryMessages.provideInputsDescription,
      requiredInputs: missing,
    }],
    missing.map((name) => ({ name, ...fields[name] })),
  );
}

export const describeNameInput = (maxLength: number) => ({
  label: dictionaryMessages.nameLabel,
  hint: dictionaryMessages.describeNameLimit(String(maxLength)),
});
export const describeDescriptionInput = (maxLength: number) => ({
  label: dictionaryMessages.descriptionLabel,
  hint: dictionaryMessages.describeDescriptionLimit(String(maxLength)),
});
