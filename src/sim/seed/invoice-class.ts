import type { ObjectSpec } from "./add-object.ts";

const source = `CLASS zcl_invoice DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    INTERFACES zif_invoice.

    CLASS-METHODS open_amount
      IMPORTING iv_customer      TYPE zinvoice_customer
      RETURNING VALUE(rv_amount) TYPE zinvoice_amount.

    METHODS constructor
      IMPORTING iv_id       TYPE zinvoice_id
                iv_customer TYPE zinvoice_customer.

    METHODS add_item
      IMPORTING iv_description TYPE csequence
                iv_quantity    TYPE i
                iv_unit_price  TYPE zinvoice_amount
      RAISING   zcx_invoice.

    METHODS get_net_amount
      RETURNING VALUE(rv_amount) TYPE zinvoice_amount.

    METHODS calculate_tax
      RETURNING VALUE(rv_tax) TYPE zinvoice_amount.

    METHODS post
      RAISING zcx_invoice.

  PRIVATE SECTION.
    CONSTANTS c_tax_percent TYPE i VALUE 19.
    CONSTANTS c_payment_days TYPE i VALUE 30.

    DATA ms_header TYPE zinvoice.
    DATA mt_items TYPE zinvoice_items.

    METHODS set_status
      IMPORTING iv_status TYPE zinvoice_status.
ENDCLASS.


CLASS zcl_invoice IMPLEMENTATION.

  METHOD constructor.
    ms_header = VALUE #( invoice_id = iv_id customer = iv_customer currency = 'EUR' ).
  ENDMETHOD.

  METHOD open_amount.
    SELECT SUM( amount ) FROM zi_open_invoice
      WHERE customer = @iv_customer
      INTO @rv_amount.
  ENDMETHOD.

  METHOD add_item.
    DATA ls_item TYPE zinvoice_item.

    IF iv_quantity <= 0.
      MESSAGE e003(zinvoice_msg) INTO DATA(lv_reason).
      RAISE EXCEPTION TYPE zcx_invoice EXPORTING iv_reason = lv_reason.
    ENDIF.
    ls_item-invoice_id = ms_header-invoice_id.
    ls_item-item_no = lines( mt_items ) + 1.
    ls_item-description = iv_description.
    ls_item-quantity = iv_quantity.
    ls_item-unit_price = iv_unit_price.
    APPEND ls_item TO mt_items.
  ENDMETHOD.

  METHOD get_net_amount.
    LOOP AT mt_items INTO DATA(ls_item).
      rv_amount = rv_amount + ls_item-quantity * ls_item-unit_price.
    ENDLOOP.
  ENDMETHOD.

  METHOD calculate_tax.
    rv_tax = get_net_amount( ) * c_tax_percent / 100.
  ENDMETHOD.

  METHOD zif_invoice~get_total.
    rv_total = get_net_amount( ) + calculate_tax( ).
  ENDMETHOD.

  METHOD post.
    IF mt_items IS INITIAL.
      MESSAGE e001(zinvoice_msg) WITH ms_header-invoice_id INTO DATA(lv_reason).
      RAISE EXCEPTION TYPE zcx_invoice EXPORTING iv_reason = lv_reason.
    ENDIF.
    CALL FUNCTION 'Z_INVOICE_DUE_DATE'
      EXPORTING
        iv_days     = c_payment_days
      IMPORTING
        ev_due_date = ms_header-due_date.
    ms_header-amount = zif_invoice~get_total( ).
    set_status( zif_invoice=>c_open ).
    INSERT zinvoice FROM @ms_header.
    INSERT zinvoice_item FROM TABLE @mt_items.
  ENDMETHOD.

  METHOD set_status.
    ms_header-status = iv_status.
  ENDMETHOD.

ENDCLASS.`;

const testclasses = `CLASS ltc_invoice DEFINITION FINAL FOR TESTING
  DURATION SHORT
  RISK LEVEL HARMLESS.

  PRIVATE SECTION.
    DATA mo_invoice TYPE REF TO zcl_invoice.

    METHODS setup.
    METHODS sums_the_items FOR TESTING RAISING zcx_invoice.
    METHODS adds_the_tax FOR TESTING RAISING zcx_invoice.
ENDCLASS.


CLASS ltc_invoice IMPLEMENTATION.

  METHOD setup.
    mo_invoice = NEW #( iv_id = '1' iv_customer = 'Northwind Traders' ).
  ENDMETHOD.

  METHOD sums_the_items.
    mo_invoice->add_item( iv_description = 'Paper' iv_quantity = 3 iv_unit_price = '4.50' ).
    cl_abap_unit_assert=>assert_equals( act = mo_invoice->get_net_amount( ) exp = '13.50' ).
  ENDMETHOD.

  METHOD adds_the_tax.
    mo_invoice->add_item( iv_description = 'Toner' iv_quantity = 1 iv_unit_price = 100 ).
    cl_abap_unit_assert=>assert_equals( act = mo_invoice->zif_invoice~get_total( ) exp = 119 ).
  ENDMETHOD.

ENDCLASS.`;

export const invoiceClass: ObjectSpec = {
  type: "CLAS",
  name: "ZCL_INVOICE",
  description: "Customer invoice",
  source,
  includes: { testclasses },
};
