// Condenses a trace, most of which is framework code, to the costliest statements.
import { type CallSite, type Hit, readMeasurements } from "../../adt/profiler/measurements.ts";
import type { Trace } from "../../adt/profiler/traces.ts";
import { createLocationResolver } from "../../adt/source/source-location.ts";
import { isPermittedName } from "../../change/policy/policy.ts";
import { normalizeProgramName } from "../inspect/program-name.ts";
import type { Env } from "../tool.ts";

const toMilliseconds = (microseconds: number) => Math.round(microseconds) / 1000;

/** A program's name or a class run's path. Any other URL can contain keys. */
const PLAIN_OBJECT_NAME = /^(?:\/sap\/bc\/adt\/oo\/classrun\/[\w%]+|(?:\/[A-Z\d_]+\/)?[A-Z\d_=]+)$/;

export function summarizeTrace({ settings: { allowData } }: Env, trace: Trace) {
  return {
    traceId: trace.id,
    time: trace.time,
    object: allowData || PLAIN_OBJECT_NAME.test(trace.objectName) ? trace.objectName : undefined,
    description: allowData ? trace.description : undefined,
    totalMs: toMilliseconds(trace.times.total),
  };
}

export async function buildProfileReport({ adt, settings }: Env, trace: Trace, maxRows: number) {
  const { hits, tableAccesses } = await readMeasurements(adt, trace.id);
  const isOwnProgram = (program: string) => {
    const name = normalizeProgramName(program);
    return /^[YZ]/.test(name) || name !== "" && isPermittedName(settings.writes, name, ["SAPM"]);
  };
  const ownHits = hits.filter((hit) => isOwnProgram(hit.program) || isOwnProgram(hit.calledProgram));
  // What own code calls in SAP's code has no rows of its own, so that such a call counts with its gross time.
  const getCost = (hit: Hit) => ownHits.length && !isOwnProgram(hit.calledProgram) ? hit.grossTime : hit.netTime;
  const rankedHits = (ownHits.length ? ownHits : hits).toSorted((a, b) => getCost(b) - getCost(a));
  const rankedAccesses = tableAccesses.toSorted((a, b) => b.time - a.time);

  const resolveLocation = createLocationResolver(adt);
  const locateCallSite = ({ uri, program }: CallSite) =>
    uri ? resolveLocation(uri) : { program: normalizeProgramName(program) || undefined };
  const code = rankedHits.slice(0, maxRows).map(async (hit) => ({
    event: hit.description,
    count: hit.count,
    netMs: toMilliseconds(hit.netTime),
    grossMs: toMilliseconds(hit.grossTime),
    ...await locateCallSite(hit),
  }));
  const tables = rankedAccesses.slice(0, maxRows).map(async (access) => ({
    table: access.table,
    statement: access.statement,
    count: access.count,
    buffered: access.bufferedCount || undefined,
    ms: toMilliseconds(access.time),
    ...await locateCallSite(access),
  }));
  const [codeRows, tableRows] = await Promise.all([Promise.all(code), Promise.all(tables)]);
  const { total, abap, database, system } = trace.times;
  return {
    totalMs: toMilliseconds(total),
    abapMs: toMilliseconds(abap),
    databaseMs: toMilliseconds(database),
    systemMs: toMilliseconds(system),
    code: codeRows,
    tables: tableRows,
    more: Math.max(rankedHits.length, rankedAccesses.length) > maxRows
      ? `The costliest ${code.length} of ${rankedHits.length} code rows and ${tables.length} of ${rankedAccesses.length} table rows`
      : undefined,
    noOwnCode: ownHits.length ? undefined : "The trace has no customer code, so code lists SAP's",
    incomplete: trace.unfinishedState && `The trace is not finished: its state is ${trace.unfinishedState}`,
  };
}
