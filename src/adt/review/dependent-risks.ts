// The risk for released objects outside the request: they use a member that the request removes.
import { filterUsedMembers, getMemberKey, type Member } from "../../abap/members-used.ts";
import { listAddedStatements } from "../../abap/word-statements.ts";
import { uniqueBy } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { getTypeName } from "../objects/object-types.ts";
import { getParts, type Part, type SapObject } from "../objects/object.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { readReferencingObjects } from "../search/where-used.ts";
import { readContent } from "../source/content.ts";
import { checkObject, formatRequests, reportFailure, type RiskContext } from "./dependency-risks.ts";
import type { ObjectChange } from "./object-changes.ts";
import { listNumberedVersions } from "./release-history.ts";
import { mergeFindings, type RiskFindings } from "./risk.ts";
import { inheritsMembers, listAddedMembers, listDdlWords } from "./unreleased-members.ts";

interface Removal {
  change: ObjectChange;
  members: Member[];
}

const MAX_USERS = 100;

const hasMembers = ({ kind }: Part) => kind.language === "abap" || kind.language === "ddl";

/** If `hasCorrection`, only the released code that `part` no longer has counts: a name in any other still resolves. */
async function listNeededMembers(
  { adt, history }: RiskContext,
  part: Part,
  { change, members }: Removal,
  hasCorrection: boolean,
) {
  const baseline = await history.readBaseline(await listNumberedVersions(adt, part) ?? []);
  if (!baseline) return [];
  const correctedText = hasCorrection ? (await readContent(adt, part, "active")).text : "";
  if (part.kind.language === "ddl") {
    const [releasedWords, correctedWords] = [listDdlWords(baseline.text), listDdlWords(correctedText)];
    return members.filter(({ name }) => releasedWords.has(name) && !correctedWords.has(name)).map(getMemberKey);
  }
  const statements = listAddedStatements(correctedText, baseline.text);
  const scope = { ownerName: change.name, isInherited: inheritsMembers(baseline.text, change.name) };
  return filterUsedMembers(members, statements, scope).map(getMemberKey);
}

async function assessUser(
  context: RiskContext,
  user: SapObject,
  packageName: string,
  removal: Removal,
): Promise<Partial<RiskFindings>> {
  const { isLocal, otherRequests } = await checkObject(context, user, packageName);
  if (isLocal) return {};
  const hasCorrection = otherRequests.length > 0;
  const parts = getParts(user).filter(hasMembers);
  const names = new Set(
    (await awaitAllResults(parts.map((part) => listNeededMembers(context, part, removal, hasCorrection)))).flat(),
  );
  if (names.size === 0) return {};
  const { label } = removal.change;
  const correction = hasCorrection
    ? `its correction is only in the open request ${formatRequests(otherRequests)}`
    : "no open request has a correction";
  const text = `${label} removes ${[...names].join(", ")}, which the released ${getTypeName(user.type)} ${user.name} ` +
    `uses; ${correction}`;
  return {
    risks: [{ kind: "removedMember", object: label, requests: otherRequests.map(({ number }) => number), text }],
  };
}

async function assessRemovals(context: RiskContext, change: ObjectChange, changes: ObjectChange[]) {
  if (change.state === "deleted") {
    return { notChecked: [`The users of the deleted ${change.label}: where-used needs an existing object`] };
  }
  const main = change.parts.find(({ part }) => part.name === "main" && hasMembers(part));
  const baseline = await main?.pendingBaseline;
  if (!main || !baseline || isFailure(baseline)) return {};
  const members = listAddedMembers(main.part, main.text, baseline.text);
  if (members.length === 0) return {};

  const ownUris = new Set(changes.map(({ object }) => object?.uri));
  const references = (await readReferencingObjects(context.adt, main.part.object)).flatMap((reference) => {
    const user = tryParsePartUri(reference.uri, reference)?.object;
    return user && !ownUris.has(user.uri) ? [{ user, packageName: reference.package ?? "" }] : [];
  });
  const users = uniqueBy(references, ({ user }) => user.uri);
  const findings = await awaitAllResults(
    users.slice(0, MAX_USERS).map(({ user, packageName }) =>
      assessUser(context, user, packageName, { change, members })
    ),
  );
  const excessCount = users.length - MAX_USERS;
  const notChecked = excessCount > 0 ? [`${excessCount} users of ${change.label}, which loses members`] : [];
  return mergeFindings([...findings, { notChecked }]);
}

/** `changes` are all objects of the request. */
export async function findDependentRisks(context: RiskContext, changes: ObjectChange[]): Promise<RiskFindings> {
  const findings = changes.map((change) =>
    reportFailure(`The users of members that ${change.label} removes`, assessRemovals(context, change, changes))
  );
  return mergeFindings(await awaitAllResults(findings));
}
