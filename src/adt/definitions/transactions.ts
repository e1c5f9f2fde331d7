// Transaction codes. ADT does not report what a transaction starts, so it is read from TSTC.
import { omitIfEmpty } from "../../base/collections.ts";
import type { AdtClient } from "../client.ts";
import { createMissingObjectFailure } from "../discovery.ts";
import type { SapObject } from "../objects/object.ts";
import { matchValue } from "../sql/conditions.ts";
import { selectAllRows } from "../sql/fallback.ts";
import type { Row } from "../sql/query.ts";
import { fromObjectDirectory, fromTable, toLeftJoin } from "../sql/tables.ts";
import { joinTextTable } from "../sql/text-tables.ts";
import {
  createSearchFallback,
  describeMissingContent,
  getSapLanguage,
  parsePosition,
  tolerateSqlRefusal,
} from "./definition-queries.ts";

/** The bit in TSTC-CINFO for each transaction kind. */
const KIND_BITS = Object.entries({ REPORT: 0x80, OO: 0x08, PARAMETER: 0x02, MENU: 0x01 });
const CALLED_TRANSACTION = /^(?:\/[*N]|@@?)(\S+)\s*(.*)/is;
const MAX_CALL_DEPTH = 5;

export interface Transaction {
  /** TCODE, PGMNA, DYPNO, PARAM, TEXT and DEVCLASS. */
  header: Row;
  kind: string;
  /** The transactions that it calls, in order. The last one names the program. */
  calledHeaders: Row[];
  program?: string;
  screen?: string;
  className?: string;
  method?: string;
}

const parseCalledCode = ({ PGMNA, PARAM = "" }: Row) =>
  PGMNA ? undefined : CALLED_TRANSACTION.exec(PARAM)?.[1]?.toUpperCase();

/** Reads `\CLASS=C\METHOD=M`, and `CLASS=C;METHOD=M;` of the transaction OS_APPLICATION. */
const findParameter = (rows: Row[], name: string) =>
  rows.map(({ PARAM = "" }) => new RegExp(`(?:^|[\\\\; ])${name}=([^\\\\;\\s]+)`).exec(PARAM)?.[1]).find(Boolean);

/** Follows parameter and variant transactions. `undefined` if `code` does not exist; throws `SqlUnavailableError`. */
export async function readTransaction(
  adt: AdtClient,
  code: string,
  requestedLanguage?: string,
): Promise<Transaction | undefined> {
  const sapLanguage = requestedLanguage ?? await getSapLanguage(adt);
  const readRow = async (tcode: string) =>
    (await selectAllRows(
      adt,
      "TCODE",
      fromTable("TSTC", "TCODE PGMNA DYPNO CINFO", matchValue("TCODE", tcode)),
      ...joinTextTable(sapLanguage, "TSTCT", "TCODE", "TEXT=TTEXT"),
      toLeftJoin(fromTable("TSTCP", "TCODE PARAM")),
      toLeftJoin(fromObjectDirectory("TRAN", "TCODE=OBJ_NAME DEVCLASS")),
    ))[0];
  const first = await readRow(code);
  if (!first) return undefined;
  const rows = [first];
  while (rows.length <= MAX_CALL_DEPTH) {
    const calledCode = parseCalledCode(rows.at(-1)!);
    const row = calledCode && !rows.some(({ TCODE }) => TCODE === calledCode) && await readRow(calledCode);
    if (!row) break;
    rows.push(row);
  }
  const { CINFO = "", ...header } = first;
  const kind = KIND_BITS.find(([, bit]) => parseInt(CINFO, 16) & bit)?.[0] ?? "DIALOG";
  const { PGMNA, DYPNO } = rows.at(-1)!;
  return {
    header,
    kind: kind === "PARAMETER" && header.PARAM?.startsWith("@") ? "VARIANT" : kind,
    calledHeaders: rows.slice(1),
    program: findParameter(rows, "(?:PROGRAM|D_SREPOVARI-REPORT)") ?? (PGMNA || undefined),
    screen: parsePosition(DYPNO) ? DYPNO : undefined,
    className: findParameter(rows, "CLASS"),
    method: findParameter(rows, "METHOD"),
  };
}

function parseStartOptions({ header, kind }: Transaction) {
  const { PARAM = "" } = header;
  const calls = parseCalledCode(header);
  if (!calls) return { variant: kind === "REPORT" && PARAM || undefined };
  const rest = CALLED_TRANSACTION.exec(PARAM)![2]!;
  if (kind === "VARIANT") return { calls, variant: rest, isCrossClient: PARAM.startsWith("@@") || undefined };
  const defaultValues = omitIfEmpty(rest.split(";").map((each) => each.trim()).filter(Boolean));
  return { calls, skipsFirstScreen: PARAM.startsWith("/*") || undefined, defaultValues };
}

async function selectDefinition(adt: AdtClient, object: SapObject) {
  const checkTable = fromTable("TSTCA", "OBJCT FIELD VALUE", matchValue("TCODE", object.name));
  const [transaction, checks] = await Promise.all([
    readTransaction(adt, object.name),
    selectAllRows(adt, "OBJCT FIELD", checkTable).catch(tolerateSqlRefusal),
  ]);
  if (!transaction) throw createMissingObjectFailure(object);
  const { header, kind, program, screen, className, method } = transaction;
  return {
    description: header.TEXT,
    package: header.DEVCLASS || undefined,
    kind: kind.toLowerCase(),
    ...parseStartOptions(transaction),
    program,
    screen,
    class: className,
    method,
    ...Array.isArray(checks)
      ? {
        authorizationChecks: omitIfEmpty(
          checks.map((row) => ({ object: row.OBJCT, field: row.FIELD, value: row.VALUE })),
        ),
      }
      : { missing: describeMissingContent("authorization checks", checks) },
  };
}

export const readTransactionDefinition = (adt: AdtClient, object: SapObject): Promise<object> =>
  selectDefinition(adt, object).catch(createSearchFallback(adt, object, "program, screen and parameters"));
