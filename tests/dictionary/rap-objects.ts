// A draft-enabled RAP application, as the `changes` of adt_apply_changes. No object follows its dependencies.
import { buildTableSource } from "./support.ts";

const createChange = (objectType, name, source) => ({
  objectType,
  name,
  source,
  description: "Trips",
  package: "$TMP",
});

const HANDLER_SOURCE = `CLASS ltc_trip DEFINITION DEFERRED FOR TESTING.
CLASS lhc_trip DEFINITION INHERITING FROM cl_abap_behavior_handler FRIENDS ltc_trip.
  PRIVATE SECTION.
    METHODS get_global_authorizations FOR GLOBAL AUTHORIZATION
      IMPORTING REQUEST requested_authorizations FOR Trip RESULT result.
    METHODS check_title FOR VALIDATE ON SAVE IMPORTING keys FOR Trip~checkTitle.
ENDCLASS.

CLASS lhc_trip IMPLEMENTATION.
  METHOD get_global_authorizations.
    result-%create = if_abap_behv=>auth-allowed.
  ENDMETHOD.

  METHOD check_title.
    READ ENTITIES OF zr_trip IN LOCAL MODE ENTITY Trip FIELDS ( Title ) WITH CORRESPONDING #( keys ) RESULT DATA(trips).
    LOOP AT trips INTO DATA(trip) WHERE Title IS INITIAL.
      APPEND VALUE #( %tky = trip-%tky ) TO failed-trip.
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.`;

const TEST_SOURCE = `CLASS ltc_trip DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS accepts_no_keys FOR TESTING.
ENDCLASS.

CLASS ltc_trip IMPLEMENTATION.
  METHOD accepts_no_keys.
    DATA handler TYPE REF TO lhc_trip.
    DATA failed TYPE RESPONSE FOR FAILED LATE zr_trip.
    CREATE OBJECT handler FOR TESTING.
    handler->check_title( EXPORTING keys = VALUE #( ) CHANGING failed = failed ).
  ENDMETHOD.
ENDCLASS.`;

export const RAP_CHANGES = [
  createChange("SRVB", "ZUI_TRIP_O4", '{"serviceDefinition": "ZUI_TRIP", "bindingVersion": "V4"}'),
  createChange("SRVD", "ZUI_TRIP", "define service ZUI_TRIP { expose ZC_TRIP as Trip; }"),
  createChange(
    "CLAS",
    "ZBP_R_TRIP",
    `CLASS zbp_r_trip DEFINITION PUBLIC ABSTRACT FINAL FOR BEHAVIOR OF zr_trip.
ENDCLASS.
CLASS zbp_r_trip IMPLEMENTATION.
ENDCLASS.`,
  ),
  { objectUri: "CLAS ZBP_R_TRIP implementations", source: HANDLER_SOURCE },
  { objectUri: "CLAS ZBP_R_TRIP testclasses", source: TEST_SOURCE },
  createChange(
    "DDLX",
    "ZC_TRIP",
    `@Metadata.layer: #CUSTOMER
annotate entity ZC_TRIP with { @UI.lineItem: [{ position: 10 }] Title; }`,
  ),
  createChange(
    "BDEF",
    "ZC_TRIP",
    `projection;
strict ( 2 );
use draft;
define behavior for ZC_TRIP alias Trip { use create; use update; use delete; use action Edit; }`,
  ),
  createChange(
    "BDEF",
    "ZR_TRIP",
    `managed implementation in class zbp_r_trip unique;
strict ( 2 );
with draft;
define behavior for ZR_TRIP alias Trip
persistent table ztrip
draft table ztrip_d
lock master total etag ChangedAt
authorization master ( global )
{
  create; update; delete;
  draft action Edit;
  validation checkTitle on save { create; field Title; }
}`,
  ),
  createChange(
    "DDLS",
    "ZC_TRIP",
    `@Metadata.allowExtensions: true
define root view entity ZC_TRIP provider contract transactional_query as projection on ZR_TRIP { key TripId, Title }`,
  ),
  createChange(
    "DDLS",
    "ZR_TRIP",
    `define root view entity ZR_TRIP as select from ztrip
{ key trip_id as TripId, title as Title, changed_at as ChangedAt }`,
  ),
  createChange(
    "TABL",
    "ZTRIP_D",
    buildTableSource(
      "ztrip_d",
      `key tripid : sysuuid_x16 not null;
  title : abap.char(40);
  changedat : timestampl;
  "%admin" : include sych_bdl_draft_admin_inc;`,
    ),
  ),
  createChange(
    "TABL",
    "ZTRIP",
    buildTableSource(
      "ztrip",
      `key trip_id : sysuuid_x16 not null;
  title : abap.char(40);
  changed_at : timestampl;`,
    ),
  ),
];
