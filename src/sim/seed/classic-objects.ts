// Objects that ADT cannot change.
import type { ObjectSpec } from "./add-object.ts";

export const classicObjects: ObjectSpec[] = [{
  type: "VIEW",
  name: "V_USR_NAME",
  description: "Selects the user name",
  attributes: { tables: "USR21 ADRP" },
  rows: [
    { TABLE: "DD25L", AGGTYPE: "V", VIEWCLASS: "D", ROOTTAB: "USR21" },
    { TABLE: "DD27S", OBJPOS: 1, VIEWFIELD: "BNAME", TABNAME: "USR21", FIELDNAME: "BNAME", KEYFLAG: "X" },
    { TABLE: "DD27S", OBJPOS: 2, VIEWFIELD: "NAME_TEXT", TABNAME: "ADRP", FIELDNAME: "NAME_TEXT" },
    { TABLE: "DD28S", POSITION: 1, TABNAME: "ADRP", FIELDNAME: "NATION", OPERATOR: "EQ", CONSTANTS: "' '" },
  ],
}, {
  type: "SHLP",
  name: "H_T000",
  description: "Clients",
  rows: [
    { TABLE: "DD30L", ISSIMPLE: "X", SELMETHOD: "T000", SELMTYPE: "T", DIALOGTYPE: "D" },
    { TABLE: "DD31S", SUBSHLP: "H_T000", SHPOSITION: 1 },
    { TABLE: "DD32S", FIELDNAME: "MANDT", FLPOSITION: 1, ROLLNAME: "MANDT", SHLPOUTPUT: "X", SHLPLISPOS: 1 },
  ],
}, {
  type: "AUTH",
  name: "ACTVT",
  description: "Activity",
  attributes: { rollName: "ACTIV_AUTH", checkTable: "TACT", domname: "ACTIV_AUTH", outputlen: "000002" },
}, {
  type: "WAPA",
  name: "DEMO_APP",
  description: "Sample UI5 application",
  attributes: {
    "index.html": '<!DOCTYPE html>\n<html><body class="sapUiBody"></body></html>',
    "controller/App.controller.js": 'sap.ui.define([], () => ({ title: "Demo" }));',
  },
}];
