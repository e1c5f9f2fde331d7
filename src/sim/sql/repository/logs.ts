// The tables of background jobs and of application log headers.
import { defineTable, type SqlTable } from "../table.ts";

/** The date and time columns of a job are blank, not zero, until they are set. */
const splitTimestamp = (dateColumn: string, timeColumn: string, timestamp = "") => ({
  [dateColumn]: timestamp.slice(0, 8),
  [timeColumn]: timestamp.slice(8),
});

export const logTables: SqlTable[] = [
  defineTable(
    "TBTCO",
    "*JOBNAME:C32 *JOBCOUNT:C8 SDLSTRTDT:D8 SDLSTRTTM:T6 SDLUNAME:C12 STRTDATE:D8 STRTTIME:T6 ENDDATE:D8 ENDTIME:T6 STATUS:C1",
    ({ logs }) =>
      logs.jobs.map((job) => ({
        JOBNAME: job.name,
        JOBCOUNT: job.count,
        SDLUNAME: job.user,
        STATUS: job.status,
        ...splitTimestamp("SDLSTRTDT", "SDLSTRTTM", job.plannedAt),
        ...splitTimestamp("STRTDATE", "STRTTIME", job.startedAt),
        ...splitTimestamp("ENDDATE", "ENDTIME", job.endedAt),
      })),
  ),
  defineTable(
    "TBTCP",
    "*JOBNAME:C32 *JOBCOUNT:C8 *STEPCOUNT:I10 PROGNAME:C40 VARIANT:C14",
    ({ logs }) =>
      logs.jobs.flatMap(({ name, count, steps }) =>
        steps.map(({ program, variant = "" }, index) => (
          { JOBNAME: name, JOBCOUNT: count, STEPCOUNT: index + 1, PROGNAME: program, VARIANT: variant }
        ))
      ),
  ),
  defineTable(
    "BALHDR",
    "*MANDANT:C3 *LOGNUMBER:C20 OBJECT:C20 SUBOBJECT:C20 EXTNUMBER:C100 ALDATE:D8 ALTIME:T6 ALUSER:C12 ALPROG:C40 " +
      "MSG_CNT_AL:N6 MSG_CNT_A:N6 MSG_CNT_E:N6 MSG_CNT_W:N6 MSG_CNT_I:N6 MSG_CNT_S:N6",
    ({ logs }, client) =>
      logs.applicationLogs.map((log, index) => ({
        MANDANT: client,
        LOGNUMBER: String(index + 1).padStart(20, "0"),
        OBJECT: log.object,
        SUBOBJECT: log.subobject,
        EXTNUMBER: log.externalId,
        ...splitTimestamp("ALDATE", "ALTIME", log.createdAt),
        ALUSER: log.user,
        ALPROG: log.program,
        MSG_CNT_AL: log.messageTypes.length,
        ...Object.fromEntries([..."AEWIS"].map((type) => [`MSG_CNT_${type}`, log.messageTypes.split(type).length - 1])),
      })),
  ),
];
