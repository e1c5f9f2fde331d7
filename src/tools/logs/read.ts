// The three kinds of adt_get_logs. Without ABAP_MCP_ALLOW_DATA, free text is neither returned nor matched by a filter.
import { z } from "zod";
import { toSapTimestamp } from "../../adt/feed-search.ts";
import {
  findServiceName,
  type GatewayError,
  readGatewayError,
  searchGatewayErrors,
} from "../../adt/logs/gateway-errors.ts";
import {
  JOB_STATUS_CODES,
  listApplicationLogs,
  listJobs,
  LOG_STATUS_COLUMNS,
  type LogFilter,
} from "../../adt/logs/log-tables.ts";
import { SqlUnavailableError } from "../../adt/sql/query.ts";
import { Failure } from "../../base/failure.ts";
import { createWildcardMatcher } from "../../base/wildcard.ts";
import { logMessages } from "../../messages/logs.ts";
import { assertUnused, createInputFailure } from "../parameters.ts";
import type { Env } from "../tool.ts";
import type { LogArguments } from "./input.ts";

const DEFAULT_ENTRY_COUNT = 20;
const MAX_ENTRY_COUNT = 500;
/** Result fields by SAP's section anchor. A section that is not listed here is never shown. */
const CODE_SECTIONS = { source: "SOURCE", stack: "STACK" };
const DATA_SECTIONS = { header: "HEADER", serviceDetails: "SERVICE", context: "CONTEXT" };

const dateOrTime = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);
const hasTimeZone = (bound = "") => /T.*[Z+-]/.test(bound);

const describeWithheld = ({ settings }: Env, subject: string) =>
  settings.allowData ? undefined : `${subject}, because ABAP_MCP_ALLOW_DATA is off`;

const describeMore = (count: number) =>
  `There are more than ${count}. Narrow the filters${count < MAX_ENTRY_COUNT ? ", or raise maxResults" : ""}.`;

const getLimit = ({ settings }: Env, { maxResults }: LogArguments) =>
  Math.min(maxResults || Math.min(DEFAULT_ENTRY_COUNT, settings.defaultMaxRows), MAX_ENTRY_COUNT);

/** ISO 8601 bounds. A time without a zone keeps its digits. */
function parseTimeRange(args: LogArguments) {
  const parseBound = (name: "from" | "to", defaultTime: string) => {
    const bound = args[name];
    if (!bound) return undefined;
    if (!dateOrTime.safeParse(bound).success) {
      throw createInputFailure(`Invalid ${name} '${bound}': expected YYYY-MM-DD or YYYY-MM-DDThh:mm:ss`);
    }
    const time = bound.includes("T") ? bound : `${bound}T${defaultTime}`;
    return new Date(hasTimeZone(time) ? time : `${time}Z`).toISOString();
  };
  const [from, to] = [parseBound("from", "00:00:00"), parseBound("to", "23:59:59")];
  if (from && to && from > to) throw createInputFailure(`from (${args.from}) is later than to (${args.to})`);
  return { from, to };
}

function parseTableFilter(env: Env, args: LogArguments, statuses: string[]): LogFilter {
  const { from, to } = parseTimeRange(args);
  if ([args.from, args.to].some(hasTimeZone)) {
    throw createInputFailure(`With kind ${args.kind}, from and to are in SAP's system time: omit the time zone`);
  }
  const status = args.status?.toLowerCase();
  if (status && !statuses.includes(status)) {
    throw createInputFailure(`Invalid status '${args.status}' for kind ${args.kind}: expected ${statuses.join(", ")}`);
  }
  return {
    name: args.name,
    externalId: args.externalId,
    subobject: args.subobject?.toUpperCase(),
    program: args.program?.toUpperCase(),
    user: args.user?.toUpperCase(),
    status,
    from: toSapTimestamp(from),
    to: toSapTimestamp(to),
    limit: getLimit(env, args),
  };
}

/** For `.catch`. */
const createSqlRefusalHandler = (subject: string, transaction: string) => (error: unknown): never => {
  if (!(error instanceof SqlUnavailableError)) throw error;
  throw new Failure("unsupported", `Cannot list ${subject}, which ADT serves only through SQL: ${error.message}`, {
    next: logMessages.useTransaction(transaction),
  });
};

async function readJobs(env: Env, args: LogArguments) {
  assertUnused(args, ["subobject", "externalId", "id"], "with kind jobs");
  const filter = parseTableFilter(env, args, Object.keys(JOB_STATUS_CODES));
  const { jobs, isComplete, hasAllSteps } = await listJobs(env.adt, filter)
    .catch(createSqlRefusalHandler("jobs (tables TBTCO and TBTCP)", "SM37"));
  return {
    jobs,
    more: isComplete ? undefined : describeMore(jobs.length),
    incomplete: hasAllSteps ? undefined : "SAP limited the rows, so later steps are missing. Lower maxResults.",
    note: "Times are SAP's system time. ADT serves no job logs; SM37 has them",
  };
}

async function readApplicationLogs(env: Env, args: LogArguments) {
  assertUnused(args, ["id"], "with kind application");
  const { allowData } = env.settings;
  if (args.externalId && !allowData) {
    throw new Failure("refused", "externalId needs ABAP_MCP_ALLOW_DATA: an external id can contain business data", {
      next: logMessages.omitExternalId,
    });
  }
  const filter = parseTableFilter(env, args, Object.keys(LOG_STATUS_COLUMNS));
  const { logs, isComplete } = await listApplicationLogs(env.adt, filter, allowData)
    .catch(createSqlRefusalHandler("application logs (table BALHDR)", "SLG1"));
  return {
    logs,
    more: isComplete ? undefined : describeMore(logs.length),
    withheld: describeWithheld(env, "External ids"),
    note: "Times are SAP's system time. ADT serves no message texts; SLG1 has them",
  };
}

async function readGatewayDetails(env: Env, args: LogArguments, id: string) {
  assertUnused(args, ["name", "user", "from", "to"], "with id, which selects one error");
  if (!/^[A-Za-z]+\/[\w-]+$/.test(id)) {
    throw createInputFailure(`Invalid id '${id}': expected the id of a listed gateway error`);
  }
  const sections = await readGatewayError(env.adt, id);
  const fields = Object.entries({ ...env.settings.allowData && DATA_SECTIONS, ...CODE_SECTIONS })
    .filter(([, anchor]) => sections.has(anchor))
    .map(([field, anchor]) => [field, env.adt.logon.redact(sections.get(anchor)!)]);
  return {
    id,
    service: findServiceName(sections),
    ...Object.fromEntries(fields),
    withheld: describeWithheld(env, "The error's text, URL and context"),
  };
}

async function readGatewayErrors(env: Env, args: LogArguments) {
  assertUnused(args, ["subobject", "externalId", "program", "status"], "with kind gateway");
  if (args.id) return readGatewayDetails(env, args, args.id);
  const { adt, settings: { allowData } } = env;
  const limit = getLimit(env, args);
  const user = args.user?.toUpperCase() || "*";
  const [matchesUser, matchesService] = [user, args.name?.toUpperCase() || "*"].map(createWildcardMatcher);
  // An error whose service is unknown may match.
  const predicate = (error: GatewayError) =>
    matchesUser!(error.user) && (!error.service || matchesService!(error.service.toUpperCase()));
  const { matches, stoppedAt, isRecentOnly } = await searchGatewayErrors(adt, {
    ...parseTimeRange(args),
    user: user.includes("*") ? undefined : user,
    predicate: args.name || user !== "*" ? predicate : undefined,
    maxMatches: limit + 1,
  });
  const errors = matches.slice(0, limit)
    .map(({ text, ...error }) => ({ ...error, text: allowData ? adt.logon.redact(text) : undefined }));
  const notes = [
    isRecentOnly && "SAP refused the time filter, and may list only recent errors; /IWFND/ERROR_LOG has all",
    args.name && errors.some(({ service }) => !service) && "Errors without a service are listed regardless of name",
  ];
  return {
    errors,
    more: matches.length > limit
      ? describeMore(limit)
      : stoppedAt && `The search stopped at ${stoppedAt}, so older errors may match. Give user or an earlier to.`,
    withheld: describeWithheld(env, "Error texts"),
    note: notes.filter(Boolean).join(". ") || undefined,
  };
}

export function readLogs(env: Env, args: LogArguments): Promise<object> {
  return { jobs: readJobs, application: readApplicationLogs, gateway: readGatewayErrors }[args.kind](env, args);
}
