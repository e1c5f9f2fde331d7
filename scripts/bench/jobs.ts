// The benchmark jobs: their objects, each server's calls, and a completion check.
import type { Simulator, SimulatorOptions } from "../../src/sim/mod.ts";
import { debugJob } from "./debug-job.ts";
import { createCacheJobs } from "./cache-jobs.ts";
import { importJob } from "./import-job.ts";
import { reviewJob } from "./review-job.ts";
import type { ServerId } from "./server-configs.ts";
import { createCall, type ToolCall } from "./server.ts";
import {
  createClassSource,
  createInterfaceSource,
  createLargeMethods,
  createMethodBody,
  createPricingMethods,
  createRateLines,
  createSequence,
  createTestInclude,
  getMethodName,
  padNumber,
} from "./sources.ts";

/** `pass` is 1 for the first (cold) execution in a process. */
export interface Job {
  id: string;
  title: string;
  /** Runs two passes instead of four, and the peer runs only the cold pass of the first round. */
  slow?: boolean;
  /** Runs only if `--only` names it. */
  onRequest?: boolean;
  /** The peer takes long and no target needs it, so it runs only if `--only` names the job. */
  peerOnRequest?: boolean;
  /** The job cannot be repeated on one system. */
  coldOnly?: boolean;
  /** Measured at the reference latency only. */
  referenceLatencyOnly?: boolean;
  /** An earlier process has run the job and left its state directory. */
  startsWithCache?: boolean;
  options?: SimulatorOptions;
  /** Added to the environment of the server. */
  settings?: Record<string, string>;
  /** Texts by path, which are written to ABAP_MCP_WORKSPACE. */
  createFiles?(): Record<string, string>;
  arrange(sap: Simulator): void;
  calls: Partial<Record<ServerId, (pass: number, sap: Simulator) => ToolCall[]>>;
  isDone(sap: Simulator, responses: string, pass: number, serverId: ServerId): boolean;
  /** Another user changes an object after the last measured pass. Each check tells whether one more pass is correct. */
  otherUser?: {
    applyChange(sap: Simulator): void;
    checks: Record<string, (sap: Simulator, responses: string, pass: number) => boolean>;
  };
}

const createClassReference = (name: string) => ({ type: "CLAS", name });
const includesAll = (text: string, parts: string[]) => {
  const lowerCase = text.toLowerCase();
  return parts.every((part) => lowerCase.includes(part.toLowerCase()));
};
const getActiveSource = (sap: Simulator, name: string) =>
  sap.getSource(name, { version: "active" }).replaceAll("\r", "");
const hasNoDraftsOrLocks = (sap: Simulator) => sap.listInactive().length === 0 && sap.listLocks().length === 0;
const countOccurrences = (text: string, part: string) => text.toLowerCase().split(part).length - 1;
/** Servers differ in the blank lines and indentation that they leave. */
const isSameCode = (a: string, b: string) => a.replace(/\s+/g, " ").trim() === b.replace(/\s+/g, " ").trim();

const OTHER_USER_MARKER = "added_by_other_user";
const showsOtherUserChange = (_: Simulator, responses: string) => includesAll(responses, [OTHER_USER_MARKER]);
const createOtherUserEdit = (name: string, before: string, after: string) => (sap: Simulator) =>
  sap.saveAs("OTHER_USER", name, getActiveSource(sap, name).replaceAll(before, after));

const PRICING = "ZCL_PRICING";
const objectUri = `CLAS ${PRICING}`;

/** The read and edit jobs, on a class of 2,000 lines plus `extraMethods`. */
function createClassJobs(extraMethods: Record<string, string>) {
  const methods = { ...createPricingMethods(91), ...extraMethods };
  const source = createClassSource(PRICING, methods);
  const method = getMethodName(46);
  const arrange = (sap: Simulator) => sap.add({ ...createClassReference(PRICING), source });
  const applyChange = createOtherUserEdit(PRICING, "larger orders", OTHER_USER_MARKER);
  const readJobFields = {
    arrange,
    otherUser: { applyChange, checks: { "Shows another user's change": showsOtherUserChange } },
  };
  return {
    readAll: {
      ...readJobFields,
      calls: {
        ours: () => [createCall("adt_read_source", { objectUri, endLine: 99_999 })],
        peer: () => [createCall("SAPRead", createClassReference(PRICING))],
      },
      isDone: (_, responses) => includesAll(responses, Object.keys(methods).map((name) => `Scale of ${name}:`)),
    },
    readOne: {
      ...readJobFields,
      calls: {
        ours: () => [createCall("adt_read_source", { objectUri, method })],
        peer: () => [createCall("SAPRead", { ...createClassReference(PRICING), method })],
      },
      isDone: (_, responses) =>
        includesAll(responses, [`Scale of ${method}:`, "ENDMETHOD"]) && responses.split("Scale").length === 2,
    },
    edit: {
      arrange,
      calls: {
        ours: (pass) => [
          createCall("adt_edit_source", {
            objectUri,
            method,
            edits: [{ oldString: createRateLines(pass - 1), newString: createRateLines(pass) }],
          }),
        ],
        peer: (pass) => [
          createCall("SAPWrite", {
            action: "edit_method",
            ...createClassReference(PRICING),
            method,
            source: createMethodBody(method, pass),
            checkBeforeWrite: true,
          }),
          createCall("SAPActivate", createClassReference(PRICING)),
        ],
      },
      isDone: (sap, _, pass) =>
        hasNoDraftsOrLocks(sap) &&
        isSameCode(
          getActiveSource(sap, PRICING),
          createClassSource(PRICING, { ...methods, [method]: createMethodBody(method, pass) }),
        ),
      otherUser: {
        applyChange: createOtherUserEdit(PRICING, `Scale of ${getMethodName(1)}`, OTHER_USER_MARKER),
        checks: {
          "Keeps another user's change": (sap, _, pass) =>
            includesAll(getActiveSource(sap, PRICING), [OTHER_USER_MARKER, createRateLines(pass)]),
        },
      },
    },
  } satisfies Record<string, Omit<Job, "id" | "title">>;
}

/** The class calls `method` of each, and none of its other methods. */
const dependencies = createSequence(12).map((number) => ({
  type: number % 3 ? "CLAS" : "INTF",
  name: `${number % 3 ? "ZCL" : "ZIF"}_TARIFF_${padNumber(number)}`,
  method: `discount_${padNumber(number)}`,
}));

const readWithContext: Job = {
  id: "read-context",
  title: "Read a class with 12 dependencies",
  arrange(sap) {
    for (const { type, name, method } of dependencies) {
      const methods = { ...createPricingMethods(4), [method]: createMethodBody(method) };
      const source = type === "CLAS"
        ? createClassSource(name, methods)
        : createInterfaceSource(name, Object.keys(methods));
      sap.add({ type, name, source });
    }
    const uses = dependencies.map(({ name, method }, index) => [
      `quote_${index}`,
      `    DATA tariff TYPE REF TO ${name.toLowerCase()}.\n    result = tariff->${method}( qty ).`,
    ]);
    sap.add({ ...createClassReference(PRICING), source: createClassSource(PRICING, Object.fromEntries(uses)) });
  },
  calls: {
    ours: () => [createCall("adt_read_source", { objectUri, attachContext: true })],
    peer: () => [
      createCall("SAPRead", createClassReference(PRICING)),
      createCall("SAPContext", { action: "deps", ...createClassReference(PRICING) }),
    ],
  },
  isDone: (_, responses) =>
    includesAll(responses, ["METHOD quote_11"]) &&
    dependencies.every(({ method }) => countOccurrences(responses, method) >= 2),
  otherUser: {
    applyChange: createOtherUserEdit(
      "ZCL_TARIFF_001",
      "discount_001 IMPORTING",
      `discount_001 IMPORTING ${OTHER_USER_MARKER} TYPE i OPTIONAL`,
    ),
    checks: { "Shows another user's change to a dependency": showsOtherUserChange },
  },
};

const readMethodWithContext: Job = {
  ...readWithContext,
  id: "read-method-context",
  title: "Read one method with the members that it uses",
  calls: {
    ours: () => [createCall("adt_read_source", { objectUri, method: "quote_0", attachContext: true })],
    peer: () => [
      createCall("SAPRead", { ...createClassReference(PRICING), method: "quote_0" }),
      createCall("SAPRead", { ...createClassReference("ZCL_TARIFF_001"), grep: "METHODS discount_001" }),
    ],
  },
  // The peer's search shows the lines around the member.
  isDone: (_, responses, __, serverId) =>
    includesAll(responses, ["METHOD quote_0", "METHODS discount_001"]) &&
    (serverId === "peer" || !/price_|discount_002/i.test(responses)),
};

const SEARCH_PACKAGE = "$SEARCHED";
const pattern = "old_tax";
const searchedClasses = createSequence(200).map((number) => ({
  name: `ZCL_ORDER_${padNumber(number)}`,
  hit: number % 20 ? undefined : `${pattern}_${padNumber(number)}`,
  hasTests: number % 4 === 0,
}));
const HIT_IN_TESTS = `${pattern}_in_tests`;
const createDeclaration = (name: string) => `    DATA(${name}) = 19.`;

const search: Job = {
  id: "search",
  title: "Search 200 classes",
  slow: true,
  arrange(sap) {
    for (const [index, { name, hit, hasTests }] of searchedClasses.entries()) {
      const source = createClassSource(name, { ...createPricingMethods(8), tax: createDeclaration(hit ?? "tax") });
      const includes = hasTests
        ? { testclasses: createTestInclude(createDeclaration(index === 3 ? HIT_IN_TESTS : "tax")) }
        : undefined;
      sap.add({ ...createClassReference(name), package: SEARCH_PACKAGE, source, includes });
    }
  },
  calls: {
    ours: () => [createCall("adt_grep", { pattern, package: SEARCH_PACKAGE })],
    peer: () => [
      createCall("SAPRead", { type: "DEVC", name: SEARCH_PACKAGE }),
      ...searchedClasses.map(({ name }) => createCall("SAPRead", { ...createClassReference(name), grep: pattern })),
    ],
  },
  isDone: (_, responses) => includesAll(responses, searchedClasses.flatMap(({ name, hit }) => hit ? [name, hit] : [])),
  otherUser: {
    applyChange: createOtherUserEdit("ZCL_ORDER_007", "DATA(tax)", `DATA(${pattern}_${OTHER_USER_MARKER})`),
    checks: {
      "Shows another user's change": showsOtherUserChange,
      "Finds a match in a test include": (_, responses) => includesAll(responses, [HIT_IN_TESTS]),
    },
  },
};

function createClassSpec(pass: number) {
  const name = `ZCL_NEW_${pass}`;
  return { name, package: "$TMP", description: "Prices", source: createClassSource(name, createPricingMethods(2)) };
}

const create: Job = {
  id: "create",
  title: "Create a class and activate it",
  arrange() {},
  calls: {
    ours: (pass) => [createCall("adt_create_object", { objectType: "CLAS", ...createClassSpec(pass) })],
    peer: (pass) => [
      createCall("SAPWrite", { action: "create", type: "CLAS", ...createClassSpec(pass) }),
      createCall("SAPActivate", createClassReference(createClassSpec(pass).name)),
    ],
  },
  isDone(sap, _, pass) {
    const { name, source } = createClassSpec(pass);
    return sap.exists(name) && hasNoDraftsOrLocks(sap) && isSameCode(getActiveSource(sap, name), source);
  },
};

const RENAME_INTERFACE = "ZIF_TARIFF";
const getRenamedMethod = (pass: number) => `quote_${pass}`;
/** The interface, and 20 classes that call its method. */
const createRenameObjects = (method: string) => [
  { type: "INTF", name: RENAME_INTERFACE, source: createInterfaceSource(RENAME_INTERFACE, [method]) },
  ...createSequence(20).map((number) => `ZCL_CALLER_${padNumber(number)}`).map((name) => ({
    ...createClassReference(name),
    source: createClassSource(name, {
      total: `    DATA tariff TYPE REF TO ${RENAME_INTERFACE.toLowerCase()}.\n    result = tariff->${method}( qty ).`,
    }),
  })),
];

const rename: Job = {
  id: "rename",
  title: "Rename a method used in 20 objects",
  slow: true,
  arrange: (sap) => createRenameObjects(getRenamedMethod(0)).forEach((object) => sap.add(object)),
  calls: {
    ours: (pass) => [
      createCall("adt_rename", {
        objectUri: `INTF ${RENAME_INTERFACE}`,
        member: getRenamedMethod(pass - 1),
        newName: getRenamedMethod(pass),
      }),
    ],
    peer(pass) {
      const objects = createRenameObjects(getRenamedMethod(pass));
      const references = objects.map(({ type, name }) => ({ type, name }));
      return [
        createCall("SAPNavigate", { action: "references", type: "INTF", name: RENAME_INTERFACE }),
        ...references.map((reference) => createCall("SAPRead", reference)),
        ...objects.map((object) => createCall("SAPWrite", { action: "update", ...object })),
        createCall("SAPActivate", { objects: references }),
      ];
    },
  },
  isDone: (sap, _, pass) =>
    hasNoDraftsOrLocks(sap) &&
    createRenameObjects(getRenamedMethod(pass)).every(({ name, source }) => getActiveSource(sap, name) === source),
};

const typicalClassJobs = createClassJobs({});
const largeClassJobs = createClassJobs(createLargeMethods(200));
const slowJobFields = { slow: true, referenceLatencyOnly: true };

export const JOBS: Job[] = [
  { id: "read-class", title: "Read a 2,000-line class", ...typicalClassJobs.readAll },
  { id: "read-method", title: "Read one of its methods", ...typicalClassJobs.readOne },
  { id: "edit", title: "Change three lines, check, activate", ...typicalClassJobs.edit },
  readWithContext,
  readMethodWithContext,
  search,
  {
    ...search,
    ...slowJobFields,
    id: "search-no-batches",
    title: "Search 200 classes without batches",
    options: { batchService: "absent" },
    calls: { ours: search.calls.ours },
  },
  {
    ...search,
    ...slowJobFields,
    id: "search-no-sql",
    onRequest: true,
    title: "Search 200 classes without SQL or batches",
    options: { sql: false, batchService: "absent" },
    // The peer's search never uses SQL.
    calls: { ours: search.calls.ours },
  },
  ...createCacheJobs(search),
  create,
  rename,
  reviewJob,
  importJob,
  debugJob,
  {
    id: "huge-read",
    title: "Read a method of a 4 MB class",
    ...largeClassJobs.readOne,
    ...slowJobFields,
    peerOnRequest: true,
    otherUser: undefined,
  },
  {
    id: "huge-edit",
    title: "Edit a method of a 4 MB class",
    ...largeClassJobs.edit,
    ...slowJobFields,
    peerOnRequest: true,
    otherUser: undefined,
  },
];
