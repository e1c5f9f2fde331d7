// The hit list and the table accesses of a trace. Times are in microseconds.
import type { XmlElement } from "../../base/xml.ts";
import type { AdtClient } from "../client.ts";
import { TRACES_PATH } from "./traces.ts";

/** The statement that has caused a row. */
export interface CallSite {
  /** The main program, such as `SAPLZGROUP`. */
  program: string;
  uri?: string;
}

export interface Hit extends CallSite {
  description: string;
  calledProgram: string;
  count: number;
  grossTime: number;
  netTime: number;
}

export interface TableAccess extends CallSite {
  table: string;
  statement: string;
  count: number;
  bufferedCount: number;
  time: number;
}

function parseCallSite(row: XmlElement): CallSite {
  const caller = row.findChild("callingProgram");
  return { program: caller?.getAttribute("context") ?? "", uri: caller?.getAttribute("uri") || undefined };
}

const parseHit = (entry: XmlElement): Hit => ({
  ...parseCallSite(entry),
  description: entry.getAttribute("description").trim(),
  calledProgram: entry.findChild("calledProgram")?.getAttribute("context") ?? "",
  count: Number(entry.getAttribute("hitCount")),
  grossTime: Number(entry.findChild("grossTime")?.getAttribute("time") ?? 0),
  netTime: Number(entry.findChild("traceEventNetTime")?.getAttribute("time") ?? 0),
});

const parseTableAccess = (access: XmlElement): TableAccess => ({
  ...parseCallSite(access),
  table: access.getAttribute("tableName"),
  statement: access.getAttribute("statement"),
  count: Number(access.getAttribute("totalCount")),
  bufferedCount: Number(access.getAttribute("bufferedCount")),
  time: Number(access.findChild("accessTime")?.getAttribute("total") ?? 0),
});

/** A database access is returned once, in `tableAccesses`. A name in `<…>` is not a table, and is omitted. */
export async function readMeasurements(
  adt: AdtClient,
  traceId: string,
): Promise<{ hits: Hit[]; tableAccesses: TableAccess[] }> {
  const readView = (view: string) =>
    adt.requestXml({
      operation: `read the ${view} of the trace`,
      path: `${TRACES_PATH}/${traceId}/${view}`,
      query: { withSystemEvents: "false" },
    }, view);
  const [hitList, accessList] = await Promise.all([readView("hitlist"), readView("dbAccesses")]);
  return {
    hits: hitList.getChildren("entry").filter((entry) => !Number(entry.getAttribute("dbAccessAnchor"))).map(parseHit),
    tableAccesses: accessList.getChildren("dbAccess").map(parseTableAccess).filter(({ table }) =>
      !table.startsWith("<")
    ),
  };
}
