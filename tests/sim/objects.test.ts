import assert from "node:assert/strict";
import { ADT, CORE, getXmlValues, RawClient, summarizeError, testWithSimulator } from "./raw-client.ts";

const CLASS = "class:abapClass adt/oo/classes";
const GROUP = "functions/groups/zinvoice_util";
const MODULE = `${GROUP}/fmodules/z_new`;
const SEARCH = "repository/informationsystem/search?operation=quickSearch&query=";

const sourceTypes = [
  ["programs/programs", "program:abapProgram adt/programs/programs", "REPORT /acme/new."],
  ["programs/includes", "include:abapInclude adt/programs/includes", "DATA a TYPE i."],
  ["oo/classes", CLASS, "CLASS /acme/new DEFINITION PUBLIC. ENDCLASS.\nCLASS /acme/new IMPLEMENTATION. ENDCLASS."],
  ["oo/interfaces", "intf:abapInterface adt/oo/interfaces", "INTERFACE /acme/new PUBLIC. ENDINTERFACE."],
  ["functions/groups", "g:abapFunctionGroup adt/functions/groups", "INCLUDE /acme/lnewtop.\nINCLUDE /acme/lnewuxx."],
  ["ddic/ddl/sources", "d:ddlSource adt/ddic/ddlsources", "define view /acme/new as select from zinvoice { amount }"],
  ["ddic/ddlx/sources", "d:ddlxSource adt/ddic/ddlxsources", "annotate view zi_open_invoice with { amount; }"],
  ["acm/dcl/sources", "d:dclSource adt/acm/dclsources", "define role /acme/new { grant select on zi_open_invoice; }"],
  ["bo/behaviordefinitions", "b:blueSource wbobj/blue", "unmanaged; define behavior for zi_open_invoice { }"],
  ["ddic/srvd/sources", "srvd:srvdSource adt/ddic/srvdsources", "define service /acme/new { expose zi_open_invoice; }"],
];

testWithSimulator(
  "each object type with a source is created, written, activated, found and deleted",
  async (sap, client) => {
    for (const [collection, root, source] of sourceTypes) {
      const uri = `${collection}/%2facme%2fnew`;
      const attributes = root.startsWith("srvd") ? 'srvd:srvdSourceType="S"' : "";
      assert((await client.create(collection, root, "/acme/new", { attributes })).status < 300, collection);
      assert.equal((await client.create(collection, root, "/acme/new", { attributes })).status, 400);
      assert.equal(getXmlValues((await client.get(uri)).body, "version")[1], "inactive", collection);
      if (/^(programs|oo|functions)/.test(collection)) {
        assert.deepEqual(getXmlValues((await client.activate(uri)).body, "txt"), []);
      }
      await client.write(uri, source);
      assert.deepEqual(
        [getXmlValues((await client.activate(uri)).body, "txt"), sap.listInactive()],
        [[], []],
        collection,
      );
      assert.equal((await client.get(`${uri}/source/main?version=active`)).body, source.replaceAll("\n", "\r\n"));
      assert.deepEqual(getXmlValues((await client.get(`${SEARCH}/ACME/N*`)).body, "uri"), [ADT + uri]);
      await client.write(uri, "nonsense {");
      assert.equal(getXmlValues((await client.activate(uri)).body, "type")[0], "E", collection);
      const handle = await client.lock(uri);
      await client.send("DELETE", `${uri}?lockHandle=${handle}`);
      await client.unlock(uri, handle);
      assert.deepEqual([sap.exists("/ACME/NEW"), sap.listLocks()], [false, []]);
    }
  },
);

testWithSimulator("a create is refused for a wrong namespace, package, name or user", async (sap, client) => {
  const createInvalidClass = async (...args) => summarizeError(await client.create("oo/classes", ...args));
  assert.equal(await createInvalidClass("class:abapClass adt/wrong", "ZCL_A"), "400 InvalidData");
  assert.equal(await createInvalidClass(CLASS, "ZCL_A", { content: "a & b" }), "400 InvalidData");
  assert.equal(await createInvalidClass(CLASS, "ZCL_A", { packageName: "ZNONE" }), "400 ResourceCreationFailure");
  assert.equal(await createInvalidClass(CLASS, "Z".repeat(31)), "400 ResourceCreationFailure");
  assert.equal(
    await createInvalidClass(CLASS, "ZCL_A", { attributes: 'adtcore:responsible="X"' }),
    "400 ResourceCreationFailure",
  );
  assert.equal(await createInvalidClass(CLASS, "ZIF_INVOICE"), "400 ResourceAlreadyExists");
  assert(!sap.exists("ZCL_A"));
  const validateName = (path, query) => client.post(`${path}?${query}`);
  assert.match(
    summarizeError(await validateName("oo/validation/objectname", "objtype=CLAS/OC&objname=zcl_invoice")),
    /^400.*OO\/002/,
  );
  assert.deepEqual(
    getXmlValues((await validateName("ddic/ddl/validation", "objname=zi_open_invoice")).body, "SEVERITY"),
    [
      "ERROR",
    ],
  );
  assert.deepEqual(
    getXmlValues((await validateName("ddic/domains/validation", "objname=zfree")).body, "CHECK_RESULT"),
    ["X"],
  );
});

testWithSimulator(
  "drafts are stored separately from the active source, each save with its own ETag",
  async (sap, client) => {
    const source = "oo/classes/zcl_invoice/includes/macros";
    const etags = new Set();
    for (const text of ["* a", "* b"]) {
      sap.saveAs("COLLEAGUE", "ZCL_INVOICE", text, { include: "macros", activate: false });
      const { headers, body } = await client.get(`${source}?version=inactive`);
      assert.equal(body, text);
      assert.match(headers.get("etag"), /^\d{14}000\d+$/);
      etags.add(headers.get("etag"));
    }
    assert.equal(etags.size, 2);
    assert.match((await client.get(source)).body, /macro definitions/);
    assert.equal((await new RawClient(sap, { user: "COLLEAGUE" }).get(source)).body, "* b");
    const { body } = await client.get("oo/classes/zcl_invoice?version=inactive");
    assert.match(body, /includeType="macros"[^>]*version="inactive"[^>]*changedBy="COLLEAGUE"/);
    assert.match(body, /includeType="main"[^>]*version="active"[^>]*changedBy="DEVELOPER"/);
    assert.equal(summarizeError(await client.get(`${source}?version=1`)), "400 ParameterValueInvalid SADT_REST/007");
  },
);

testWithSimulator("a test include must be created before it is written, and lines are limited", async (sap, client) => {
  sap.add({ type: "CLAS", name: "ZCL_A" });
  const [uri, part] = ["oo/classes/zcl_a", "/includes/testclasses"];
  assert.deepEqual([(await client.get(uri + part)).status, (await client.write(uri, "*", { part })).status], [
    404,
    500,
  ]);
  const handle = await client.lock(uri);
  assert.equal((await client.post(`${uri}${part}?lockHandle=${handle}`)).status, 201);
  await client.unlock(uri, handle);
  assert.equal(
    summarizeError(await client.write(uri, `\n${"*".repeat(256)}`, { part })),
    "400 ResourceBadRequest SEDI_ADT/015",
  );
  assert.equal((await client.write(uri, "*", { part, type: "application/xml" })).status, 415);
  await client.write(uri, "* 中文\r\n* b\r\n", { part });
  assert.equal(sap.getSource("ZCL_A", { include: "testclasses" }), "* 中文\n* b");
});

for (const [releaseLock, types] of [["758", ["CLAS/OM"]], ["750", ["CLAS/OO", "CLAS/OM"]]]) {
  testWithSimulator(`the structure of a class gives each method's lines on ${releaseLock}`, async (sap, client) => {
    const { body } = await client.get("oo/classes/zcl_invoice/objectstructure");
    const elements = body.split("<abapsource:objectStructureElement").filter((text) => text.includes('"SET_STATUS"'));
    assert.deepEqual(elements.map((text) => getXmlValues(text, "type")[0]), types);
    const line = sap.getSource("ZCL_INVOICE").split("\n").indexOf("  METHOD set_status.") + 1;
    assert.match(elements.at(-1), new RegExp(`implementationBlock" href="[^"]*#start=${line},2;end=${line + 2},11"`));
    assert.match(elements[0], /level="instance" visibility="private"/);
  }, { release: releaseLock });
}

testWithSimulator(
  "a function module takes its signature from the source, and refuses SE37's block",
  async (sap, client) => {
    const corrNr = sap.listTransports()[0].number;
    const root = "fmodule:abapFunctionModule adt/functions/fmodules";
    const options = { group: "ZINVOICE_UTIL", attributes: 'fmodule:processingType="rfc"', query: `?corrNr=${corrNr}` };
    await client.create(`${GROUP}/fmodules`, root, "Z_NEW", options);
    assert.equal(sap.getObject("Z_NEW").remoteEnabled, false);
    assert.deepEqual(getXmlValues((await client.check(MODULE)).body, "shortText"), []);
    const writeModule = (head) =>
      client.write(MODULE, `FUNCTION z_new${head}\n  ev_b = iv_a.\nENDFUNCTION.`, { corrNr });
    assert.match(summarizeError(await writeModule('.\n*"------\n*"  IMPORTING')), /^400 .* FUNC_ADT\/028/);
    assert.equal((await writeModule(" TABLES t STRUCTURE bapiret2.")).status, 400);
    await writeModule(".");
    assert.equal(getXmlValues((await client.activate(MODULE)).body, "type")[0], "E");
    await writeModule(
      "\n IMPORTING iv_a TYPE string DEFAULT 'Ja'(001) iv_c ##ADT_PARAMETER_UNTYPED\n" +
        " EXPORTING VALUE(ev_b) TYPE string TABLES t LIKE bapiret2 OPTIONAL RAISING RESUMABLE(zcx_invoice).",
    );

    assert(getXmlValues((await client.activate(GROUP)).body, "name").includes("Z_NEW"));
    assert.deepEqual(getXmlValues((await client.activate(GROUP, false)).body, "activationExecuted"), ["false"]);
    assert.deepEqual([getXmlValues((await client.activate(MODULE)).body, "txt"), sap.listInactive()], [[], []]);
    await client.rewrite(MODULE, (xml) => xml.replace('"normal"', '"rfc"'), { corrNr });
    assert.match(getXmlValues((await client.activate(MODULE)).body, "txt")[0], /RFC: IV_A/);

    const groupHandle = await client.lock(GROUP);
    const put = await client.send("PUT", `${MODULE}/source/main?lockHandle=${groupHandle}`, "", {
      "content-type": "text/plain",
    });
    assert.equal(put.status, 423);
    assert.deepEqual(sap.listTransports()[0].objects, ["LIMU FUNC Z_NEW"]);
  },
);

testWithSimulator("search, package contents and where-used reflect the repository state", async (sap, client) => {
  const searchNames = async (query) => getXmlValues((await client.get(SEARCH + query)).body, "name");
  assert.deepEqual(await searchNames("z*invoice*&objectType=FUGR"), ["ZINVOICE_UTIL"]);
  assert.deepEqual(await searchNames("Z*&objectType=FUGR/FF&packageName=ZDEMO"), ["Z_INVOICE_DUE_DATE"]);
  assert.equal((await searchNames("*&maxResults=3")).length, 3);
  const readPackageContents = (name) => client.post(`repository/nodestructure?parent_type=DEVC/K&parent_name=${name}`);
  assert(getXmlValues((await readPackageContents("ZDEMO")).body, "OBJECT_NAME").includes("ZCL_INVOICE"));
  assert.deepEqual([(await readPackageContents("ZNONE")).body, (await readPackageContents("$TMP")).body], ["", ""]);

  sap.add({ type: "PROG", name: "ZNOISE", source: "REPORT znoise. \" zcl_invoice\nWRITE 'zcl_invoice'." });
  const namespace = 'xmlns:u="http://www.sap.com/adt/ris/usageReferences"';
  const readUsages = (uri) =>
    client.post(
      `repository/informationsystem/usageReferences?uri=${ADT}${uri}`,
      `<u:usageReferenceRequest ${namespace}/>`,
    );
  const listReferencingUris = async (uri) =>
    getXmlValues((await readUsages(uri)).body, "uri").filter((found) => !found.includes("/packages/"));
  assert.deepEqual(await listReferencingUris("oo/classes/zcl_invoice"), [
    `${ADT}programs/includes/zinvoice_report_forms`,
  ]);
  assert.deepEqual(await listReferencingUris("ddic/domains/mandt"), [`${ADT}ddic/dataelements/mandt`]);
  assert.equal((await listReferencingUris("ddic/dataelements/mandt")).length, 4);
  assert(
    (await listReferencingUris("ddic/structures/zinvoice")).includes(`${ADT}programs/includes/zinvoice_report_forms`),
  );
  const [id] = getXmlValues((await readUsages(`${GROUP}/fmodules/z_invoice_due_date`)).body, "objectIdentifier");
  const identifiers = `<u:objectIdentifiers><u:objectIdentifier>${id}</u:objectIdentifier></u:objectIdentifiers>`;
  const { body } = await client.post(
    "repository/informationsystem/usageSnippets",
    `<u:usageSnippetRequest ${namespace}>${identifiers}</u:usageSnippetRequest>`,
  );
  assert.deepEqual(getXmlValues(body, "content"), ["    CALL FUNCTION 'Z_INVOICE_DUE_DATE'"]);
  assert.match(getXmlValues(body, "uri")[0], /#type=CLAS%2FOM;name=POST;start=6,19$/);
});

testWithSimulator(
  "text elements have their own lock, are replaced as a whole and activated by their own URI",
  async (sap, client) => {
    sap.add({ type: "PROG", name: "ZP", includes: { symbols: "@MaxLength:5\n001=Old" } });
    const uri = "textelements/programs/zp";
    const options = { part: "/source/symbols", type: "application/vnd.sap.adt.textelements.symbols.v1" };
    assert.equal((await client.write(uri, "@MaxLength:9\r\n002=a\r\n\r\n003=b", options)).status, 406);
    await client.write(uri, "@MaxLength:9\r\n002=Total: ", options);
    await client.activate("programs/programs/zp");
    assert.equal((await client.get(`${uri}/source/symbols?version=active`)).body, "@MaxLength:5\r\n001=Old");
    await client.activate(uri);
    assert.equal((await client.get(`${uri}/source/symbols?version=active`)).body, "@MaxLength:9\r\n002=Total: ");
    assert.equal((await client.get("textelements/classes/zcl_invoice/source/headings")).status, 404);
  },
);

testWithSimulator("the deletion service rejects a locked object with HTTP 200", async (sap, client) => {
  sap.add({ type: "PROG", name: "ZP" });
  const object = `<d:object adtcore:uri="${ADT}programs/programs/zp"/>`;
  const request = `<d:deletionRequest xmlns:d="http://www.sap.com/adt/deletion" ${CORE}>${object}</d:deletionRequest>`;
  const releaseLock = sap.lockAs("COLLEAGUE", "ZP");
  assert.deepEqual(getXmlValues((await client.post("deletion/delete", request)).body, "isDeleted"), ["false"]);
  releaseLock();
  assert.deepEqual(getXmlValues((await client.post("deletion/delete", request)).body, "isDeleted"), ["true"]);
  assert(!sap.exists("ZP"));
});

const statusesByRelease = {
  "740": [404, 404, 404, 406, 404],
  "750": [404, 200, 200, 406, 200],
  "758": [200, 200, 200, 200, 200],
  btp: [200, 200, 200, 200, 200],
};
for (const [releaseLock, statuses] of Object.entries(statusesByRelease)) {
  testWithSimulator(`${releaseLock} serves and advertises only its own services`, async (_sap, client) => {
    const responses = [
      await client.get("ddic/domains/mandt"),
      await client.get("ddic/dataelements/mandt"),
      await client.get("core/discovery"),
      await client.get(GROUP, { accept: "application/vnd.sap.adt.functions.groups.v3+xml" }),
      await client.get("cts/transportrequests"),
    ];
    assert.deepEqual(responses.map(({ status }) => status), statuses);
    const hrefs = getXmlValues((await client.get("discovery")).body, "href");
    assert.equal(hrefs.includes(`${ADT}ddic/domains`), statuses[0] === 200);
    assert.equal(hrefs.includes("/sap/bc/cts/transportchecks"), releaseLock === "740");
    assert.equal((await client.get("packages/%24tmp")).status, releaseLock === "btp" ? 404 : 200);
  }, { release: releaseLock });
}
