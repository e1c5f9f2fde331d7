// Probes of how SAP stores a class and its drafts.
import { IDEMPOTENT_POST } from "../../adt/client.ts";
import { checkSyntax } from "../../adt/checks/syntax-check.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { getPart, type SapObject } from "../../adt/objects/object.ts";
import type { Chain } from "../chain.ts";
import { editSource } from "../lifecycle.ts";
import { buildTestClass } from "../samples.ts";
import { assertResult, type Session } from "../session.ts";

const DRAFT_CONSTANT = "CONSTANTS in_draft TYPE i VALUE 1.";
const COMMENT = "* Between methods";

/** Bypasses the source store, which hides the response's headers and trailing spaces. */
export function fetchSource({ adt }: Session, object: SapObject, version?: string) {
  const path = getPart(object).uri;
  return adt.send({ operation: `read ${object.name}`, path, query: { version }, accept: "text/plain" });
}

export async function probeNewClass(chain: Chain, object: SapObject): Promise<void> {
  const { session } = chain;
  let partNames: string[] | undefined;
  await session.runProbe("newClass", async () => {
    await chain.createEmptyObject(object);
    const { isNeverSaved, parts } = await readMetadata(session.adt, object);
    if (!isNeverSaved) partNames = parts.map(({ name }) => name);
    return !isNeverSaved;
  });
  await session.runProbe("newTestInclude", () => {
    assertResult(partNames, "The new class is not readable");
    return partNames.includes("testclasses");
  });
}

/** The server always checks a class's inactive version, so its request is repeated for the active one. */
async function isDraftVisibleToActiveCheck({ adt, recorder }: Session, object: SapObject): Promise<boolean> {
  const text = buildTestClass(object.name).replace("get_text( )", "in_draft");
  const item = { part: getPart(object, "testclasses"), text, version: "inactive" } as const;
  const { findings } = await checkSyntax(adt, [item]);
  assertResult(!findings.some(({ severity }) => severity === "error"), "The inactive check rejects the test include");
  const { path, query, headers, body } = recorder.listExchanges("/checkruns").at(-1)!.request;
  const root = await adt.requestXml({
    ...IDEMPOTENT_POST,
    operation: `check ${object.name}`,
    path,
    query,
    accept: headers?.accept,
    contentType: headers?.["content-type"],
    body: body!.replace('version="inactive"', 'version="active"'),
  });
  return !root.findAll("checkMessage").some((message) => message.getAttribute("type") === "E");
}

async function findReassembly(chain: Chain, object: SapObject): Promise<string> {
  const { session } = chain;
  const readOutline = async (version: string) => getOutline((await fetchSource(session, object, version)).body);
  const getOutline = (source: string) =>
    String(source.toUpperCase().match(/^\s*METHOD \w+|^\* BETWEEN/gm)?.map((each) => each.trim()));
  const { body } = await fetchSource(session, object, "inactive");
  const methods = (body.match(/^ *METHOD [^]*?ENDMETHOD\./gim) ?? []).toSorted().toReversed();
  const source = body.replace(/^ *METHOD [^]*ENDMETHOD\./im, () => methods.join(`\n${COMMENT}\n`));
  await chain.saveVerbatim(object, "main", source);
  if (await readOutline("inactive") !== getOutline(source)) return "on save";
  await session.callTool("adt_activate_object", { objectUri: object.uri });
  return await readOutline("active") === getOutline(source) ? "never" : "on activation";
}

/** `object` is the sample class, with its test include. */
export async function probeClassDrafts(chain: Chain, object: SapObject): Promise<void> {
  const { session } = chain;
  const hasDrafts = await session.runStep("class", "save drafts of two includes", async () => {
    session.ownTexts.add(DRAFT_CONSTANT);
    await editSource(session, object.uri, ["PUBLIC SECTION.", `PUBLIC SECTION.\n    ${DRAFT_CONSTANT}`], false);
    await editSource(session, getPart(object, "testclasses").uri, ["Intended failure", "Expected failure"], false);
  });
  if (!hasDrafts) return;
  await Promise.all([
    session.runProbe("mainDraft", async () => {
      const { parts } = await readMetadata(session.adt, object);
      return parts.some(({ name, hasDraft }) => name === "main" && hasDraft);
    }),
    session.runProbe("activeCheck", () => isDraftVisibleToActiveCheck(session, object)),
    session.runProbe("defaultVersion", async () => {
      return (await fetchSource(session, object)).body.includes("in_draft") ? "own draft" : "active";
    }),
  ]);
  await session.runProbe("classEtag", async () => {
    const readEtag = async () => (await fetchSource(session, object, "active")).headers.get("etag");
    const previousEtag = await readEtag();
    assertResult(previousEtag, "SAP sent no ETag");
    await session.callTool("adt_activate_object", { objectUri: object.uri });
    return await readEtag() !== previousEtag;
  });
  await session.runProbe("classReassembly", () => findReassembly(chain, object));
}
