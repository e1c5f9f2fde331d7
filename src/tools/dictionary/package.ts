import { toSapObject } from "../../adt/objects/object.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import { createObject } from "../../change/commands/single.ts";
import { dictionaryMessages } from "../../messages/dictionary.ts";
import { text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { assertRequiredInputs, describeDescriptionInput, describeNameInput } from "./missing-inputs.ts";

export const createPackageTool = defineTool({
  name: "adt_create_package",
  toolset: "core",
  effect: "create",
  description: "Create a package with its parent's software component and transport layer. $ names are local.",
  input: { name: text.optional(), superPackage: text.optional(), description: text.optional(), transport },
  run(args, env) {
    assertRequiredInputs("package_creation", args.name, args, {
      name: describeNameInput(30),
      superPackage: { label: dictionaryMessages.superPackageLabel, hint: dictionaryMessages.superPackageHint },
      description: describeDescriptionInput(60),
    });
    const creation = { description: args.description, package: args.superPackage };
    return createObject(env, toSapObject(abapPackage, args.name), creation, args);
  },
});
