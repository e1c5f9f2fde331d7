// The list of short dumps, and its filters.
import { z } from "zod";
import { type DumpHead, searchDumps } from "../../adt/checks/dump-feed.ts";
import { getSapRelease } from "../../adt/system.ts";
import { Failure } from "../../base/failure.ts";
import { createWildcardMatcher } from "../../base/wildcard.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { count, text } from "../parameters.ts";
import type { Env } from "../tool.ts";
import { normalizeProgramName } from "./program-name.ts";

const DEFAULT_DUMP_COUNT = 20;
const LAST_RELEASE_WITH_SHORT_FEED = 750;

const dateOrTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);
const timeBound = text.trim()
  .refine((value) => dateOrTime.safeParse(value).success, "must be YYYY-MM-DD or YYYY-MM-DDThh:mm:ssZ").optional();

export const dumpListInput = {
  user: text.trim().regex(/^[^\s(),]{1,12}$/, "is no SAP user name").optional(),
  program: text.trim().refine((name) => /^\S{1,40}$/.test(name), "must be a name, in which * is a wildcard").optional(),
  from: timeBound.describe("YYYY-MM-DD, UTC"),
  to: timeBound,
  maxResults: count,
};

type DumpListArguments = z.output<z.ZodObject<typeof dumpListInput>>;

const toIsoTime = (bound: string | undefined, defaultTime: string) =>
  bound && new Date(bound.includes("T") ? bound : `${bound}T${defaultTime}Z`).toISOString();

/** A class or function group matches by its own name, and by the name of its generated program. */
function createProgramFilter(pattern: string): (dump: DumpHead) => boolean {
  const matchesName = createWildcardMatcher(pattern.toUpperCase());
  return ({ program = "" }) => matchesName(program) || matchesName(normalizeProgramName(program));
}

export async function readDumpList({ adt, settings }: Env, args: DumpListArguments) {
  const limit = args.maxResults || Math.min(DEFAULT_DUMP_COUNT, settings.defaultMaxRows);
  const [from, to] = [toIsoTime(args.from, "00:00:00"), toIsoTime(args.to, "23:59:59")];
  if (from && to && from > to) {
    throw new Failure("input", `from (${args.from}) is later than to (${args.to})`, {
      next: connectionMessages.correctArguments,
    });
  }
  const user = args.user === "*" ? undefined : args.user?.toUpperCase();
  const predicate = args.program ? createProgramFilter(args.program) : undefined;
  const [{ matches, stoppedAt }, release] = await Promise.all([
    searchDumps(adt, { user, from, to, predicate, maxMatches: limit + 1 }),
    getSapRelease(adt),
  ]);
  const notes = [
    Number(release) <= LAST_RELEASE_WITH_SHORT_FEED &&
    `Release ${release} lists only the last 24 hours; ST22 has older dumps`,
    predicate && matches.length === 0 &&
    "program matches the program, class or function group that terminated, not an include, a function module or a caller",
  ];
  return {
    dumps: matches.slice(0, limit).map(({ id, time, user, error, program }) => ({ id, time, user, error, program })),
    more: matches.length > limit
      ? `There are more than ${limit}. Give user, program, from or to, or raise maxResults.`
      : stoppedAt &&
        `The search stopped at ${stoppedAt}, so older dumps may match. Give user or an earlier to, or use ST22.`,
    note: notes.filter(Boolean).join(". ") || undefined,
  };
}
