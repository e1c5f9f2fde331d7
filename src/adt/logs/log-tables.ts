// Background jobs and application log headers. ADT has no service for them, so they are read with SQL.
import { splitIntoBatches } from "../../base/collections.ts";
import type { AdtClient } from "../client.ts";
import { compareValue, matchAnyCondition, matchAnyValue, matchPattern, matchValue } from "../sql/conditions.ts";
import { selectWithFallback } from "../sql/fallback.ts";
import type { Condition, Row } from "../sql/query.ts";
import { fromTable } from "../sql/tables.ts";

/** Names are patterns, in which `*` is a wildcard. */
export interface LogFilter {
  name?: string;
  subobject?: string;
  externalId?: string;
  program?: string;
  user?: string;
  /** A key of `JOB_STATUS_CODES` or `LOG_STATUS_COLUMNS`. */
  status?: string;
  /** Inclusive bounds as `YYYYMMDDhhmmss`, in the system's time zone. */
  from?: string;
  to?: string;
  limit: number;
}

export const JOB_STATUS_CODES: Record<string, string> = {
  scheduled: "P",
  released: "S",
  ready: "Y",
  running: "R",
  finished: "F",
  cancelled: "A",
};
const UNSTARTED_STATUSES = ["scheduled", "released", "ready"];
/** A log has the status if one of these counters is positive. */
export const LOG_STATUS_COLUMNS: Record<string, string[]> = {
  error: ["MSG_CNT_A", "MSG_CNT_E"],
  warning: ["MSG_CNT_W"],
};
const JOBS_PER_SELECT = 25;
/** Excludes dates that are not set from a range without a lower bound. */
const EARLIEST_TIMESTAMP = "19000101000000";

function matchTimeRange(dateColumn: string, timeColumn: string, { from, to }: LogFilter): Condition[] {
  const matchBound = (operator: ">=" | "<=", timestamp: string) => {
    const [date, time] = [timestamp.slice(0, 8), timestamp.slice(8)];
    return [
      compareValue(dateColumn, operator, date),
      matchAnyCondition([compareValue(dateColumn, "<>", date), compareValue(timeColumn, operator, time)]),
    ];
  };
  if (!from && !to) return [];
  return [...matchBound(">=", from ?? EARLIEST_TIMESTAMP), ...to ? matchBound("<=", to) : []];
}

/** A date that is not set is empty or zero. The data preview sends a time with or without colons. */
const formatTime = (date = "", time = "") =>
  /[1-9]/.test(date) ? `${date}T${time.replace(/^(\d\d)(\d\d)(\d\d)$/, "$1:$2:$3")}` : undefined;

const getJobKey = ({ JOBNAME, JOBCOUNT }: Row) => `${JOBCOUNT} ${JOBNAME}`;

async function readSteps(adt: AdtClient, jobs: Row[]) {
  const rowSets = await Promise.all(
    splitIntoBatches(jobs, JOBS_PER_SELECT).map(async (batch) => {
      const matchKey = (column: string) => matchAnyValue(column, [...new Set(batch.map((job) => job[column]!))]);
      const columns = "JOBNAME JOBCOUNT STEPCOUNT PROGNAME VARIANT";
      const { rows, isComplete } = await selectWithFallback(adt, {
        tables: [fromTable("TBTCP", columns, matchKey("JOBNAME"), matchKey("JOBCOUNT"))],
        orderBy: ["STEPCOUNT"],
      });
      // The two lists also match jobs of other batches.
      const keys = new Set(batch.map(getJobKey));
      return { rows: rows.filter((row) => keys.has(getJobKey(row))), isComplete };
    }),
  );
  return {
    stepsByJob: Map.groupBy(rowSets.flatMap(({ rows }) => rows), getJobKey),
    hasAllSteps: rowSets.every(({ isComplete }) => isComplete),
  };
}

/** By descending start time. Jobs that have not started come last. */
export async function listJobs(adt: AdtClient, filter: LogFilter) {
  const { name, program, user, status = "", limit } = filter;
  const jobTable = fromTable(
    "TBTCO",
    "JOBNAME JOBCOUNT STATUS SDLUNAME SDLSTRTDT SDLSTRTTM STRTDATE STRTTIME ENDDATE ENDTIME",
    // Unlike other names, that of a job that a program has created can contain lower-case letters.
    name && matchAnyCondition([...new Set([name, name.toUpperCase()])].map((each) => matchPattern("JOBNAME", each))),
    user && matchPattern("SDLUNAME", user),
    status && matchValue("STATUS", JOB_STATUS_CODES[status]!),
    ...UNSTARTED_STATUSES.includes(status)
      ? matchTimeRange("SDLSTRTDT", "SDLSTRTTM", filter)
      : matchTimeRange("STRTDATE", "STRTTIME", filter),
  );
  const stepTables = program ? [fromTable("TBTCP", "JOBNAME JOBCOUNT", matchPattern("PROGNAME", program))] : [];
  const { rows, isComplete } = await selectWithFallback(adt, {
    tables: [jobTable, ...stepTables],
    distinct: Boolean(program),
    orderBy: ["STRTDATE", "STRTTIME", "SDLSTRTDT", "SDLSTRTTM", "JOBNAME", "JOBCOUNT"],
    descending: true,
    limit,
  });
  const { stepsByJob, hasAllSteps } = await readSteps(adt, rows);
  const jobs = rows.map((row) => {
    const start = formatTime(row.STRTDATE, row.STRTTIME);
    return {
      name: row.JOBNAME,
      jobCount: row.JOBCOUNT,
      status: Object.keys(JOB_STATUS_CODES).find((key) => JOB_STATUS_CODES[key] === row.STATUS) ?? row.STATUS,
      user: row.SDLUNAME,
      plannedStart: start ? undefined : formatTime(row.SDLSTRTDT, row.SDLSTRTTM),
      start,
      end: formatTime(row.ENDDATE, row.ENDTIME),
      steps: (stepsByJob.get(getJobKey(row)) ?? [])
        .map(({ PROGNAME, VARIANT }) => ({ program: PROGNAME, variant: VARIANT || undefined })),
    };
  });
  return { jobs, isComplete, hasAllSteps };
}

/** Newest first. The external id can contain business data, so it is selected only with `includesExternalId`. */
export async function listApplicationLogs(adt: AdtClient, filter: LogFilter, includesExternalId: boolean) {
  const { name, subobject, externalId, program, user, status, limit } = filter;
  const columns = "LOGNUMBER OBJECT SUBOBJECT ALDATE ALTIME ALUSER ALPROG MSG_CNT_A MSG_CNT_E MSG_CNT_W";
  const table = fromTable(
    "BALHDR",
    includesExternalId ? `${columns} EXTNUMBER` : columns,
    name && matchPattern("OBJECT", name.toUpperCase()),
    subobject && matchPattern("SUBOBJECT", subobject),
    externalId && matchPattern("EXTNUMBER", externalId),
    program && matchPattern("ALPROG", program),
    user && matchPattern("ALUSER", user),
    status && matchAnyCondition(LOG_STATUS_COLUMNS[status]!.map((column) => compareValue(column, ">=", "000001"))),
    ...matchTimeRange("ALDATE", "ALTIME", filter),
  );
  const orderBy = ["ALDATE", "ALTIME", "LOGNUMBER"];
  const { rows, isComplete } = await selectWithFallback(adt, { tables: [table], orderBy, descending: true, limit });
  const logs = rows.map((row) => ({
    logNumber: row.LOGNUMBER,
    time: formatTime(row.ALDATE, row.ALTIME),
    object: row.OBJECT,
    subobject: row.SUBOBJECT || undefined,
    externalId: row.EXTNUMBER || undefined,
    user: row.ALUSER,
    program: row.ALPROG || undefined,
    errors: Number(row.MSG_CNT_A) + Number(row.MSG_CNT_E),
    warnings: Number(row.MSG_CNT_W),
  }));
  return { logs, isComplete };
}
