import { Failure } from "../../base/failure.ts";
import type { Method } from "../../icf/methods.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { LANGUAGES } from "../../messages/localized-text.ts";
import { z } from "zod";
import { omitIfEmpty } from "../../base/collections.ts";
import { text } from "../parameters.ts";
import { defineTool } from "../tool.ts";

export const createExplainFieldsTool = (methods: readonly Method[]) =>
  defineTool({
    name: "explain_fields",
    toolset: "repository",
    effect: "read",
    description: "Meanings and code values of result fields: those named, those of one tool, or all.",
    input: { fields: z.array(text).optional(), method: text.optional(), language: z.enum(LANGUAGES).optional() },
    truncationHint: "Give fields or method.",
    async run(args, { settings }) {
      const { explainField, KNOWN_FIELDS: knownFields } = await import("./field-descriptions.ts");
      const requestedMethod = args.method?.trim().toLowerCase();
      const method = methods.find(({ tool, remoteName }) =>
        tool === requestedMethod || remoteName.toLowerCase() === requestedMethod
      );
      if (requestedMethod && !method) {
        throw new Failure("input", `There is no method ${requestedMethod.slice(0, 80)}`, {
          next: connectionMessages.correctArguments,
          details: { methods: methods.map(({ tool }) => tool) },
        });
      }
      const names = args.fields?.map((name) => name.trim().toUpperCase()) ?? method?.fields ?? knownFields;
      const entries = names.map((name) => [name, explainField(name, args.language ?? settings.language)] as const);
      const unknownFields = entries.filter(([, entry]) => !entry).map(([name]) => name);
      return {
        method: method && { name: method.remoteName, origin: method.origin, example: method.example },
        fields: Object.fromEntries(entries),
        unknown: omitIfEmpty(unknownFields),
      };
    },
  });
