// The review of a request with 13 objects: nine changed ones and four new ones.
import {
  createDataElementSpec,
  createDomainSpec,
  createTableSpec,
  type ObjectSpec,
  type Simulator,
} from "../../src/sim/mod.ts";
import type { Job } from "./jobs.ts";
import { createCall, type ToolCall } from "./server.ts";
import { createClassSource, createInterfaceSource, createPricingMethods, createTestInclude } from "./sources.ts";

/** `word` is in the source of each object, so that the versions differ. */
function createChangedSpecs(word: string): ObjectSpec[] {
  const statement = `    DATA(${word}) = zcl_invoice=>open_amount( 'ACME' ).`;
  const createClassSpec = (name: string) => (
    { type: "CLAS", name, source: createClassSource(name, { ...createPricingMethods(20), rebate: statement }) }
  );
  return [
    { ...createClassSpec("ZCL_REBATE"), includes: { testclasses: createTestInclude(statement) } },
    createClassSpec("ZCL_REBATE_RULES"),
    { type: "INTF", name: "ZIF_REBATE", source: createInterfaceSource("ZIF_REBATE", [word]) },
    { type: "PROG", name: "ZREBATE_REPORT", source: `REPORT zrebate_report.\nINCLUDE zrebate_forms.\n${statement}` },
    { type: "INCL", name: "ZREBATE_FORMS", source: `FORM print_rebate.\n${statement}\nENDFORM.` },
    { type: "FUNC", name: "Z_REBATE", group: "ZREBATE_API", source: `FUNCTION z_rebate.\n${statement}\nENDFUNCTION.` },
    createTableSpec("ZREBATE", word, "key id : zinvoice_id not null;\nkind : zrebate_kind;"),
    createDomainSpec("ZREBATE_KINDS", "Kinds", "CHAR 1", { A: word }),
    createDataElementSpec("ZREBATE_KIND", word, "ZREBATE_KINDS"),
  ];
}

const newSpecs: ObjectSpec[] = [
  { type: "CLAS", name: "ZCL_REBATE_LOG", source: createClassSource("ZCL_REBATE_LOG", createPricingMethods(3)) },
  { type: "INTF", name: "ZIF_REBATE_LOG", source: createInterfaceSource("ZIF_REBATE_LOG", ["write_entry"]) },
  createDataElementSpec("ZREBATE_REASON", "Reason", "ZREBATE_KINDS"),
  { type: "DDLS", name: "ZI_REBATE", source: "define view entity zi_rebate as select from zrebate { key id }" },
];

/** It follows the seeded request and the released one. Each takes two numbers, the second for its task. */
const REQUEST_NUMBER = "SIMK900005";
const listNames = (specs: ObjectSpec[]) => specs.map(({ name }) => name);

function arrange(sap: Simulator): void {
  const [releasedSpecs, changedSpecs] = [createChangedSpecs("previous"), createChangedSpecs("current")];
  for (const spec of [...releasedSpecs, ...newSpecs]) sap.add({ ...spec, package: "ZDEMO" });
  const addRequest = (objects: string[]) => sap.addTransport({ owner: "DEVELOPER", text: "Rebates", objects }).number;
  sap.releaseTransport(addRequest(listNames(releasedSpecs)));
  for (const { name, source = "", includes } of changedSpecs) {
    for (const [include, text] of Object.entries({ main: source, ...includes })) {
      sap.saveAs("DEVELOPER", name, text, { include });
    }
  }
  // SAP records the edit of a released class by subobject. The other changed class has a whole entry.
  const [, ...wholeSpecs] = [...changedSpecs, ...newSpecs];
  sap.system.transports.find(addRequest(listNames(wholeSpecs)))!.request.tasks[0]!.entries.push(
    `LIMU METH ${"ZCL_REBATE".padEnd(30)}REBATE`,
    `LIMU CINC ${"ZCL_REBATE".padEnd(30, "=")}CCAU`,
  );
}

/** The peer cannot compare versions of these types, so it reads their current state. */
const TYPES_WITHOUT_DIFF = ["DOMA", "DTEL", "TABL"];
const RELEASED_VERSION = "00001";

/** Only the diffs: the peer has no check for missing dependencies. A new object's version list shows that it is new. */
function listPeerCalls({ type, name, group, includes }: ObjectSpec, isNew: boolean): ToolCall[] {
  const readCall = createCall("SAPRead", { type, name });
  if (TYPES_WITHOUT_DIFF.includes(type)) return [readCall];
  return [undefined, ...Object.keys(includes ?? {})].flatMap((include) => [
    createCall("SAPRead", { type: "VERSIONS", objectType: type, name, group, include }),
    isNew
      ? readCall
      : createCall("SAPRead", { action: "diff", type, name, group, include, from: RELEASED_VERSION, to: "active" }),
  ]);
}

export const reviewJob: Job = {
  id: "review",
  title: "Review a request of 13 objects",
  slow: true,
  arrange,
  calls: {
    ours: () => [createCall("adt_review_transport", { transport: REQUEST_NUMBER })],
    peer: () => [
      createCall("SAPTransport", { action: "get", id: REQUEST_NUMBER }),
      ...createChangedSpecs("").flatMap((spec) => listPeerCalls(spec, false)),
      ...newSpecs.flatMap((spec) => listPeerCalls(spec, true)),
    ],
  },
  isDone: (_, responses, __, serverId) =>
    serverId === "peer"
      ? createChangedSpecs("").every(({ type, name }) =>
        TYPES_WITHOUT_DIFF.includes(type) || responses.includes(`Diff ${type} ${name}:`)
      )
      : responses.includes('"clean":true') &&
        listNames(createChangedSpecs("")).every((name) => responses.includes(` ${name} (against version`)) &&
        listNames(newSpecs).every((name) => responses.includes(` ${name} (new)`)),
};
