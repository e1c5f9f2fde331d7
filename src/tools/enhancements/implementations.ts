// Describes BAdIs and customer exits with their implementations. The keys are public result fields.
import type { AdtClient } from "../../adt/client.ts";
import { getImplementationAddress } from "../../adt/enhancements/plugins.ts";
import {
  selectBadiImplementations,
  selectClassicClasses,
  selectClassicImplementations,
  selectExitEnhancements,
  selectExitProjects,
} from "../../adt/enhancements/registrations.ts";
import { getTypeName } from "../../adt/objects/object-types.ts";
import { abapClass } from "../../adt/objects/types/programs.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import type { EnhancementReport } from "./report.ts";

const toState = (isActive: boolean) => isActive ? "active" : "inactive";

/** The lookup returns `undefined` if the implementations cannot be read. A migrated classic BAdI has both kinds. */
export async function readBadiImplementations(
  adt: AdtClient,
  report: EnhancementReport,
  names: string[],
  classicNames: string[],
): Promise<(badiName: string) => object[] | undefined> {
  const [rows, classicRows] = await Promise.all([
    report.awaitOptional("BAdI implementations", selectBadiImplementations(adt, [...names, ...classicNames])),
    report.awaitOptional("Classic BAdI implementations", selectClassicImplementations(adt, classicNames)),
  ]);
  const classRows = await report.awaitOptional(
    "The classes of classic BAdI implementations",
    selectClassicClasses(adt, classicRows?.map(({ IMP_NAME }) => IMP_NAME!) ?? []),
  );
  return (badiName) => {
    if (!rows || !classicRows && classicNames.includes(badiName)) return undefined;
    const implementations = rows.filter(({ BADI_NAME }) => BADI_NAME === badiName).map((row) => ({
      name: row.BADI_IMPL,
      objectUri: getImplementationAddress(row.ENHNAME!),
      state: toState(row.ACTIVE === "X"),
    }));
    const classicGroups = Map.groupBy(
      classicRows?.filter((row) => row.EXIT_NAME === badiName) ?? [],
      (row) => row.IMP_NAME,
    );
    const classicImplementations = [...classicGroups].map(([name, filterRows]) => {
      const className = classRows?.find(({ IMP_NAME }) => IMP_NAME === name)?.IMP_CLASS;
      return {
        name,
        objectUri: className && `${getTypeName(abapClass)} ${className}`,
        state: toState(filterRows[0]!.ACTIVE === "X"),
        filterValues: omitIfEmpty(filterRows.flatMap(({ FLT_VAL }) => FLT_VAL || [])),
      };
    });
    return [
      ...implementations,
      ...classicImplementations.filter(({ name }) => !implementations.some((each) => each.name === name)),
    ];
  };
}

/** The lookup returns the SMOD enhancement and the CMOD project of an exit function module. */
export async function readExitAssignments(
  adt: AdtClient,
  report: EnhancementReport,
  moduleNames: string[],
): Promise<(moduleName: string) => object> {
  const enhancements = await report.awaitOptional(
    "The enhancements of customer exits",
    selectExitEnhancements(adt, moduleNames),
  );
  const projects = await report.awaitOptional(
    "The projects of customer exits",
    selectExitProjects(adt, enhancements?.map(({ NAME }) => NAME!) ?? []),
  );
  return (moduleName) => {
    const enhancement = enhancements?.find(({ MEMBER }) => MEMBER === moduleName)?.NAME;
    if (!enhancement || !projects) return { enhancement };
    const project = projects.find(({ MEMBER }) => MEMBER === enhancement);
    return { enhancement, project: project?.NAME, state: project ? toState(project.STATUS === "A") : "in no project" };
  };
}
