// A request for a decision by the user. It is thrown to abort the change, and rendered as a non-error result.
import { createLocalizedText, type LocalizedText } from "../../messages/localized-text.ts";
import { questionMessages } from "../../messages/questions.ts";

export interface ClarificationOption {
  action: string;
  label: LocalizedText | string;
  description: LocalizedText | string;
  requiredInputs?: string[];
  /** The argument that chooses this option, such as `transport`. */
  [argument: string]: unknown;
}

export interface MissingField {
  name: string;
  label: LocalizedText;
  hint: LocalizedText | string;
}

export class ClarificationRequest extends Error {
  constructor(
    readonly topic: "package" | "transport" | "package_creation" | "missing_inputs" | "confirmation",
    readonly text: LocalizedText,
    readonly object: string,
    readonly options: ClarificationOption[],
    readonly missingFields?: MissingField[],
  ) {
    super(text.en);
  }
}

export function createPackageClarification(object: string, isLocalAllowed: boolean): ClarificationRequest {
  const createOption = {
    action: "create_package",
    label: questionMessages.createPackageLabel,
    description: questionMessages.createPackageDescription,
    requiredInputs: ["name", "superPackage", "description"],
  };
  const localOption = {
    action: "keep_local",
    label: questionMessages.keepLocalLabel,
    description: questionMessages.keepLocalDescription,
    package: "$TMP",
  };
  return new ClarificationRequest(
    "package",
    questionMessages.askForPackage(object),
    object,
    isLocalAllowed ? [createOption, localOption] : [createOption],
  );
}

export class ConfirmationRequest extends ClarificationRequest {
  /** `consequenceIds` identify what `sentences` describe. */
  constructor(object: string, readonly sentences: LocalizedText[], readonly consequenceIds: string[]) {
    const text = createLocalizedText((language) =>
      questionMessages.askForConfirmation(sentences.map((each) => each[language]).join(" "))[language]
    );
    super("confirmation", text, object, [
      { action: "confirm", label: questionMessages.confirmLabel, description: questionMessages.confirmDescription },
      { action: "cancel", label: questionMessages.cancelLabel, description: questionMessages.cancelDescription },
    ]);
  }
}
