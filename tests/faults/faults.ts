// The faults that can be injected at a request, and request names that are stable across runs.
import { setTimeout as sleep } from "node:timers/promises";
import { getContextId } from "../../src/sim/http/request-handler.ts";
import { CONTEXT_EXPIRIES, LOGON_EXPIRIES } from "../../src/sim/mod.ts";
import { isModifyingRequest } from "../support/fixture.ts";
import { canSave, saveAsOtherUser } from "./other-user.ts";
import { listParts } from "./state.ts";

/** Parallel requests arrive in any order, so a name is the method, path, action, version and occurrence number. */
export function createRequestNamer() {
  const counts = new Map();
  const names = new WeakMap();
  return (request) => {
    if (!names.has(request)) {
      const { method, path, query } = request;
      const kind = [method, path.replace("/sap/bc/adt/", ""), query._action, query.version].filter(Boolean).join(" ");
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      names.set(request, `${kind} #${counts.get(kind)}`);
    }
    return names.get(request);
  };
}

export const isWriteRequest = (scenario, request) =>
  isModifyingRequest(request) || Boolean(scenario.executes?.test(request.path));

const createResponseFault = (fault, properties = {}) => ({
  ...properties,
  inject: ({ sap, isTarget }) => sap.failNext(isTarget, fault),
});

/** At a read, the fault would be equivalent to another one. */
const atWritesOnly = { appliesTo: ({ scenario, request }) => isWriteRequest(scenario, request) };

/** Every further request gets a gateway's page, which quotes the headers of the last one. */
function startOutage({ sap }) {
  let headers;
  const page = {
    status: 502,
    headers: { "content-type": "text/plain" },
    get body() {
      return `No route for ${headers.authorization} ${headers["x-csrf-token"]} ${headers.cookie}`;
    },
  };
  sap.failNext((request) => Boolean(headers = request.headers), page, { times: Infinity });
}

const connectionFaults = {
  "HTTP 500": createResponseFault(500),
  "HTTP 503": createResponseFault(503),
  "an HTML page with 200": createResponseFault("html200"),
  "an empty 200 with no effect": createResponseFault({ status: 200 }, { isEmptyResponse: true }),
  "a stale CSRF token": createResponseFault("staleCsrf"),
  "an ended session": createResponseFault("sessionEnded"),
  "a drop before SAP acts": createResponseFault("dropBefore"),
  "a drop after SAP has acted": createResponseFault("dropAfter", { reachesSap: true }),
  "a hang": createResponseFault("hang", { timesOut: true }),
  "a hang after SAP has acted": createResponseFault("hangAfter", { reachesSap: true, timesOut: true, ...atWritesOnly }),
  "SAP acts after the call has ended": {
    reachesSap: true,
    timesOut: true,
    ...atWritesOnly,
    inject: ({ sap, isTarget, ended }) => sap.beforeNext(isTarget, () => ended),
  },
  "a cancellation": {
    reachesSap: true,
    cancels: true,
    inject: ({ sap, isTarget, cancel }) => sap.beforeNext(isTarget, () => (cancel(), sleep(50))),
  },
  "a lost response, then an outage": {
    reachesSap: true,
    persists: true,
    inject(trial) {
      trial.sap.failNext(trial.isTarget, "dropAfter");
      trial.sap.afterNext(trial.isTarget, () => startOutage(trial));
    },
  },
  "SIGKILL": {
    kills: true,
    inject({ sap, isTarget, kill }) {
      sap.failNext(isTarget, "dropBefore");
      sap.beforeNext(isTarget, kill);
    },
  },
  "SIGKILL after SAP has acted": {
    reachesSap: true,
    kills: true,
    ...atWritesOnly,
    inject: ({ sap, isTarget, kill }) => sap.afterNext(isTarget, kill),
  },
};

const logonExpiryFaults = LOGON_EXPIRIES.map((expiry) => [`an expired logon, ${expiry}`, {
  reachesSap: true,
  recoverable: true,
  appliesTo: ({ sap }) => sap.listLogons().length > 0,
  inject: ({ sap, isTarget }) => sap.beforeNext(isTarget, () => sap.expireLogons(expiry)),
}]);

/** Only requests in the context receive the expiry response, so other requests get only the first variant. */
const contextExpiryFaults = CONTEXT_EXPIRIES.map((expiry, index) => [`an expired context, ${expiry}`, {
  reachesSap: true,
  recoverable: true,
  appliesTo: ({ sap, request }) => index === 0 ? sap.listContexts().length > 0 : Boolean(getContextId(request)),
  inject: ({ sap, isTarget }) => sap.beforeNext(isTarget, () => sap.expireContexts(expiry)),
}]);

/** The client assumes that nobody finds, opens and saves a new object within a second of its creation. */
const NEW_OBJECT_REACTION_MS = 1050;

const createSaveFaults = (location) =>
  [false, true].map((activate) => [
    `another user's ${activate ? "activated save" : "draft"} in ${location.key} ${location.part}`,
    {
      reachesSap: true,
      location,
      appliesTo: ({ sap }) => canSave(sap, location, activate),
      inject({ sap, isTarget, onSave }) {
        const isNewObject = !sap.system.repository.get(...location.key.split(" "));
        sap.beforeNext(isTarget, async () => {
          if (isNewObject) await sleep(NEW_OBJECT_REACTION_MS);
          onSave(saveAsOtherUser(sap, location, activate));
        });
      },
    },
  ]);

/**
 * The faults, as [name, fault], for a simulator in `state`.
 * `reachesSap`: SAP processes the request. `timesOut`: the client cannot know whether SAP is still processing it.
 * `persists`: nothing can be read back. `recoverable`: the call must end as it does without the fault.
 * `location`: where another user saves. `appliesTo` is evaluated when a request arrives in a run without a fault.
 */
export const listFaults = (state) => [
  ...Object.entries(connectionFaults),
  ...logonExpiryFaults,
  ...contextExpiryFaults,
  ...listParts(Object.keys(state.objects), state).flatMap(([key, part]) => createSaveFaults({ key, part })),
];
