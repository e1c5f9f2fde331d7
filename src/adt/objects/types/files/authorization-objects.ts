// The file of an authorization object.
import { createDefinitionContent } from "./definitions.ts";
import { type Definition, getHeader } from "./fields.ts";
import type { FileMapping } from "./mapping.ts";

/** The tenth field is FIEL0. */
const FIELD_TAGS = [..."1234567890"].map((digit) => `FIEL${digit}`);
const DEFAULT_FLAGS = { criticality: "N", privileged: "A", ownContext: "A" };

export const authorizationObjectFiles: FileMapping = {
  listPrerequisites: ({ texts }) =>
    JSON.parse(texts.main!).fields.map(({ name }: Definition) => ({ directoryType: "AUTH", name })),
  serialize({ name, texts }, { language, reportOmission }) {
    const { description, objectClass, fields, activities, ...flags } = JSON.parse(texts.main!);
    for (const [key, value] of Object.entries(DEFAULT_FLAGS)) {
      if (flags[key] && flags[key] !== value) reportOmission(`${key} of an authorization object`);
    }
    return {
      TOBJ: {
        OBJCT: name,
        ...Object.fromEntries(FIELD_TAGS.map((tag, index) => [tag, fields[index]?.name])),
        OCLSS: objectClass,
      },
      TOBJT: { LANGU: language, OBJECT: name, TTEXT: description },
      TACTZ: { TACTZ: activities.map(({ code }: Definition) => ({ BROBJ: name, ACTVT: code })) },
    };
  },
  parse(input) {
    const header = getHeader(input, "TOBJ", "OBJCT");
    header.ignoreElements("BNAME");
    const [description, objectClass] = [getHeader(input, "TOBJT", "OBJECT").getText("TTEXT"), header.getText("OCLSS")];
    // A write removes the rows that it omits only if the definition has every key.
    return createDefinitionContent("SUSO", input.name, {
      description,
      objectClass,
      ...DEFAULT_FLAGS,
      fields: FIELD_TAGS.flatMap((tag) => header.getText(tag) || []).map((name) => ({ name })),
      activities: input.values.getRows("TACTZ").map((row) => {
        row.ignoreElements("BROBJ");
        return { code: row.getText("ACTVT") };
      }),
    });
  },
};
