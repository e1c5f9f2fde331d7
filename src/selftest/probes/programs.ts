// Probes of sources, descriptions and text elements.
import { requestActivation } from "../../adt/checks/activation.ts";
import { getSapErrorInfo } from "../../adt/errors.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { getLockTargetUri, getPart, type SapObject } from "../../adt/objects/object.ts";
import { parseReference, searchObjects } from "../../adt/search/search.ts";
import { matchPattern } from "../../adt/sql/conditions.ts";
import { selectRows } from "../../adt/sql/select.ts";
import { fromTable } from "../../adt/sql/tables.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { parseXml } from "../../base/xml.ts";
import type { Chain } from "../chain.ts";
import { assertResult, getStepLabel, type Session } from "../session.ts";
import { fetchSource } from "./classes.ts";

const MAX_SEARCH_HITS = 100;

export async function probeNewProgram(chain: Chain, program: SapObject): Promise<void> {
  const { session } = chain;
  let isCreated = false;
  await session.runProbe("newProgramType", async () => {
    await chain.createEmptyObject(program, { "program:programType": "modulePool" });
    isCreated = true;
    return (await readMetadata(session.adt, program)).document.getAttribute("programType") === "modulePool";
  });
  if (!isCreated) return;
  await session.runProbe("trailingBlanks", async () => {
    await chain.saveVerbatim(program, "main", `PROGRAM ${program.name}.  \n* Draft`);
    return /\. {2}\r?\n/.test((await fetchSource(session, program, "inactive")).body);
  });
  await session.runProbe("newActiveVersion", async () => {
    const response = await fetchSource(session, program, "active").catch(ignoreFailureKinds("notFound"));
    return !response ? "missing" : response.body.includes("* Draft") ? "the draft" : "another text";
  });
  await session.runProbe("duplicateCreate", async () => {
    await chain.sendCreateRequest(program).catch(() => {});
    const response = session.recorder.listExchanges(program.type.collection).at(-1)?.response;
    assertResult(response, "SAP did not respond");
    return String(response.status);
  });
}

export async function probeTextElements(chain: Chain, program: SapObject): Promise<void> {
  const { session, session: { adt } } = chain;
  const uri = getLockTargetUri(getPart(program, "symbols"));
  let isSaved = false;
  await session.runProbe("textActivation", async () => {
    await chain.saveVerbatim(program, "symbols", "@MaxLength:20\n001=Second");
    isSaved = true;
    const pool = await adt.requestXml({ operation: "read the texts", path: uri, query: { version: "inactive" } });
    return pool.getAttribute("version") === "inactive";
  });
  await session.runProbe("textOwnerDraft", async () => {
    assertResult(isSaved, "The text elements were not saved");
    await requestActivation(adt, [{ uri, name: program.name }], { preaudit: false });
    return (await readMetadata(adt, program)).hasDraft;
  });
  await session.runProbe(
    "headingKeys",
    () =>
      chain.saveVerbatim(program, "headings", "LISTHEADER=First").then(() => true, (error) => {
        if (getSapErrorInfo(error)?.status !== 406) throw error;
        return false;
      }),
  );
}

export async function probeDescriptionChange(chain: Chain, object: SapObject): Promise<void> {
  const { session } = chain;
  const [subject, operation] = [object.type.label, "change the description"];
  const description = `${chain.getDescription(object)}2`;
  const isChanged = await session.runStep(subject, operation, async () => {
    await session.callTool("adt_set_attributes", { objectUri: object.uri, description });
    assertResult((await readMetadata(session.adt, object)).description === description, "The description is unchanged");
  });
  if (!isChanged) return;
  // The tool activates only if SAP reports a draft.
  const activations = session.recorder.listExchanges("/activation", getStepLabel(subject, operation));
  await session.runProbe("descriptionDraft", () => activations.length > 0);
}

export function probeSearchDescriptions(chain: Chain, ...objects: SapObject[]): Promise<void> {
  const { session } = chain;
  return session.runProbe("searchDescriptions", async () => {
    await searchObjects(session.adt, { query: `${chain.target.namePrefix}*`, maxResults: MAX_SEARCH_HITS });
    // `searchObjects` discards the descriptions in question.
    const root = await parseXml(session.recorder.listExchanges("/search").at(-1)!.response!.body);
    const hits = root!.getChildren("objectReference").map(parseReference);
    return objects.every((object) => {
      const hit = hits.find(({ name }) => name === object.name);
      assertResult(hit?.description, `The search has no description of ${object.name}`);
      return hit.description === chain.getDescription(object);
    });
  });
}

export async function probeSourceTimestamps(session: Session, object: SapObject): Promise<void> {
  let time: string | undefined;
  await session.runProbe("sourceTimestamps", async () => {
    const tables = [fromTable("REPOSRC", "UTIME", matchPattern("PROGNAME", `${object.name}*`))];
    time = (await selectRows(session.adt, { tables, limit: 1 })).rows[0]?.UTIME;
    return Boolean(time);
  });
  await session.runProbe("timeFormat", () => {
    assertResult(time, "No timestamp was read");
    return /^\d{6}$/.test(time) ? "HHMMSS" : /^\d\d:\d\d:\d\d$/.test(time) ? "HH:MM:SS" : "another format";
  });
}
