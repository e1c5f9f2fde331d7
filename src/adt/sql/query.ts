// The description of a query and its result. `buildStatement` turns a query into ABAP SQL.

/** The default `limit` of a query, and the ICF service's maximum for the rows of a list. */
export const MAX_ROWS = 50_000;

/** Values by upper-case field name. */
export type Row = Record<string, string>;

/** Renders part of a WHERE clause for a column of `table`. `qualifier` is its alias, such as `t0~`, or "". */
export type Condition = (table: string, qualifier: string) => string;

export interface QueryTable {
  name: string;
  /** Column names by result field. Two tables are joined on the fields that both list. */
  columns: Record<string, string>;
  where: Condition[];
  /** Left-joined tables must follow all inner-joined ones. */
  isLeftJoin?: boolean;
}

export interface SqlQuery {
  tables: QueryTable[];
  /** Result fields. */
  orderBy?: string[];
  descending?: boolean;
  distinct?: boolean;
  limit?: number;
}

export interface RowSet {
  rows: Row[];
  /** False if more rows may match: `limit` was exceeded, or SAP applied a lower limit of its own. */
  isComplete: boolean;
  /** The number of all matches, if known. */
  total?: number;
}

/** SAP runs the query neither as one statement nor with a client-side join. */
export class SqlUnavailableError extends Error {}
