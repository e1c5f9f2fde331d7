// The application in package ZDEMO.
import type { ObjectSpec } from "./add-object.ts";
import { invoiceClass } from "./invoice-class.ts";
import { invoicingDictionary } from "./invoicing-dictionary.ts";

export const invoicing: ObjectSpec[] = [...invoicingDictionary, invoiceClass, {
  type: "INTF",
  name: "ZIF_INVOICE",
  description: "Anything that can be billed",
  source: `INTERFACE zif_invoice
  PUBLIC.

  CONSTANTS c_open TYPE zinvoice_status VALUE 'O'.
  CONSTANTS c_paid TYPE zinvoice_status VALUE 'P'.

  METHODS get_total
    RETURNING VALUE(rv_total) TYPE zinvoice_amount.

ENDINTERFACE.`,
}, {
  type: "CLAS",
  name: "ZCX_INVOICE",
  description: "Invoicing error",
  attributes: { "class:category": "exceptionClass" },
  source: `CLASS zcx_invoice DEFINITION
  PUBLIC
  INHERITING FROM cx_static_check
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    DATA reason TYPE string READ-ONLY.

    METHODS constructor
      IMPORTING iv_reason TYPE string OPTIONAL.
ENDCLASS.


CLASS zcx_invoice IMPLEMENTATION.

  METHOD constructor.
    super->constructor( ).
    reason = iv_reason.
  ENDMETHOD.

ENDCLASS.`,
}, {
  type: "FUGR",
  name: "ZINVOICE_UTIL",
  description: "Invoicing utilities",
}, {
  type: "FUNC",
  name: "Z_INVOICE_DUE_DATE",
  group: "ZINVOICE_UTIL",
  description: "Due date of an invoice",
  source: `FUNCTION z_invoice_due_date
  IMPORTING
    VALUE(iv_days) TYPE i DEFAULT 30
    VALUE(iv_posted_on) TYPE d OPTIONAL
  EXPORTING
    VALUE(ev_due_date) TYPE d
  EXCEPTIONS
    invalid_term.

  IF iv_days < 0.
    RAISE invalid_term.
  ENDIF.
  ev_due_date = COND d( WHEN iv_posted_on IS INITIAL THEN sy-datum ELSE iv_posted_on ).
  ev_due_date = ev_due_date + iv_days.
ENDFUNCTION.`,
}, {
  type: "PROG",
  name: "ZINVOICE_REPORT",
  description: "Open invoices of a customer",
  source: `REPORT zinvoice_report.

PARAMETERS p_cust TYPE zinvoice_customer OBLIGATORY.

INCLUDE zinvoice_report_forms.

START-OF-SELECTION.
  PERFORM list_invoices.
  PERFORM show_open_amount.`,
  attributes: { "screen.0100": "Invoice details\nPROCESS BEFORE OUTPUT.\n\nPROCESS AFTER INPUT." },
  includes: { symbols: "@MaxLength:20\n001=Open amount", selections: "P_CUST  =Customer" },
}, {
  type: "INCL",
  name: "ZINVOICE_REPORT_FORMS",
  description: "Output of the invoice report",
  source: `FORM list_invoices.
  SELECT invoice_id, due_date, amount FROM zinvoice
    WHERE customer = @p_cust
    ORDER BY due_date
    INTO TABLE @DATA(lt_invoices).
  LOOP AT lt_invoices INTO DATA(ls_invoice).
    WRITE: / ls_invoice-invoice_id, ls_invoice-due_date, ls_invoice-amount.
  ENDLOOP.
ENDFORM.

FORM show_open_amount.
  DATA(lv_amount) = zcl_invoice=>open_amount( p_cust ).
  WRITE: / TEXT-001, lv_amount.
ENDFORM.`,
}, {
  type: "TRAN",
  name: "ZINVOICES",
  description: "Open invoices",
  attributes: { program: "ZINVOICE_REPORT" },
}];
