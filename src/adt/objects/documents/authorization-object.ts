// The definition of an authorization object.
import { createDocumentCodec } from "./codec.ts";
import { descriptionField } from "./data-types.ts";
import { createNameKind, type ValueKind } from "./values.ts";

const twoCharacterKind = createNameKind(2);
const activityKind: ValueKind = {
  ...twoCharacterKind,
  expected: "an activity code, such as 03",
  serialize: (input) => twoCharacterKind.serialize(input)?.padStart(2, "0"),
};

export const authorizationObjectCodec = createDocumentCodec({
  label: "authorization object",
  prefix: "suso",
  namespace: "http://www.sap.com/iam/suso",
  fields: [
    descriptionField,
    { key: "objectClass", selector: "content/objectClassName", kind: createNameKind(4) },
    { key: "criticality", selector: "content/criticality", kind: createNameKind(1), initial: "N" },
    { key: "privileged", selector: "content/privileged", kind: createNameKind(1), initial: "A" },
    { key: "ownContext", selector: "content/ownContext", kind: createNameKind(1), initial: "A" },
    {
      key: "fields",
      selector: "content/authFields/authField",
      rows: {
        identityKeys: ["name"],
        minCount: 1,
        maxCount: 10,
        fields: [{ key: "name", selector: "name", kind: createNameKind(10) }],
      },
    },
    {
      key: "activities",
      selector: "content/activities/activity",
      rows: { identityKeys: ["code"], fields: [{ key: "code", selector: "code", kind: activityKind }] },
    },
  ],
  requiredKeys: ["objectClass", "fields"],
});
