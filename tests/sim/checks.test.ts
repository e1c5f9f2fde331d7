import assert from "node:assert/strict";
import { ADT, getXmlValues, RawClient, summarizeError, testWithSimulator } from "./raw-client.ts";

const INVOICE = "oo/classes/zcl_invoice";
const REPORT = "programs/programs/zinvoice_report";
const FORMS = "programs/includes/zinvoice_report_forms";
const IN_REPORT = `?context=${encodeURIComponent(ADT + REPORT)}`;
const getContext = (uri) =>
  uri === FORMS ? IN_REPORT : `?context=${encodeURIComponent(`${ADT}programs/programs/sapmv45a`)}`;

for (const release of ["740", "750", "758", "btp"]) {
  testWithSimulator(`every seeded object passes its check on ${release}`, async (_sap, client) => {
    const { body } = await client.get("repository/informationsystem/search?operation=quickSearch&query=*");
    const uris = getXmlValues(body, "uri").map((uri) => uri.replace(ADT, ""))
      // A `vit` URI names an object that ADT cannot open or check.
      .filter((uri) => !uri.startsWith("vit/"));
    assert(uris.length > 30);
    for (const uri of uris) {
      const response = await client.check(uri.startsWith("programs/includes/") ? uri + getContext(uri) : uri);
      assert.deepEqual([uri, getXmlValues(response.body, "status"), getXmlValues(response.body, "shortText")], [uri, [
        "processed",
      ], []]);
    }
  }, { release });
}

testWithSimulator(
  "errors in a class are reported at their line, and unknown SAP names are tolerated",
  async (sap, client) => {
    const source = sap.getSource("ZCL_INVOICE");
    const statement = "ms_header-status = iv_status.";
    const line = source.split("\n").findIndex((text) => text.includes(statement)) + 1;
    const cases = {
      "ms_header-status = = iv_status.": "E",
      "ms_header-status = lv_unknown.": "E",
      "ms_header-no_such_field = iv_status.": "E",
      "no_such_method( ).": "E",
      "DATA lo TYPE REF TO zcl_missing.": "E",
      "DATA lv TYPE zmissing.": "E",
      "zif_invoice~no_such_method( ).": "E",
      "SELECT SINGLE * FROM zmissing INTO @DATA(ls).": "E",
      "MOVE iv_status TO ms_header-status.": "W",
      "DATA ls TYPE mara. cl_gui_frontend_services=>execute( ).": undefined,
    };
    for (const [invalid, type] of Object.entries(cases)) {
      const { body } = await client.check(INVOICE, source.replace(statement, invalid));
      assert.equal(getXmlValues(body, "type")[0], type, invalid);
      if (type) {
        assert.match(
          getXmlValues(body, "uri")[0],
          new RegExp(`zcl_invoice/source/main#start=${line},`),
          invalid,
        );
      }
    }
    const unimplemented = await client.check(INVOICE, source.replace("METHODS post", "METHODS lonely.\nMETHODS post"));
    assert.match(getXmlValues(unimplemented.body, "shortText")[0], /lonely/i);
    const renamed = await client.check(INVOICE, source.replaceAll("get_net_amount", "net"));
    assert.match(getXmlValues(renamed.body, "uri")[0], /includes\/testclasses#start=/);
    assert.equal(sap.getSource("ZCL_INVOICE"), source);
  },
);

testWithSimulator(
  "an uncheckable object is notProcessed, and status texts use the logon language",
  async (sap, client) => {
    assert.deepEqual(getXmlValues((await client.check("oo/classes/zcl_new", "x")).body, "status"), ["notProcessed"]);
    assert.deepEqual(getXmlValues((await client.check(FORMS)).body, "status"), ["notProcessed"]);
    assert.deepEqual(getXmlValues((await client.get(`${FORMS}/mainprograms`)).body, "name"), ["ZINVOICE_REPORT"]);
    const invalid = await client.check(
      FORMS + IN_REPORT,
      sap.getSource("ZINVOICE_REPORT_FORMS").replace("( p_cust", "( p_x"),
    );
    assert.match(getXmlValues(invalid.body, "uri")[0], /zinvoice_report_forms\/source\/main#start=12,/);
    assert.deepEqual(getXmlValues((await client.check(REPORT, undefined, { version: "inactive" })).body, "code"), [
      "MESSAGE(G46)",
    ]);
    const german = await new RawClient(sap, { language: "DE" }).check(INVOICE);
    assert.deepEqual(getXmlValues(german.body, "statusText"), ["Objekt ZCL_INVOICE wurde geprüft"]);
  },
);

testWithSimulator("a very large source is checked for unclosed blocks", async (sap, client) => {
  const forms = Array.from({ length: 20000 }, (_, n) => `FORM f${n}.\n  WRITE |ENDFORM. { '.' }|. " IF\nENDFORM.`);
  const source = `REPORT zbig.\n${forms.join("\n")}`;
  sap.add({ type: "PROG", name: "ZBIG", source });
  assert.deepEqual(getXmlValues((await client.check("programs/programs/zbig")).body, "type"), []);
  const invalid = await client.check("programs/programs/zbig", source.replace("FORM f1.", "FORM f1. IF a = b."));
  assert.match(getXmlValues(invalid.body, "uri")[0], /#start=7,0/);
});

testWithSimulator(
  "a failed activation is a 200 with the position in href, and leaves the draft",
  async (sap, client) => {
    sap.add({ type: "PROG", name: "ZP", source: "REPORT zp." });
    await client.write("programs/programs/zp", "REPORT zp.\n\nWRITE lv_unknown.");
    const { status, body } = await client.activate("programs/programs/zp");
    assert.deepEqual([status, getXmlValues(body, "type"), getXmlValues(body, "line")], [200, ["E"], ["1"]]);
    assert.match(getXmlValues(body, "href")[0], /zp\/source\/main#start=3,6$/);
    assert.equal(sap.getSource("ZP", { version: "active" }), "REPORT zp.");
    assert.deepEqual(getXmlValues((await client.get("activation/inactiveobjects")).body, "name"), ["ZP"]);
    const otherUser = new RawClient(sap, { user: "COLLEAGUE" });
    assert.deepEqual(getXmlValues((await otherUser.get("activation/inactiveobjects")).body, "name"), []);
  },
);

testWithSimulator(
  "a transportable class is activated only after the preaudit, and not under a lock",
  async (sap, client) => {
    const [{ number }] = sap.listTransports();
    await client.write(INVOICE, `${sap.getSource("ZCL_INVOICE")}\n* note`, { corrNr: number });
    const handle = await client.lock(INVOICE);
    assert.equal(summarizeError(await client.activate(INVOICE)), "403 ResourceNoAccess EU/510");
    await client.unlock(INVOICE, handle);
    const preauditResponse = await client.activate(INVOICE);
    assert.deepEqual(sap.listInactive(), ["ZCL_INVOICE"]);
    const listed = getXmlValues(preauditResponse.body, "uri").filter((uri) => uri.includes("/oo/"));
    assert.deepEqual(getXmlValues((await client.activate(listed, false)).body, "activationExecuted"), ["true"]);
    assert.deepEqual(sap.listInactive(), []);
    assert.deepEqual(getXmlValues((await client.activate(INVOICE)).body, "activationExecuted"), ["false"]);
  },
);

testWithSimulator(
  "a check sees the user's drafts of other objects; an activation only those that it names",
  async (sap, client) => {
    const buildCallerSource = (method) => `REPORT zuser.\nDATA o TYPE REF TO zif_a.\no->${method}( ).`;
    sap.add({ type: "INTF", name: "ZIF_A", source: "INTERFACE zif_a PUBLIC. METHODS old. ENDINTERFACE." });
    sap.add({ type: "PROG", name: "ZUSER", source: buildCallerSource("old") });
    await client.write("oo/interfaces/zif_a", "INTERFACE zif_a PUBLIC. METHODS fresh. ENDINTERFACE.");
    assert.deepEqual(
      getXmlValues((await client.check("programs/programs/zuser", buildCallerSource("fresh"))).body, "type"),
      [],
    );
    const otherUser = new RawClient(sap, { user: "COLLEAGUE" });
    assert.deepEqual(
      getXmlValues((await otherUser.check("programs/programs/zuser", buildCallerSource("fresh"))).body, "type"),
      ["E"],
    );
    await client.write("programs/programs/zuser", buildCallerSource("fresh"));
    assert.deepEqual(getXmlValues((await client.activate("programs/programs/zuser")).body, "type"), ["E"]);
    await client.activate(["programs/programs/zuser", "oo/interfaces/zif_a"]);
    assert.deepEqual(sap.listInactive(), []);
  },
);

testWithSimulator("an include of two programs needs a context to be activated", async (sap, client) => {
  sap.add({ type: "PROG", name: "ZOTHER", source: "REPORT zother. INCLUDE zinvoice_report_forms." });
  sap.saveAs("DEVELOPER", "ZINVOICE_REPORT_FORMS", sap.getSource("ZINVOICE_REPORT_FORMS"), { activate: false });
  assert.equal(summarizeError(await client.activate(FORMS)), "500 ActivationServiceFailure");
  await client.activate(FORMS + IN_REPORT);
  assert.deepEqual(sap.listInactive(), []);
});

testWithSimulator(
  "classes derived from SAP classes and interfaces pass the check, and so do their callers",
  async (sap, client) => {
    const buildSubclassSource = (name, parent, body, methods) =>
      `CLASS ${name} DEFINITION PUBLIC INHERITING FROM ${parent}. PUBLIC SECTION. ${body} ENDCLASS.
CLASS ${name} IMPLEMENTATION. ${methods} ENDCLASS.`;
    const generated =
      "INTERFACES if_t100_message. METHODS constructor IMPORTING textid LIKE if_t100_message=>t100key " +
      "OPTIONAL previous LIKE previous OPTIONAL.";
    const constructor = "METHOD constructor. super->constructor( previous = previous ). CLEAR me->textid. " +
      "if_t100_message~t100key = textid. ENDMETHOD.";
    const sources = {
      ZCX_T100: buildSubclassSource("zcx_t100", "cx_static_check", generated, constructor),
      ZCL_RUN:
        `CLASS zcl_run DEFINITION PUBLIC. PUBLIC SECTION. INTERFACES: if_oo_adt_classrun, if_http_extension. ENDCLASS.
CLASS zcl_run IMPLEMENTATION. METHOD if_oo_adt_classrun~main. out->write( 'a' ). ENDMETHOD.
METHOD if_http_extension~handle_request. server->response->set_cdata( 'a' ). ENDMETHOD. ENDCLASS.`,
      ZCL_GRID: buildSubclassSource(
        "zcl_grid",
        "cl_gui_alv_grid",
        "METHODS free REDEFINITION.",
        "METHOD free. m_x = 1. ENDMETHOD.",
      ),
    };
    for (const [name, source] of Object.entries(sources)) sap.add({ type: "CLAS", name, source });
    const source = `REPORT zuser.
TRY.
    NEW zcl_run( )->if_oo_adt_classrun~main( VALUE #( ) ).
    NEW zcl_grid( )->refresh_table_display( ).
    RAISE EXCEPTION TYPE zcx_t100.
  CATCH zcx_t100 INTO DATA(lx).
    WRITE: lx->get_text( ), lx->if_message~get_text( ).
  CATCH cx_sy_zerodivide cx_root INTO DATA(lx_any).
    RAISE EXCEPTION TYPE zcx_t100 EXPORTING previous = lx_any.
ENDTRY.`;
    sap.add({ type: "PROG", name: "ZUSER", source });
    for (const uri of ["oo/classes/zcx_t100", "oo/classes/zcl_run", "oo/classes/zcl_grid", "programs/programs/zuser"]) {
      assert.deepEqual(getXmlValues((await client.check(uri)).body, "shortText"), [], uri);
    }
  },
);

testWithSimulator("a module sees the top include of a group that was never activated", async (sap, client) => {
  await client.create("functions/groups", "g:abapFunctionGroup adt/functions/groups", "ZFRESH");
  const modules = "functions/groups/zfresh/fmodules";
  await client.create(modules, "m:abapFunctionModule adt/functions/fmodules", "Z_FRESH", { group: "ZFRESH" });
  sap.saveAs("DEVELOPER", "LZFRESHTOP", "FUNCTION-POOL zfresh.\nDATA gv_count TYPE i.", { activate: false });
  sap.activate("LZFRESHTOP");
  assert.throws(() => sap.getSource("ZFRESH", { version: "active" }), /no active part/);

  const otherUser = new RawClient(sap, { user: "COLLEAGUE" });
  const readFindings = async (statement) => {
    const { body } = await otherUser.check(`${modules}/z_fresh`, `FUNCTION z_fresh.\n${statement}\nENDFUNCTION.`);
    return getXmlValues(body, "shortText");
  };
  assert.deepEqual(await readFindings("gv_count = 1."), []);
  assert.match((await readFindings("gv_other = 1.")).join(), /gv_other/);

  const moduleActivation = await client.activate(`${modules}/z_fresh`);
  assert.deepEqual(getXmlValues(moduleActivation.body, "txt"), [
    "The REPORT/PROGRAM statement is missing, or the program type is INCLUDE.",
  ]);
});
