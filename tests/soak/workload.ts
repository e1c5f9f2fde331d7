// A mixed workload for one client, in rounds of 20 calls. Every source is unique, so no cache can hide a leak.
import assert from "node:assert/strict";
import { addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";

export const CALLS_PER_ROUND = 20;

async function cancelAtRequest(server, sap, match, tool, args) {
  const abort = new AbortController();
  const { promise: cancelled, resolve } = Promise.withResolvers();
  sap.beforeNext(match, () => (abort.abort(), cancelled));
  await assert.rejects(server.call(tool, args, { signal: abort.signal }));
  await server.client.ping();
  resolve();
}

/** Returns a function that runs one round on two programs that only this worker uses. */
export function createWorkload(sap, workerIndex) {
  const names = [`ZSOAK_${workerIndex}_A`, `ZSOAK_${workerIndex}_B`];
  const [uriA, uriB] = names.map((name) => addProgram(sap, name));
  const matchSourceRequest = (uri, method) => (request) =>
    request.method === method && request.path === `${uri}/source/main`;
  let round = 0;
  return async (server) => {
    const marker = `round ${++round}`;
    const createEdit = (uri, options = {}) => buildEdit(uri, "WRITE", `* ${marker}\nWRITE`, options);
    await server.expectSuccess("adt_read_source", { objectUri: uriA });
    await server.expectSuccess("adt_write_source", { objectUri: uriA, source: buildProgramSource(names[0], marker) });
    const { changeId } = await server.expectSuccess("adt_edit_source", createEdit(uriA, { activate: false }));
    await server.expectSuccess("adt_undo", { changeId });
    const changeSet = await server.expectSuccess("adt_apply_changes", {
      changes: [createEdit(uriA), createEdit(uriB)],
    });
    await server.expectSuccess("adt_undo", { changeId: changeSet.changeId });
    await server.expectSuccess("adt_search_objects", { query: `ZSOAK_${workerIndex}*` });
    await server.expectSuccess("adt_search_objects", { query: `ZNONE${round}*` });
    await server.expectSuccess("adt_read_source", { objectUri: "ZCL_INVOICE", startLine: 1 + round % 20 });
    await server.expectSuccess("adt_read_source", { objectUri: uriB, version: "active" });
    await server.expectSuccess("adt_get_object_structure", { objectUri: "CLAS ZCL_INVOICE" });
    await server.expectSuccess("adt_list_package", { package: "ZDEMO" });
    await server.expectSuccess("adt_ping");
    await server.expectFailure("notFound", "adt_read_source", { objectUri: `PROG ZNONE${round}` });
    await server.expectFailure("input", "adt_edit_source", buildEdit(uriA, `not in ${marker}`, ""));
    await server.expectFailure("refused", "adt_edit_source", buildEdit(`PROG SAPM${round}`, "a", "b"));
    sap.failNext(matchSourceRequest(uriB, "PUT"), [500, "dropBefore", 503][round % 3]);
    assert((await server.call("adt_edit_source", createEdit(uriB))).isError);
    await cancelAtRequest(server, sap, matchSourceRequest(uriA, "GET"), "adt_read_source", { objectUri: uriA });
    await cancelAtRequest(
      server,
      sap,
      (request) => request.path === uriB && request.query._action === "LOCK",
      "adt_edit_source",
      createEdit(uriB),
    );
    await server.expectFailure("input", "adt_edit_source", buildEdit(uriB, `not in ${marker}`, ""));
    assert.deepEqual(names.map((name) => sap.getSource(name)), [
      buildProgramSource(names[0], marker),
      buildProgramSource(names[1]),
    ]);
  };
}
