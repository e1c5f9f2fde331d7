// Two tables with SAP's names and invented rows: one with secrets, one with values that are easy to misread.
import type { ObjectSpec } from "./add-object.ts";
import { createTableSpec } from "./dictionary.ts";

const bookings = [
  ["LH", "400", "1", "20260302", "20260110", "845.20", "EUR", "Erika Mustermann"],
  ["LH", "400", "2", "20260302", "00000000", "-120.50", "EUR", "Sean O'Brien"],
  ["KE", "17", "3", "20260415", "20260201", "0.00", "USD", "홍길동"],
  ["CA", "931", "40", "20260420", "00000000", "-0.05", "CNY", "张三"],
];
const bookingFields = ["CARRID", "CONNID", "BOOKID", "FLDATE", "ORDER_DATE", "LOCCURAM", "LOCCURKEY", "PASSNAME"];

export const sampleData: ObjectSpec[] = [{
  ...createTableSpec(
    "USR02",
    "Logon Data",
    `key mandt : abap.clnt not null; key bname : abap.char(12) not null; bcode : abap.raw(8); ustyp : abap.char(1);
    uflag : abap.int1; trdat : abap.dats; passcode : abap.raw(20); pwdsaltedhash : abap.char(255);`,
  ),
  rows: ["COLLEAGUE", "DEVELOPER"].map((BNAME) => ({
    BNAME,
    BCODE: "DEADBEEF".repeat(2),
    USTYP: "A",
    TRDAT: "20260115",
    PASSCODE: "DEADBEEF".repeat(5),
    PWDSALTEDHASH: `{x-issha, 1024}${btoa(`not the hash of ${BNAME}`)}`,
  })),
}, {
  ...createTableSpec(
    "SBOOK",
    "Single Flight Booking",
    `key mandt : abap.clnt not null; @AbapCatalog.foreignKey.keyType : #KEY
    key carrid : abap.char(3) not null with foreign key [0..*,1] scarr where carrid = sbook.carrid;
    key connid : abap.numc(4) not null; key fldate : abap.dats not null;
    key bookid : abap.numc(8) not null; order_date : abap.dats; loccuram : abap.dec(15,2); loccurkey : abap.cuky;
    passname : abap.char(25);`,
  ),
  attributes: { "index.ORD": "MANDT ORDER_DATE" },
  rows: bookings.map((values) => Object.fromEntries(bookingFields.map((name, index) => [name, values[index] ?? ""]))),
}];
