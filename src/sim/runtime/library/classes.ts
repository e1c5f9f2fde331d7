// The declarations of the simulator's standard classes and interfaces. A method without an ABAP implementation is
// implemented in natives.ts.

/** Method declarations with the same signature. */
const declareAll = (keyword: string, names: string, signature: string) =>
  names.split(" ").map((name) => `${keyword} ${name} ${signature}.`).join("\n");

const declareConstants = (type: string, prefix: string, values: Record<string, string | number>) =>
  Object.entries(values).map(([name, value]) =>
    `CONSTANTS ${prefix}${name} TYPE ${type} VALUE ${typeof value === "string" ? `'${value}'` : value}.`
  ).join("\n");

function defineClass(name: string, members: string, superclass = "", implementation = ""): [string, string] {
  const header = `CLASS ${name} DEFINITION PUBLIC ${superclass && `INHERITING FROM ${superclass}`}.`;
  const text =
    `${header}\nPUBLIC SECTION.\n${members}\nENDCLASS.\nCLASS ${name} IMPLEMENTATION.\n${implementation}\nENDCLASS.`;
  return [name.toUpperCase(), text];
}

const defineInterface = (name: string, members: string): [string, string] => [
  name.toUpperCase(),
  `INTERFACE ${name} PUBLIC.\n${members}\nENDINTERFACE.`,
];

/** Subclasses by superclass. */
const EXCEPTION_HIERARCHY = {
  cx_root: "cx_static_check cx_dynamic_check cx_no_check",
  cx_static_check: "cx_uuid_error cx_abap_context_info_error",
  cx_no_check: "cx_sy_no_handler",
  cx_dynamic_check: "cx_sy_arithmetic_error cx_sy_conversion_error cx_sy_data_access_error cx_sy_dyn_call_error " +
    "cx_sy_create_error cx_sy_itab_error cx_sy_sql_error cx_sy_move_cast_error cx_sy_ref_is_initial cx_sy_regex " +
    "cx_sy_strg_par_val cx_sy_program_not_found cx_sy_import_mismatch_error cx_sy_matcher cx_sy_type_creation " +
    "cx_parameter_invalid cx_sxml_error cx_sy_codepage_converter_init",
  cx_sy_arithmetic_error: "cx_sy_zerodivide cx_sy_arithmetic_overflow cx_sy_arg_out_of_domain",
  cx_sy_conversion_error: "cx_sy_conversion_no_number cx_sy_conversion_overflow cx_sy_conversion_no_date_time " +
    "cx_sy_conversion_codepage",
  cx_sy_data_access_error: "cx_sy_range_out_of_bounds",
  cx_sy_dyn_call_error: "cx_sy_dyn_call_illegal_class cx_sy_dyn_call_illegal_form cx_sy_dyn_call_illegal_func " +
    "cx_sy_dyn_call_illegal_method cx_sy_dyn_call_parameter_error",
  cx_sy_dyn_call_parameter_error: "cx_sy_dyn_call_illegal_type cx_sy_dyn_call_param_missing " +
    "cx_sy_dyn_call_param_not_found",
  cx_sy_create_error: "cx_sy_create_object_error cx_sy_create_data_error",
  cx_sy_itab_error: "cx_sy_itab_line_not_found cx_sy_itab_duplicate_key cx_sy_itab_dyn_loop",
  cx_sy_sql_error: "cx_sy_open_sql_error",
  cx_sy_open_sql_error: "cx_sy_open_sql_db cx_sy_dynamic_osql_error",
  cx_sy_dynamic_osql_error: "cx_sy_dynamic_osql_semantics cx_sy_dynamic_osql_syntax",
  cx_sy_regex: "cx_sy_invalid_regex",
  cx_parameter_invalid: "cx_parameter_invalid_range cx_parameter_invalid_type",
};

const exceptionClasses = [
  defineInterface(
    "if_message",
    `METHODS get_text RETURNING VALUE(result) TYPE string.
    METHODS get_longtext IMPORTING preserve_newlines TYPE abap_bool OPTIONAL RETURNING VALUE(result) TYPE string.`,
  ),
  defineInterface(
    "if_t100_message",
    `INTERFACES if_message.
    CONSTANTS: BEGIN OF default_textid, msgid TYPE symsgid VALUE 'SY', msgno TYPE symsgno VALUE '530',
      attr1 TYPE scx_attrname VALUE '', attr2 TYPE scx_attrname VALUE '', attr3 TYPE scx_attrname VALUE '',
      attr4 TYPE scx_attrname VALUE '', END OF default_textid.
    DATA t100key TYPE scx_t100key.`,
  ),
  defineInterface(
    "if_t100_dyn_msg",
    `INTERFACES if_t100_message. DATA msgty TYPE symsgty. ${
      declareAll("DATA", "msgv1 msgv2 msgv3 msgv4", "TYPE symsgv")
    }`,
  ),
  defineInterface("if_serializable_object", ""),
  defineClass(
    "cx_root",
    `INTERFACES if_message.
    ALIASES: get_text FOR if_message~get_text, get_longtext FOR if_message~get_longtext.
    DATA textid TYPE sotr_conc READ-ONLY.
    DATA previous TYPE REF TO cx_root READ-ONLY.
    METHODS constructor IMPORTING textid LIKE textid OPTIONAL previous LIKE previous OPTIONAL.
    METHODS get_source_position EXPORTING program_name TYPE syrepid include_name TYPE syrepid source_line TYPE i.`,
    "",
    "METHOD constructor. me->textid = textid. me->previous = previous. ENDMETHOD.",
  ),
  ...Object.entries(EXCEPTION_HIERARCHY).flatMap(([superclass, names]) =>
    names.split(" ").map((name) => defineClass(name, "", superclass))
  ),
  defineClass("cx_sxml_parse_error", "DATA xml_offset TYPE i READ-ONLY. DATA error_text TYPE string.", "cx_sxml_error"),
];

const ASSERTION_OPTIONS = "msg TYPE csequence OPTIONAL level TYPE int1 OPTIONAL quit TYPE int1 OPTIONAL";
const declareAssertions = (names: string, parameters: string, preferred = "") =>
  declareAll(
    "CLASS-METHODS",
    names,
    `IMPORTING ${parameters} ${ASSERTION_OPTIONS} ${preferred} RETURNING VALUE(assertion_failed) TYPE abap_bool`,
  );
const declareEnumeration = (name: string, values: Record<string, number>) =>
  `CONSTANTS BEGIN OF ${name}. ${declareConstants("int1", "", values)} CONSTANTS END OF ${name}.`;

const unitTestClasses = [
  defineInterface(
    "if_aunit_constants",
    `${declareConstants("int1", "", { no: 0, method: 1, class: 2, program: 3, tolerable: 0, critical: 1, fatal: 2 })}
    ${declareEnumeration("severity", { low: 0, medium: 1, high: 2 })} ${
      declareEnumeration("quit", { no: 0, test: 1 })
    }`,
  ),
  defineInterface(
    "if_abap_unit_constant",
    `${declareEnumeration("severity", { low: 0, medium: 1, high: 2 })} ${
      declareEnumeration("quit", { no: 0, test: 1 })
    }`,
  ),
  defineClass(
    "cl_abap_unit_assert",
    [
      declareAssertions(
        "assert_equals",
        "act TYPE any exp TYPE any tol TYPE f OPTIONAL ignore_hash_sequence TYPE abap_bool OPTIONAL",
      ),
      declareAssertions("assert_equals_float", "act TYPE numeric exp TYPE numeric rtol TYPE numeric OPTIONAL"),
      declareAssertions("assert_differs", "act TYPE any exp TYPE any tol TYPE f OPTIONAL"),
      declareAssertions("assert_true assert_false assume_true assume_false", "act TYPE abap_bool"),
      declareAssertions("assert_initial assert_not_initial assert_bound assert_not_bound", "act TYPE any"),
      declareAssertions(
        "assert_subrc",
        "act TYPE i OPTIONAL exp TYPE i OPTIONAL symsg TYPE any OPTIONAL",
        "PREFERRED PARAMETER act",
      ),
      declareAssertions("assert_return_code assume_return_code", "act TYPE numeric exp TYPE numeric"),
      declareAssertions("assert_char_cp assert_char_np", "act TYPE csequence exp TYPE csequence"),
      declareAssertions("assert_number_between", "lower TYPE numeric upper TYPE numeric number TYPE numeric"),
      declareAssertions("assert_table_contains assert_table_not_contains", "line TYPE any table TYPE ANY TABLE"),
      declareAssertions("assert_text_matches", "pattern TYPE csequence text TYPE csequence"),
      declareAll(
        "CLASS-METHODS",
        "fail abort skip",
        `IMPORTING ${ASSERTION_OPTIONS} detail TYPE csequence OPTIONAL PREFERRED PARAMETER msg`,
      ),
    ].join("\n"),
  ),
  defineClass("cl_aunit_assert", "", "cl_abap_unit_assert"),
];

const consoleClasses = [
  defineInterface("if_oo_adt_classrun", "METHODS main IMPORTING out TYPE REF TO if_oo_adt_classrun_out."),
  defineInterface(
    "if_oo_adt_classrun_out",
    `METHODS write IMPORTING data TYPE any name TYPE string OPTIONAL
      RETURNING VALUE(output) TYPE REF TO if_oo_adt_classrun_out.`,
  ),
  defineClass("cl_oo_adt_classrun_out", "INTERFACES if_oo_adt_classrun_out."),
];

const TYPE_KINDS = {
  any: "~",
  char: "C",
  class: "*",
  clike: "&",
  csequence: "?",
  data: "#",
  date: "D",
  decfloat: "/",
  decfloat16: "a",
  decfloat34: "e",
  dref: "l",
  enum: "k",
  float: "F",
  hex: "X",
  int: "I",
  int1: "b",
  int2: "s",
  int8: "8",
  intf: "+",
  iref: "m",
  num: "N",
  numeric: "%",
  oref: "r",
  packed: "P",
  simple: "$",
  string: "g",
  struct1: "u",
  struct2: "v",
  table: "h",
  time: "T",
  utclong: "p",
  w: "w",
  xsequence: "!",
  xstring: "y",
};
const returnDescriptor = (kind: string, name = "p_result") =>
  `RETURNING VALUE(${name}) TYPE REF TO cl_abap_${kind}descr`;

const typeDescriptionClasses = [
  defineClass(
    "cl_abap_typedescr",
    `${declareConstants("abap_typekind", "typekind_", TYPE_KINDS)}
    ${
      declareConstants("abap_typecategory", "kind_", {
        elem: "E",
        ref: "R",
        struct: "S",
        table: "T",
        class: "C",
        intf: "I",
      })
    }
    DATA: absolute_name TYPE abap_abstypename READ-ONLY, type_kind TYPE abap_typekind READ-ONLY,
      kind TYPE abap_typecategory READ-ONLY, length TYPE i READ-ONLY, decimals TYPE i READ-ONLY.
    CLASS-METHODS describe_by_data IMPORTING p_data TYPE any ${returnDescriptor("type", "p_descr_ref")}.
    CLASS-METHODS describe_by_data_ref IMPORTING p_data_ref TYPE REF TO data ${returnDescriptor("type", "p_descr_ref")}
      EXCEPTIONS reference_is_initial.
    CLASS-METHODS describe_by_object_ref IMPORTING p_object_ref TYPE REF TO object
      ${returnDescriptor("type", "p_descr_ref")} EXCEPTIONS reference_is_initial.
    CLASS-METHODS describe_by_name IMPORTING p_name TYPE any ${returnDescriptor("type", "p_descr_ref")}
      EXCEPTIONS type_not_found.
    METHODS get_relative_name RETURNING VALUE(p_relative_name) TYPE string.`,
  ),
  defineClass("cl_abap_datadescr", "", "cl_abap_typedescr"),
  defineClass("cl_abap_objectdescr", "", "cl_abap_typedescr"),
  defineClass("cl_abap_intfdescr", "", "cl_abap_objectdescr"),
  defineClass(
    "cl_abap_classdescr",
    "CLASS-METHODS get_class_name IMPORTING p_object TYPE REF TO object RETURNING VALUE(p_name) TYPE abap_abstypename.",
    "cl_abap_objectdescr",
  ),
  defineClass(
    "cl_abap_elemdescr",
    `${declareAll("CLASS-METHODS", "get_string get_xstring get_i get_int8 get_f get_d get_t", returnDescriptor("elem"))}
    ${declareAll("CLASS-METHODS", "get_c get_n get_x", `IMPORTING p_length TYPE i ${returnDescriptor("elem")}`)}
    CLASS-METHODS get_p IMPORTING p_length TYPE i p_decimals TYPE i ${returnDescriptor("elem")}.`,
    "cl_abap_datadescr",
  ),
  defineClass(
    "cl_abap_refdescr",
    `METHODS get_referenced_type ${returnDescriptor("type", "p_descr_ref")}.`,
    "cl_abap_datadescr",
  ),
  defineClass("cl_abap_complexdescr", "", "cl_abap_datadescr"),
  defineClass(
    "cl_abap_structdescr",
    `TYPES: component TYPE abap_componentdescr, component_table TYPE abap_component_tab,
      included_view TYPE abap_component_view_tab.
    DATA components TYPE abap_compdescr_tab READ-ONLY.
    ${
      declareAll(
        "CLASS-METHODS",
        "create get",
        `IMPORTING p_components TYPE component_table p_strict TYPE abap_bool OPTIONAL ${returnDescriptor("struct")}`,
      )
    }
    METHODS get_components RETURNING VALUE(p_result) TYPE component_table.
    METHODS get_included_view IMPORTING p_level TYPE i OPTIONAL RETURNING VALUE(p_result) TYPE included_view.
    METHODS get_component_type IMPORTING p_name TYPE any ${returnDescriptor("data", "p_descr_ref")}
      EXCEPTIONS component_not_found unsupported_input_type.`,
    "cl_abap_complexdescr",
  ),
  defineClass(
    "cl_abap_tabledescr",
    `${declareConstants("abap_tablekind", "tablekind_", { any: "A", std: "S", index: "I", hashed: "H", sorted: "O" })}
    DATA: table_kind TYPE abap_tablekind READ-ONLY, has_unique_key TYPE abap_bool READ-ONLY, key TYPE abap_keydescr_tab READ-ONLY.
    ${
      declareAll(
        "CLASS-METHODS",
        "create get",
        `IMPORTING p_line_type TYPE REF TO cl_abap_datadescr ${returnDescriptor("table")}`,
      )
    }
    METHODS get_table_line_type ${returnDescriptor("data", "p_descr_ref")}.`,
    "cl_abap_complexdescr",
  ),
];

const CODEPAGE = "codepage TYPE csequence OPTIONAL";
const REGEX_OPTIONS = "pattern TYPE clike ignore_case TYPE abap_bool OPTIONAL";
const MATCHER = "RETURNING VALUE(matcher) TYPE REF TO cl_abap_matcher";

const utilityClasses = [
  defineClass(
    "cl_abap_char_utilities",
    `${
      declareAll(
        "CLASS-DATA",
        "newline horizontal_tab vertical_tab form_feed backspace minchar maxchar",
        "TYPE c LENGTH 1 READ-ONLY",
      )
    }
    CLASS-DATA cr_lf TYPE c LENGTH 2 READ-ONLY.
    CONSTANTS: charsize TYPE i VALUE 2, endian TYPE c LENGTH 1 VALUE 'L',
      byte_order_mark_utf8 TYPE x LENGTH 3 VALUE 'EFBBBF'.`,
  ),
  defineClass(
    "cl_abap_math",
    `CONSTANTS: max_int4 TYPE i VALUE 2147483647, min_int4 TYPE i VALUE -2147483648.
    ${
      declareConstants("i", "round_", { ceiling: 0, up: 1, half_up: 2, half_even: 3, half_down: 4, down: 5, floor: 6 })
    }`,
  ),
  defineInterface(
    "if_abap_conv_in",
    "METHODS convert IMPORTING source TYPE xstring RETURNING VALUE(result) TYPE string.",
  ),
  defineInterface(
    "if_abap_conv_out",
    "METHODS convert IMPORTING source TYPE string RETURNING VALUE(result) TYPE xstring.",
  ),
  defineClass(
    "cl_abap_conv_codepage",
    `INTERFACES: if_abap_conv_in, if_abap_conv_out.
    CLASS-METHODS create_in IMPORTING ${CODEPAGE} RETURNING VALUE(instance) TYPE REF TO if_abap_conv_in.
    CLASS-METHODS create_out IMPORTING ${CODEPAGE} RETURNING VALUE(instance) TYPE REF TO if_abap_conv_out.`,
  ),
  defineClass(
    "cl_abap_codepage",
    `CLASS-METHODS convert_from IMPORTING source TYPE xstring ${CODEPAGE} RETURNING VALUE(result) TYPE string.
    CLASS-METHODS convert_to IMPORTING source TYPE string ${CODEPAGE} RETURNING VALUE(result) TYPE xstring.`,
  ),
  defineClass(
    "cl_abap_conv_in_ce",
    `TYPES character TYPE c LENGTH 1.
    CLASS-METHODS uccp IMPORTING uccp TYPE simple RETURNING VALUE(char) TYPE character.
    CLASS-METHODS uccpi IMPORTING uccp TYPE i RETURNING VALUE(char) TYPE character.`,
  ),
  defineClass(
    "cl_abap_context_info",
    `CLASS-METHODS get_system_date RETURNING VALUE(rv_date) TYPE d.
    CLASS-METHODS get_system_time RETURNING VALUE(rv_time) TYPE t.
    CLASS-METHODS get_user_technical_name RETURNING VALUE(rv_technical_name) TYPE syuname.`,
    "",
    `METHOD get_system_date. rv_date = sy-datum. ENDMETHOD.
    METHOD get_system_time. rv_time = sy-uzeit. ENDMETHOD.
    METHOD get_user_technical_name. rv_technical_name = sy-uname. ENDMETHOD.`,
  ),
  defineClass(
    "cl_system_uuid",
    `CLASS-METHODS create_uuid_x16_static RETURNING VALUE(uuid) TYPE sysuuid_x16 RAISING cx_uuid_error.
    CLASS-METHODS create_uuid_c32_static RETURNING VALUE(uuid) TYPE sysuuid_c32 RAISING cx_uuid_error.`,
  ),
  defineClass(
    "cl_abap_tstmp",
    `${
      declareAll(
        "CLASS-METHODS",
        "add subtractsecs",
        "IMPORTING tstmp TYPE p secs TYPE numeric RETURNING VALUE(r_tstmp) TYPE timestampl",
      )
    }
    CLASS-METHODS subtract IMPORTING tstmp1 TYPE p tstmp2 TYPE p RETURNING VALUE(r_secs) TYPE tzntstmpl.
    CLASS-METHODS move IMPORTING tstmp_src TYPE p EXPORTING tstmp_tgt TYPE p.`,
    "",
    "METHOD move. tstmp_tgt = tstmp_src. ENDMETHOD.",
  ),
  // The runtime's FIND and REPLACE read the attributes of this class.
  defineClass(
    "cl_abap_regex",
    `DATA: mv_pattern TYPE string READ-ONLY, mv_ignore_case TYPE abap_bool READ-ONLY.
    METHODS constructor IMPORTING ${REGEX_OPTIONS}.
    METHODS create_matcher IMPORTING text TYPE clike ${MATCHER}.`,
    "",
    `METHOD constructor. mv_pattern = pattern. mv_ignore_case = ignore_case. ENDMETHOD.
    METHOD create_matcher.
      matcher = cl_abap_matcher=>create( pattern = mv_pattern ignore_case = mv_ignore_case text = text ).
    ENDMETHOD.`,
  ),
  defineClass(
    "cl_abap_matcher",
    `CLASS-METHODS create IMPORTING ${REGEX_OPTIONS} text TYPE clike ${MATCHER}.
    ${declareAll("METHODS", "match find_next", "RETURNING VALUE(success) TYPE abap_bool")}
    METHODS get_submatch IMPORTING index TYPE i RETURNING VALUE(submatch) TYPE string.`,
  ),
];

const QUALIFIED_NAME = "DATA: BEGIN OF qname, name TYPE string, namespace TYPE string, END OF qname.";
const GET_VALUE = "METHODS get_value RETURNING VALUE(value) TYPE string.";
const NODE_TYPES = { initial: 0, element_open: 1, element_close: 2, value: 4, attribute: 32, final: 128 };
const NODE = "INTERFACES if_sxml_node. ALIASES type FOR if_sxml_node~type.";

const jsonReaderClasses = [
  defineInterface("if_sxml_node", `DATA type TYPE i READ-ONLY. ${declareConstants("i", "co_nt_", NODE_TYPES)}`),
  defineInterface(
    "if_sxml_attribute",
    `TYPES attributes TYPE STANDARD TABLE OF REF TO if_sxml_attribute WITH DEFAULT KEY. ${QUALIFIED_NAME} ${GET_VALUE}`,
  ),
  defineInterface(
    "if_sxml_open_element",
    `${NODE} ${QUALIFIED_NAME} METHODS get_attributes RETURNING VALUE(attr) TYPE if_sxml_attribute=>attributes.`,
  ),
  defineInterface("if_sxml_close_element", `${NODE} ${QUALIFIED_NAME}`),
  defineInterface("if_sxml_value_node", `${NODE} ${GET_VALUE}`),
  defineInterface("if_sxml_reader", "METHODS read_next_node RETURNING VALUE(node) TYPE REF TO if_sxml_node."),
  defineClass("cl_sxml_attribute", "INTERFACES if_sxml_attribute."),
  defineClass("cl_sxml_open_element", "INTERFACES: if_sxml_node, if_sxml_open_element."),
  defineClass("cl_sxml_close_element", "INTERFACES: if_sxml_node, if_sxml_close_element."),
  defineClass("cl_sxml_value", "INTERFACES: if_sxml_node, if_sxml_value_node."),
  defineClass(
    "cl_sxml_string_reader",
    `INTERFACES if_sxml_reader.
    CLASS-METHODS create IMPORTING input TYPE xstring RETURNING VALUE(reader) TYPE REF TO if_sxml_reader.`,
  ),
];

/** Sources by upper-case name. They take precedence over repository objects of the same name. */
export const libraryClasses = new Map([
  ...exceptionClasses,
  ...unitTestClasses,
  ...consoleClasses,
  ...typeDescriptionClasses,
  ...utilityClasses,
  ...jsonReaderClasses,
]);
