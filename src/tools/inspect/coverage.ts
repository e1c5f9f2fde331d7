// The `coverage` field of a test result. A failure to read the coverage does not discard the test result.
import {
  type Counter,
  type CounterType,
  isFullyCovered,
  type Procedure,
  type ProcedureStatements,
  readMeasurement,
  readStatements,
} from "../../adt/checks/coverage.ts";
import type { AdtClient } from "../../adt/client.ts";
import type { SapObject } from "../../adt/objects/object.ts";
import { parseSourcePosition } from "../../adt/objects/uri.ts";
import { createLocationResolver } from "../../adt/source/source-location.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { Env } from "../tool.ts";

type LocationResolver = ReturnType<typeof createLocationResolver>;

/** Rounds down, so that only full coverage is 100 %. */
const formatCounter = ({ executed, total }: Counter) =>
  `${executed}/${total}${total ? ` (${Math.floor(100 * executed / total)}%)` : ""}`;

function sumCounters(procedures: Procedure[], type: CounterType): Counter {
  const sumField = (field: keyof Counter) => procedures.reduce((sum, { counters }) => sum + counters[type][field], 0);
  return { executed: sumField("executed"), total: sumField("total") };
}

const countUnexecuted = ({ counters: { statement } }: Procedure) => statement.total - statement.executed;

/** Merges adjacent ranges, as in `12-14, 20`. `undefined` if there is none, or if a URI has no resolvable line. */
async function formatLineRanges(uris: string[], findLocation: LocationResolver): Promise<string | undefined> {
  const ranges = await awaitAllResults(uris.map(async (uri) => {
    const { line = NaN } = await findLocation(uri);
    const extraLineCount = Number(/;end=(\d+)/.exec(uri)?.[1]) - parseSourcePosition(uri).line!;
    return { from: line, to: line + Math.max(extraLineCount || 0, 0) };
  }));
  if (ranges.some(({ from }) => Number.isNaN(from))) return undefined;
  const merged: typeof ranges = [];
  for (const range of ranges.sort((a, b) => a.from - b.from)) {
    const previous = merged.at(-1);
    if (previous && range.from <= previous.to + 1) previous.to = Math.max(previous.to, range.to);
    else merged.push(range);
  }
  return merged.map(({ from, to }) => from === to ? from : `${from}-${to}`).join(", ") || undefined;
}

async function formatProcedure(
  { name, uri, counters }: Procedure,
  statements: ProcedureStatements | undefined,
  findLocation: LocationResolver,
) {
  const { unexecutedUris = [], partialBranchUris = [] } = statements?.isOutdated ? {} : statements ?? {};
  return {
    ...await findLocation(uri),
    procedure: name,
    statements: formatCounter(counters.statement),
    lines: await formatLineRanges(unexecutedUris, findLocation),
    partialBranchLines: await formatLineRanges(partialBranchUris, findLocation),
  };
}

async function readCoverage(adt: AdtClient, uri: string, objects: SapObject[], maxRows: number): Promise<object> {
  const measurement = await readMeasurement(adt, uri, objects);
  const { procedures } = measurement;
  const statementCounter = sumCounters(procedures, "statement");
  if (statementCounter.total === 0) return { notAvailable: "SAP measured no coverage for this run, which is not 0%" };

  const statements = await readStatements(adt, measurement).catch(tolerateFailure);
  const statementsByKey = new Map((isFailure(statements) ? [] : statements).map((each) => [each.key, each]));
  const incomplete = procedures.filter(({ counters }) => !isFullyCovered(counters))
    .sort((a, b) => countUnexecuted(b) - countUnexecuted(a));
  const shown = incomplete.slice(0, maxRows);
  const findLocation = createLocationResolver(adt);
  const uncovered = await awaitAllResults(
    shown.map((procedure) => formatProcedure(procedure, statementsByKey.get(procedure.key), findLocation)),
  );
  const rowsWithoutLines = uncovered.filter(({ lines }, index) => !lines && countUnexecuted(shown[index]!) > 0);
  const reason = isFailure(statements) ? statements.message : "SAP reports no current source positions";
  return {
    statements: formatCounter(statementCounter),
    branches: formatCounter(sumCounters(procedures, "branch")),
    procedures: formatCounter(sumCounters(procedures, "procedure")),
    uncovered: omitIfEmpty(uncovered),
    moreUncovered: incomplete.length - shown.length || undefined,
    linesNotAvailable: rowsWithoutLines.length ? `For ${rowsWithoutLines.length} of these: ${reason}` : undefined,
  };
}

/** `measurementUri` is from the run's result. `objects` are those whose source is measured. */
export async function buildCoverageResult(
  { adt, settings }: Env,
  measurementUri: string | undefined,
  objects: SapObject[],
): Promise<object> {
  if (!measurementUri) return { notAvailable: "SAP's test result has no coverage measurement" };
  const result = await readCoverage(adt, measurementUri, objects, settings.defaultMaxRows).catch(tolerateFailure);
  return isFailure(result) ? { notAvailable: result.message } : result;
}
