// The chains of a writing self-test: which objects each creates, and which tools and probes it runs on them.
import type { SapObject } from "../adt/objects/object.ts";
import { Failure } from "../base/failure.ts";
import { awaitAllResults } from "../base/promises.ts";
import { selftestMessages } from "../messages/selftest.ts";
import { Chain, type Target } from "./chain.ts";
import { deleteAndVerify } from "./cleanup.ts";
import { assertMentions, assertSourceContains, createSample, runLifecycle, type Sample } from "./lifecycle.ts";
import { probeClassDrafts, probeNewClass } from "./probes/classes.ts";
import {
  probeAccessControlCheck,
  probeNewDataElement,
  probePackageListing,
  probeTableAnnotations,
  probeTableBatch,
} from "./probes/dictionary.ts";
import { probeGroupLock, probeLocks } from "./probes/locks.ts";
import {
  probeDescriptionChange,
  probeNewProgram,
  probeSearchDescriptions,
  probeSourceTimestamps,
  probeTextElements,
} from "./probes/programs.ts";
import * as samples from "./samples.ts";
import { assertResult, getStepLabel, type Session } from "./session.ts";

/** Like `runLifecycle`, and lists `dependents` as skipped if the sample cannot be created. */
async function runPrerequisite(chain: Chain, sample: Sample, ...dependents: SapObject[]): Promise<boolean> {
  if (await runLifecycle(chain, sample)) return true;
  if (chain.session.isStopped) return false;
  const detail = `It needs the ${sample.object.type.label}`;
  for (const { type } of dependents) {
    chain.session.addStep({ subject: type.label, operation: "create", status: "skipped", detail });
  }
  return false;
}

async function runClassChain(chain: Chain): Promise<void> {
  const { session } = chain;
  const abapInterface = chain.defineObject("INTF", "I");
  const abapClass = chain.defineObject("CLAS", "C");
  if (!await runPrerequisite(chain, samples.buildInterface(abapInterface), abapClass)) return;
  const sample = samples.buildClass(abapClass, abapInterface.name);
  if (!await runLifecycle(chain, sample)) return;
  const objectUri = abapClass.uri;
  const hasTests = await session.runStep("class", "write a test include", () => {
    const source = samples.buildTestClass(abapClass.name);
    session.ownTexts.add(source);
    return session.callTool("adt_write_source", { objectUri: `${objectUri}/includes/testclasses`, source });
  });
  await Promise.all([
    hasTests && session.runStep("class", "run unit tests", async () => {
      const { tests, failed } = await session.callTool("adt_run_unit_tests", { objectUri });
      assertResult(tests === 2 && failed === 1, `Expected 2 tests and 1 failure, not ${tests} and ${failed}`);
    }),
    session.runStep("class", "run ATC", () => session.callTool("adt_run_atc", { objectUri })),
    session.runStep("class", "list versions", () => session.callTool("adt_get_versions", { objectUri })),
    session.runStep("class", "search the source", async () => {
      const { matches } = await session.callTool("adt_grep", { pattern: "get_label", name: abapClass.name });
      assertMentions(Object(matches), "GET_LABEL");
    }),
    session.runStep("interface", "list usages", async () => {
      assertMentions(await session.callTool("adt_where_used", { objectUri: abapInterface.uri }), abapClass.name);
    }),
  ]);
  await probeLocks(session, abapClass);
  await probeSourceTimestamps(session, abapClass);
  await probeDescriptionChange(chain, abapInterface);
  if (hasTests) await probeClassDrafts(chain, abapClass);
}

async function runProgramChain(chain: Chain): Promise<void> {
  const { session } = chain;
  const program = chain.defineObject("PROG", "P");
  const include = chain.defineObject("INCL", "Q");
  if (session.release.isCloud) {
    for (const { type } of [program, include]) {
      await session.runStep(type.label, "create", () => {
        const message = `ABAP for Cloud has no ${type.label}s`;
        return Promise.reject(new Failure("unsupported", message, { next: selftestMessages.attachReport }));
      });
    }
    return;
  }
  if (!await runPrerequisite(chain, samples.buildProgram(program), include)) return;
  const objectUri = program.uri;
  await session.runStep("program", "undo a deletion", async () => {
    const { changeId } = await session.callTool("adt_delete_object", { objectUri });
    await session.callTool("adt_undo", { changeId });
    await assertSourceContains(session, objectUri, "active", "WRITE");
  });
  const hasTexts = await session.runStep("program", "write text elements", async () => {
    const elements = [{ key: "001", text: "First" }];
    await session.callTool("adt_write_textelements", { objectUri, category: "symbols", elements });
    assertMentions(await session.callTool("adt_read_textelements", { objectUri }), "FIRST");
  });
  if (hasTexts) await probeTextElements(chain, program);
  if (await runLifecycle(chain, samples.buildInclude(include))) await probeSearchDescriptions(chain, program, include);
  await probeNewProgram(chain, chain.defineObject("PROG", "1"));
}

async function runFunctionChain(chain: Chain): Promise<void> {
  const group = chain.defineObject("FUGR", "G");
  const module = chain.defineObject("FUNC", "F", group);
  if (!await runPrerequisite(chain, { object: group }, module)) return;
  if (!await runLifecycle(chain, samples.buildFunctionModule(module))) return;
  const { session } = chain;
  await probeGroupLock(session, module);
  await session.runStep(module.type.label, "delete", () => deleteAndVerify(session, module));
}

async function runDataTypeChain(chain: Chain): Promise<void> {
  await runLifecycle(chain, samples.buildDomain(chain.defineObject("DOMA", "D")));
  await runLifecycle(chain, samples.buildDataElement(chain.defineObject("DTEL", "E")));
  await runLifecycle(chain, samples.buildMessageClass(chain.defineObject("MSAG", "M")));
  await probeNewDataElement(chain, chain.defineObject("DTEL", "2"));
}

async function runStructureChain(chain: Chain): Promise<void> {
  const structure = chain.defineObject("STRU", "S");
  const tableType = chain.defineObject("TTYP", "L");
  const sample = samples.buildStructure(structure, chain.getDescription(structure));
  if (!await runPrerequisite(chain, sample, tableType)) return;
  await probeTableAnnotations(chain.session, structure);
  await runLifecycle(chain, samples.buildTableType(tableType, structure.name));
}

async function runCdsChain(chain: Chain): Promise<void> {
  const { session } = chain;
  const table = chain.defineObject("TABL/DT", "T");
  const view = chain.defineObject("DDLS", "V");
  const role = chain.defineObject("DCLS", "R");
  const service = chain.defineObject("SRVD", "X");
  const hasTable = await runLifecycle(chain, samples.buildTable(table, chain.getDescription(table)));
  const viewSample = samples.buildView(view, chain.getDescription(view), session.release, hasTable ? table : undefined);
  if (!await runPrerequisite(chain, viewSample, role, service)) return;
  await runLifecycle(chain, samples.buildAccessControl(role, chain.getDescription(role), view.name));
  await probeAccessControlCheck(session, getStepLabel(role.type.label, "create"));
  await runLifecycle(chain, samples.buildServiceDefinition(service, chain.getDescription(service), view.name));
}

async function runChangeSetChain(chain: Chain): Promise<void> {
  const { session } = chain;
  const subject = "change set";
  const operation = "create two tables";
  const tables = ["3", "4"].map((suffix) => chain.defineObject("TABL/DT", suffix));
  const exclusion = chain.findExclusion(tables[0]!);
  if (exclusion) return session.addStep({ subject, operation, status: "skipped", detail: exclusion });
  let changeId: unknown;
  const isApplied = await session.runStep(subject, operation, async () => {
    const changes = [];
    for (const table of tables) {
      const { source } = samples.buildTable(table, chain.getDescription(table));
      changes.push({ action: "create", ...await chain.prepareCreation(subject, table, source) });
    }
    ({ changeId } = await session.callTool("adt_apply_changes", { changes }));
    for (const { uri } of tables) await assertSourceContains(session, uri, "active", "note");
  });
  if (!isApplied) return;
  await probeTableBatch(session, getStepLabel(subject, operation));
  await session.runStep(subject, "undo the creation", async () => {
    await session.callTool("adt_undo", { changeId });
    const { objects } = await session.callTool("adt_search_objects", { query: tables[0]!.name });
    assertResult((objects as unknown[]).length === 0, `${tables[0]!.name} exists after the undo`);
  });
}

async function runPackageChain(chain: Chain): Promise<void> {
  const { session } = chain;
  const parent = chain.defineObject("DEVC", "K");
  if (!await runLifecycle(chain, { object: parent })) return;
  const members = [
    { object: chain.defineObject("DEVC", "5") },
    samples.buildInterface(chain.defineObject("INTF", "6")),
  ];
  for (const member of members) {
    if (!await createSample(chain, { ...member, packageName: parent.name }, "package members")) return;
  }
  await session.runStep("package", "list the contents", async () => {
    assertMentions(await session.callTool("adt_list_package", { package: parent.name }), members[1]!.object.name);
  });
  await probePackageListing(chain, parent);
}

const chainFunctions: Record<string, (chain: Chain) => Promise<void>> = {
  classes: runClassChain,
  cds: runCdsChain,
  programs: runProgramChain,
  functions: runFunctionChain,
  dataTypes: runDataTypeChain,
  structures: runStructureChain,
  changeSet: runChangeSetChain,
  packages: runPackageChain,
  newClass: (chain) => probeNewClass(chain, chain.defineObject("CLAS", "7")),
};

/** Settles only when every chain has, so that nothing is created during the cleanup. */
export async function runChains(session: Session, target: Target): Promise<void> {
  await awaitAllResults(Object.entries(chainFunctions).map(([name, run]) => run(new Chain(session, name, target))));
}
