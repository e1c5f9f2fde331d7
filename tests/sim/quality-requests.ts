import { ADT, CORE } from "./raw-client.ts";

export const FEED = { accept: "application/atom+xml;type=feed" };

const buildObjectSet = (uri) =>
  `<objectSet kind="inclusive"><adtcore:objectReferences><adtcore:objectReference adtcore:uri="${ADT + uri}"/>` +
  "</adtcore:objectReferences></objectSet>";

export function runUnitTests(client, uri, risks = "", durations = "") {
  const options =
    `<options><testRiskLevels harmless="true" ${risks}/><testDurations short="true" ${durations}/></options>`;
  const content = `${options}<adtcore:objectSets>${buildObjectSet(uri)}</adtcore:objectSets>`;
  const root = `<u:runConfiguration xmlns:u="http://www.sap.com/adt/aunit" ${CORE}>${content}</u:runConfiguration>`;
  return client.post("abapunit/testruns", root);
}

export async function runAtc(client, uri, { variant = "DEFAULT", maxFindings = 100, worklistId = "" } = {}) {
  worklistId ||= (await client.post(`atc/worklists?checkVariant=${variant}`)).body;
  const head = `xmlns:atc="http://www.sap.com/adt/atc" ${CORE} maximumVerdicts="${maxFindings}"`;
  const run = await client.post(
    `atc/runs?worklistId=${worklistId}`,
    `<atc:run ${head}><objectSets>${buildObjectSet(uri)}</objectSets></atc:run>`,
  );
  return { run: run.body, worklist: (await client.get(`atc/worklists/${worklistId}`)).body };
}
