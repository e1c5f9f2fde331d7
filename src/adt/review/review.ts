// Reviews a transport request: what it changes, and what can break when it is imported.
import { hasDynamicTarget } from "../../abap/indirect-references.ts";
import { listAddedStatements } from "../../abap/word-statements.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { getUsagePrecedence } from "../objects/types/transport-content.ts";
import { isOpen, type TransportRequest } from "../transport/request.ts";
import { type Dependency, findDependencyRisks, findSharedObjectRisk } from "./dependency-risks.ts";
import { findDependentRisks } from "./dependent-risks.ts";
import { type Directory, readDirectory } from "./directory.ts";
import { type ObjectChange, type PartChange, readObjectChanges } from "./object-changes.ts";
import { findObjectUsages } from "./references.ts";
import { type Baseline, ReleaseHistory } from "./release-history.ts";
import { type ImportRisk, mergeFindings, type RiskFindings } from "./risk.ts";

export interface ReviewedPart extends Omit<PartChange, "pendingBaseline"> {
  /** An address such as `CLAS ZCL_X testclasses`. */
  label: string;
  baseline?: Baseline;
}

export interface ReviewedObject {
  label: string;
  /** `new`: never released before. `noHistory`: it may have been, but there is no version to compare with. */
  state: "new" | "compared" | "noHistory" | "deleted" | "notRead";
  isWhole: boolean;
  parts: ReviewedPart[];
}

export interface Review extends RiskFindings {
  objects: ReviewedObject[];
}

const MAX_LISTED_LINES = 10;

/** The references to objects that the request does not hold. */
function listDependencies(changes: ObjectChange[]): Dependency[] {
  const changesByName = Map.groupBy(changes, ({ name }) => name);
  return changes.flatMap((change) =>
    findObjectUsages(change).map((usage) => ({ ...usage, change })).filter(({ name, usage }) =>
      !changesByName.get(name)?.some(({ object, directoryType }) =>
        getUsagePrecedence(usage, object?.type.id ?? directoryType) >= 0
      )
    )
  );
}

function findDraftRisks(object: string, parts: ReviewedPart[]): ImportRisk[] {
  const drafts = parts.filter(({ draftAuthor }) => draftAuthor !== undefined);
  if (drafts.length === 0) return [];
  const partNames = drafts.map(({ part }) => part.name).join(", ");
  const authors = [...new Set(drafts.flatMap(({ draftAuthor }) => draftAuthor || []))].join(" and ");
  const details = (partNames === "main" ? "" : ` (${partNames})`) + (authors && ` by ${authors}`);
  return [{ kind: "inactive", object, text: `${object} has an inactive version${details}, which is not exported` }];
}

function findPartRisks(object: string, reviewed: ReviewedPart): RiskFindings {
  const { label, part, text, baseline } = reviewed;
  const risks: ImportRisk[] = [];
  const { detectDataLoss, storage } = part.object.type;
  // Whether a structure or a data element is stored in a table depends on its users.
  const losses = baseline && part.name === "main" && storage?.isTable?.(text) && detectDataLoss?.(baseline.text, text);
  if (losses && losses.length) {
    risks.push({ kind: "dataLoss", object, text: `Importing ${label} can destroy stored data: ${losses.join("; ")}` });
  }
  const addedStatements = part.kind.language === "abap" ? listAddedStatements(baseline?.text ?? "", text) : [];
  const lines = addedStatements.filter(hasDynamicTarget).map(({ line }) => line);
  const lineList = lines.slice(0, MAX_LISTED_LINES).join(", ") + (lines.length > MAX_LISTED_LINES ? ", …" : "");
  return { risks, notChecked: lines.length ? [`${label}: the targets of dynamic statements (line ${lineList})`] : [] };
}

function getObjectState(change: ObjectChange, parts: ReviewedPart[], directory?: Directory): ReviewedObject["state"] {
  const { state, isWhole, object, directoryType, name } = change;
  if (state !== "read") return state;
  if (parts.some(({ baseline }) => baseline)) return "compared";
  // SAP records a new object with a whole entry, and a new member of a function group with one of its own.
  if (parts.length === 0 || !isWhole && !object?.group) return "noHistory";
  if (parts[0]!.releasedVersion) return "new";
  return directory?.wasDelivered(directoryType, name) ?? !parts[0]!.isVersioned ? "noHistory" : "new";
}

async function reviewObject(change: ObjectChange, directory?: Directory) {
  const baselines = await awaitAllResults(change.parts.map(({ pendingBaseline }) => pendingBaseline));
  const failures = baselines.filter((baseline) => isFailure(baseline));
  const parts = change.parts.map((each, index): ReviewedPart => {
    const baseline = baselines[index];
    const label = each.part.name === "main" ? change.label : `${change.label} ${each.part.name}`;
    return { ...each, label, baseline: isFailure(baseline) ? undefined : baseline };
  });
  const state = failures.length ? "noHistory" : getObjectState(change, parts, directory);
  const notChecked = [...change.notChecked, ...failures.map(({ message }) => `${change.label}: ${message}`)];
  return {
    object: { label: change.label, state, isWhole: change.isWhole, parts },
    findings: mergeFindings([
      { risks: findDraftRisks(change.label, parts), notChecked },
      ...parts.map((part) => findPartRisks(change.label, part)),
    ]),
  };
}

/** A read that fails is reported in `notChecked`. Dependencies are assessed as they are now, also for a released request. */
export async function reviewRequest(
  adt: AdtClient,
  request: TransportRequest,
): Promise<Review> {
  const history = new ReleaseHistory(adt, request);
  const isReleased = !isOpen(request);
  const changes = await readObjectChanges({ adt, history, isReleased }, request);
  const dependencies = listDependencies(changes);
  const names = [...dependencies, ...changes.filter(({ state }) => state === "read")].map(({ name }) => name);
  const [directory, sharingFindings] = await Promise.all([
    readDirectory(adt, request, [...new Set(names)]),
    awaitAllResults(isReleased ? [] : changes.map((change) => findSharedObjectRisk({ adt, history }, change))),
  ]);
  const [reviewed, dependencyFindings, dependentFindings] = await Promise.all([
    awaitAllResults(changes.map((change) => reviewObject(change, directory))),
    findDependencyRisks({ adt, history, directory }, dependencies),
    findDependentRisks({ adt, history }, isReleased ? [] : changes),
  ]);
  const notChecked = directory || dependencies.length === 0
    ? []
    : ["SAP ran no SQL, so only used objects with a customer name (Y, Z or a namespace) were looked up"];
  return {
    objects: reviewed.map(({ object }) => object),
    ...mergeFindings([
      ...reviewed.map(({ findings }) => findings),
      dependencyFindings,
      dependentFindings,
      ...sharingFindings,
      {
        notChecked,
      },
    ]),
  };
}
