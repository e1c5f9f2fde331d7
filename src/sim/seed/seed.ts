import type { System } from "../state/system.ts";
import { addObject, type ObjectSpec } from "./add-object.ts";
import { invoicing } from "./invoicing.ts";
import { getSalesSpecs } from "./sales.ts";
import { sampleData } from "./sample-data.ts";
import { standardObjects } from "./standard.ts";

const SEEDED_AT = new Date("2026-01-15T09:30:00Z");

function getPackageSpecs({ release }: System): ObjectSpec[] {
  const createPackageSpec = (name: string, description: string, overrides: Partial<ObjectSpec>) => ({
    type: "DEVC",
    name,
    description,
    ...overrides,
  });
  const cloudLocal = { softwareComponent: "ZLOCAL", transportLayer: "" };
  return [
    createPackageSpec("BASIS", "SAP Basis", {
      author: "SAP",
      properties: { softwareComponent: "SAP_BASIS", transportLayer: "SAP" },
    }),
    createPackageSpec("VA", "Sales", {
      author: "SAP",
      properties: { softwareComponent: "SAP_APPL", transportLayer: "SAP" },
    }),
    createPackageSpec("ZDEMO", "Invoicing", {}),
    ...(release.isCloud
      ? [
        createPackageSpec("ZLOCAL", "Local development", { properties: { ...cloudLocal, packageType: "structure" } }),
        createPackageSpec(release.localPackage, "Local objects", { package: "ZLOCAL" }),
      ]
      : [createPackageSpec("$TMP", "Temporary Objects (never transported!)", { author: "SAP" })]),
  ];
}

export function seedSystem(system: System): void {
  for (const user of ["DEVELOPER", "COLLEAGUE"]) system.users.setPassword(user, "demo");
  const specs = [
    ...getPackageSpecs(system),
    ...standardObjects.map((spec) => ({ ...spec, package: "BASIS", author: "SAP" })),
    ...sampleData.map((spec) => ({ ...spec, package: "BASIS", author: "SAP" })),
    ...getSalesSpecs(system.release).map((spec) => ({ ...spec, package: "VA", author: "SAP" })),
    ...invoicing.map((spec) => ({ ...spec, package: "ZDEMO" })),
  ];
  for (const spec of specs) addObject(system, spec);
  for (const object of system.repository.getAll()) {
    object.createdAt = SEEDED_AT;
    for (const { active } of object.parts.values()) if (active) active.changedAt = SEEDED_AT;
  }
  system.transports.create("DEVELOPER", "Invoicing: next changes");
}
