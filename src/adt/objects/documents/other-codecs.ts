// The definitions of message classes, packages, service bindings and a table's technical settings.
import { createDocumentCodec } from "./codec.ts";
import { descriptionField } from "./data-types.ts";
import { booleanKind, createDigitsKind, createEnumKind, createNameKind, createTextKind } from "./values.ts";

export const messageClassCodec = createDocumentCodec({
  label: "message class",
  prefix: "mc",
  namespace: "http://www.sap.com/adt/MessageClass",
  fields: [descriptionField, {
    key: "messages",
    selector: "messages",
    rows: {
      identityKeys: ["number"],
      deletionMarker: "deletedmessages",
      fields: [
        { key: "number", selector: "@msgno", kind: createDigitsKind(3) },
        { key: "text", selector: "@msgtext", kind: createTextKind(73) },
        { key: "selfExplanatory", selector: "@selfexplainatory", kind: booleanKind },
      ],
    },
  }],
});

export const packageCodec = createDocumentCodec({
  label: "package",
  prefix: "pak",
  namespace: "http://www.sap.com/adt/packages",
  fields: [
    descriptionField,
    {
      key: "packageType",
      selector: "attributes@packageType",
      kind: createEnumKind("development", "structure", "main"),
    },
    { key: "recordChanges", selector: "attributes@recordChanges", kind: booleanKind },
    { key: "superPackage", selector: "superPackage@adtcore:name", kind: createNameKind() },
    { key: "applicationComponent", selector: "applicationComponent@name", kind: createNameKind(24) },
    { key: "softwareComponent", selector: "transport/softwareComponent@name", kind: createNameKind() },
    { key: "transportLayer", selector: "transport/transportLayer@name", kind: createNameKind(4) },
    ...["translation", "useAccesses", "packageInterfaces", "subPackages"].map((selector) => ({ selector })),
  ],
});

export const serviceBindingCodec = createDocumentCodec({
  label: "service binding",
  prefix: "srvb",
  namespace: "http://www.sap.com/adt/ddic/ServiceBindings",
  fields: [
    descriptionField,
    { key: "serviceName", selector: "services@name", kind: createNameKind() },
    { key: "serviceVersion", selector: "services/content@version", kind: createDigitsKind(4), initial: "0001" },
    { key: "serviceDefinition", selector: "services/content/serviceDefinition@adtcore:name", kind: createNameKind() },
    { key: "bindingType", selector: "binding@type", kind: createNameKind(), initial: "ODATA" },
    { key: "bindingVersion", selector: "binding@version", kind: createEnumKind("V4", "V2") },
    {
      key: "category",
      selector: "binding@category",
      kind: {
        initial: "0",
        expected: "UI or WebAPI",
        parse: (stored) => ({ 0: "UI", 1: "WebAPI" })[stored] ?? stored,
        serialize(input) {
          if (/^(ui|0)$/i.test(String(input))) return "0";
          return /^(web[ _]?api|1)$/i.test(String(input)) ? "1" : undefined;
        },
      },
    },
    { key: "implementation", selector: "binding/implementation@adtcore:name", kind: createNameKind() },
  ],
  deriveValues(changed, stored) {
    const { serviceDefinition, serviceName } = { ...stored, ...changed };
    return serviceDefinition ? { serviceName: serviceName || serviceDefinition } : "it needs a serviceDefinition";
  },
});

export const tableSettingsCodec = createDocumentCodec({
  label: "technical settings",
  prefix: "ts",
  namespace: "http://www.sap.com/dictionary/table/settings",
  fields: [
    { key: "dataClass", selector: "dataClassCategory", kind: createNameKind(5) },
    { key: "sizeCategory", selector: "sizeCategory", kind: createEnumKind(..."0123456789") },
    { key: "buffering", selector: "buffering/allowed", kind: createEnumKind("N", "X", "A") },
    { key: "bufferingType", selector: "buffering/type", kind: createEnumKind("", "P", "G", "X") },
    { key: "bufferedKeyFields", selector: "buffering/areaKeyFields", kind: createDigitsKind(3) },
    { key: "storageType", selector: "storageType", kind: createNameKind(1) },
    { key: "logging", selector: "loggingEnabled", kind: booleanKind },
  ],
});
