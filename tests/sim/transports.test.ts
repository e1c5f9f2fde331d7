import assert from "node:assert/strict";
import { ADT, ASX, buildAsXml, getXmlValues, summarizeError, testWithSimulator } from "./raw-client.ts";

const REPORT = "programs/programs/zinvoice_report";
const REQUESTS = "cts/transportrequests";
const PROGRAM = "program:abapProgram adt/programs/programs";

testWithSimulator(
  "a change is recorded in the specified request, and each kind of invalid number has its own error",
  async (sap, client) => {
    const [{ number, tasks: [task] }] = sap.listTransports();
    const other = sap.addTransport({ owner: "COLLEAGUE", text: "Other" });
    const writeWithTransport = async (corrNr, uri = REPORT) =>
      summarizeError(await client.write(uri, "* new", { corrNr }));
    assert.equal(await writeWithTransport(""), "400 ParameterNotFound");
    assert.equal(await writeWithTransport("SIMK999999"), "403 ResourceNoAuthorization");
    assert.equal(await writeWithTransport(task.number), "403 ResourceNoAuthorization");
    assert.match(await writeWithTransport(task.number, "oo/classes/zcl_invoice"), /^400 .* CTS_WBO_API\/037/);
    assert.deepEqual(sap.listInactive(), []);
    assert.equal(await writeWithTransport(number), "200");
    assert.equal(await writeWithTransport(other.number), "500 ResourceSaveFailure CTS_WBO_API/020");
    assert.deepEqual(sap.listTransports().map(({ objects }) => objects), [["R3TR PROG ZINVOICE_REPORT"], []]);
    assert.deepEqual(getXmlValues((await client.tryLock(REPORT)).body, "CORRNR"), [number]);
  },
);

testWithSimulator(
  "a create without a number silently opens a request; a local one ignores the number",
  async (sap, client) => {
    await client.create("programs/programs", PROGRAM, "ZLOCAL", { query: "?corrNr=NONSENSE" });
    await client.create("programs/programs", PROGRAM, "ZNEW", { packageName: "ZDEMO" });
    const [, { text, objects }, third] = sap.listTransports();
    assert.deepEqual([text, objects, third], ["Generated Request for Change Recording", ["R3TR PROG ZNEW"], undefined]);
    assert(sap.exists("ZLOCAL"));
  },
);

testWithSimulator(
  "the transport check distinguishes local, request needed, already recorded and rejected",
  async (sap, client) => {
    const checkTransport = async (uri, DEVCLASS) => {
      const { body } = await client.post("cts/transportchecks", buildAsXml({ DEVCLASS, URI: ADT + uri }), {
        "content-type": ASX,
      });
      return ["RESULT", "KORRFLAG", "RECORDING", "TRKORR"].map((field) => getXmlValues(body, field).join());
    };
    const own = sap.listTransports()[0].number;
    const { number, task } = sap.addTransport({ owner: "COLLEAGUE", text: "Other", objects: ["ZINVOICE_REPORT"] });
    assert.deepEqual(await checkTransport("oo/classes/zcl_new", "$TMP"), ["S", "", "", ""]);
    assert.deepEqual(await checkTransport("oo/classes/zcl_invoice", ""), ["S", "X", "X", `${number},${own}`]);
    assert.deepEqual(await checkTransport(`${REPORT}/source/main`, "ZDEMO"), ["S", "X", "", `${number},${task}`]);
    assert.equal((await checkTransport("oo/classes/zcl_new", "ZNONE"))[0], "E");
  },
);

testWithSimulator("releasing a request requires active objects and released tasks", async (sap, client) => {
  const created = await client.post("cts/transports", buildAsXml({ DEVCLASS: "ZDEMO", REQUEST_TEXT: "A &amp; B" }));
  const { number, text, tasks: [task] } = sap.listTransports().at(-1);
  assert.deepEqual([created.body, text], [`/com.sap.cts/object_record/${number}`, "A & B"]);
  const releaseTransport = async (n) => {
    const { body } = await client.post(`${REQUESTS}/${n}/newreleasejobs`);
    return [getXmlValues(body, "status")[0], ...body.match(/messageclass\/(\w+)\/messages\/(\d+)/)?.slice(1) ?? []]
      .join(" ");
  };
  assert.equal(await releaseTransport(task.number), "abortrelapifail TK 494");
  await client.write(REPORT, sap.getSource("ZINVOICE_REPORT"), { corrNr: number });
  assert.equal(summarizeError(await client.send("DELETE", `${REQUESTS}/${number}`)), "400 ADT_TM_COMMON_EXCEPTION");
  assert.equal(await releaseTransport(number), "abortrelapifail TR 732");
  assert.equal(await releaseTransport(task.number), "abortrelinacobj EU 829");
  await client.activate(REPORT);
  assert.deepEqual([await releaseTransport(task.number), await releaseTransport(number)], ["released", "released"]);
  assert.equal(await releaseTransport(number), "abortrelapifail TR 768");
  assert.equal((await client.write(REPORT, "*", { corrNr: number })).status, 403);
  assert.deepEqual(getXmlValues((await client.tryLock(REPORT)).body, "CORRNR"), [""]);
});

testWithSimulator("details of a task name its request, and an unknown number is a 404", async (sap, client) => {
  const [{ number, tasks: [task] }] = sap.listTransports();
  const { body } = await client.get(`${REQUESTS}/${task.number}`);
  assert.deepEqual([getXmlValues(body, "object_type"), getXmlValues(body, "number")], [["T"], [number, task.number]]);
  assert.equal(summarizeError(await client.get(`${REQUESTS}/SIMK999999`)), "404 ResourceNotFound");
});

testWithSimulator("7.50 returns the whole list for an unknown number, and cannot release", async (sap, client) => {
  const [{ number }] = sap.listTransports();
  assert(getXmlValues((await client.get(`${REQUESTS}/SIMK999999`)).body, "number").includes(number));
  assert.equal((await client.post(`${REQUESTS}/${number}/newreleasejobs`)).status, 400);
}, { release: "750" });

testWithSimulator("BTP lists requests only by a search configuration", async (sap, client) => {
  const configurations = `${REQUESTS}/searchconfiguration/configurations`;
  assert.deepEqual(getXmlValues((await client.get(`${REQUESTS}?user=DEVELOPER&targets=true`)).body, "number"), []);
  assert.deepEqual(getXmlValues((await client.get(configurations)).body, "href"), []);
  await client.post(configurations);
  const [href] = getXmlValues((await client.get(configurations)).body, "href");
  const { body } = await client.get(`${REQUESTS}?configUri=${encodeURIComponent(href)}`);
  assert.equal(getXmlValues(body, "number")[0], sap.listTransports()[0].number);
}, { release: "btp" });
