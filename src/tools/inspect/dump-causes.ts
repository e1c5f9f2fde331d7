// Fixed descriptions of runtime errors. They replace SAP's short text, in which nothing marks business data.

/** By the prefix of the error's name. The first match applies. */
const CAUSES: Record<string, string> = {
  ASSERTION_FAILED: "The condition of an ASSERT statement is false",
  BCD_FIELD_OVERFLOW: "A value does not fit into a field of type P",
  BCD_ZERODIVIDE: "Division by 0 (type P)",
  CALL_FUNCTION_CONFLICT: "An argument of a function module call has the wrong type or length",
  CALL_FUNCTION_NOT_FOUND: "The called function module does not exist",
  CALL_FUNCTION_PARM_MISSING: "A function module call lacks a mandatory parameter",
  CALL_FUNCTION_PARM_UNKNOWN: "A function module call has an unknown parameter",
  COMPUTE_BCD_OVERFLOW: "Overflow during an arithmetic operation (type P)",
  COMPUTE_INT_ZERODIVIDE: "Division by 0 (type I or INT8)",
  COMPUTE_: "An arithmetic operation overflowed or is undefined for its operands",
  CONVT_NO_NUMBER: "A value cannot be interpreted as a number",
  CONVT_OVERFLOW: "Overflow during a type conversion",
  DATREF_NOT_ASSIGNED: "An initial data reference was dereferenced",
  DBSQL_DUPLICATE_KEY_ERROR: "A database insert has a duplicate key",
  DBSQL_: "A database operation failed",
  GETWA_NOT_ASSIGNED: "A field symbol is not assigned",
  ITAB_DUPLICATE_KEY: "An insert into an internal table has a duplicate key",
  ITAB_LINE_NOT_FOUND: "A table expression found no row",
  MESSAGE_TYPE_: "A MESSAGE statement terminated the program",
  MOVE_CAST_ERROR: "A reference cannot be cast to the target type",
  OBJECTS_OBJREF_NOT_ASSIGNED: "An initial object reference was accessed",
  RAISE_EXCEPTION: "The caller did not handle a non-class-based exception",
  RAISE_SHORTDUMP: "A RAISE SHORTDUMP statement terminated the program",
  STRING_LENGTH_TOO_LARGE: "A substring access exceeds the length of the string",
  STRING_OFFSET_TOO_LARGE: "An offset exceeds the length of the string",
  SYNTAX_ERROR: "A called program has a syntax error; adt_syntax_check shows it",
  TIME_OUT: "The program exceeded the maximum runtime",
  TSV_TNEW_: "No more memory is available for an internal table",
  UNCAUGHT_EXCEPTION: "A class-based exception was not caught",
};

export const describeRuntimeError = (error: string): string =>
  Object.entries(CAUSES).find(([prefix]) => error.startsWith(prefix))?.[1] ?? `Runtime error ${error}`;
