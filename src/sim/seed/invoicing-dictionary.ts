import type { ObjectSpec } from "./add-object.ts";
import {
  createDataElementSpec,
  createDomainSpec,
  createMessageClassSpec,
  createTableSpec,
  createTableTypeSpec,
} from "./dictionary.ts";

const invoices = [
  ["1001", "Northwind Traders", "20260302", "P", "1190.00"],
  ["1002", "Alpine Ski House", "20260415", "O", "535.50"],
  ["1003", "Northwind Traders", "20260420", "C", "-119.00"],
].map(([INVOICE_ID = "", CUSTOMER = "", DUE_DATE = "", STATUS = "", AMOUNT = ""]) => (
  { INVOICE_ID, CUSTOMER, DUE_DATE, STATUS, AMOUNT, CURRENCY: "EUR" }
));

export const invoicingDictionary: ObjectSpec[] = [
  createDomainSpec("ZDO_INVOICE_ID", "Invoice number", "NUMC 10"),
  createDomainSpec("ZDO_INVOICE_AMOUNT", "Amount on an invoice", "DEC 15 2"),
  createDomainSpec("ZDO_INVOICE_STATUS", "Invoice status", "CHAR 1", { O: "Open", P: "Paid", C: "Cancelled" }),
  createDomainSpec("ZDO_CUSTOMER_NAME", "Customer name", "CHAR 40"),
  createDataElementSpec("ZINVOICE_ID", "Invoice number", "ZDO_INVOICE_ID", "Invoice"),
  createDataElementSpec("ZINVOICE_AMOUNT", "Invoice amount", "ZDO_INVOICE_AMOUNT", "Amount"),
  createDataElementSpec("ZINVOICE_STATUS", "Invoice status", "ZDO_INVOICE_STATUS", "Status"),
  createDataElementSpec("ZINVOICE_CUSTOMER", "Customer name", "ZDO_CUSTOMER_NAME", "Customer"),
  {
    ...createTableSpec(
      "ZINVOICE",
      "Invoices",
      `key client : mandt not null; key invoice_id : zinvoice_id not null; customer : zinvoice_customer;
      due_date : abap.dats; status : zinvoice_status; amount : zinvoice_amount; currency : waers;`,
    ),
    rows: invoices,
  },
  createTableSpec(
    "ZINVOICE_ITEM",
    "Invoice items",
    `key client : mandt not null; key invoice_id : zinvoice_id not null; key item_no : abap.numc(4) not null;
    description : abap.char(40); quantity : abap.int4; unit_price : zinvoice_amount;`,
  ),
  createTableTypeSpec("ZINVOICE_ITEMS", "Items of an invoice", "ZINVOICE_ITEM"),
  createMessageClassSpec("ZINVOICE_MSG", "Invoicing messages", {
    "001": "Invoice &1 has no items",
    "002": "Invoice &1 is not open",
    "003": "The quantity must be positive",
  }),
  {
    type: "DDLS",
    name: "ZI_OPEN_INVOICE",
    description: "Open invoices",
    source: `@AbapCatalog.sqlViewName: 'ZIOPENINVOICE'
@AccessControl.authorizationCheck: #NOT_REQUIRED
@EndUserText.label: 'Open invoices'
define view ZI_OPEN_INVOICE
  as select from zinvoice
{
  key invoice_id,
      customer,
      due_date,
      amount,
      currency
}
where status = 'O'
`,
  },
];
