// The probes that change nothing and need no object of the self-test.
import { createBatchingClient, isBatchServiceListed } from "../../adt/batch.ts";
import { OBJECTS_PER_SELECT } from "../../adt/source/source-timestamps.ts";
import { matchAnyCondition, matchAnyValue, matchPattern, matchValue } from "../../adt/sql/conditions.ts";
import { assertSqlAllowed, isSqlRefusal } from "../../adt/sql/data-preview.ts";
import type { QueryTable } from "../../adt/sql/query.ts";
import { selectRows } from "../../adt/sql/select.ts";
import { fromTable, toLeftJoin } from "../../adt/sql/tables.ts";
import { searchObjects } from "../../adt/search/search.ts";
import { SESSION_HEADER } from "../../adt/client.ts";
import { parseXml } from "../../base/xml.ts";
import { assertResult, type Session } from "../session.ts";

const SQL_PROBES = ["outerJoins", "likeTerms", "inList", "rowLimit", "totalRows"] as const;
const IN_LIST_LENGTH = 500;
const LARGE_ROW_COUNT = 20_000;

async function probeSql(session: Session): Promise<void> {
  const { adt, record: { runId } } = session;
  const isAccepted = (...tables: QueryTable[]) =>
    selectRows(adt, { tables, limit: 1 }).then(() => true, (error) => {
      if (!isSqlRefusal(error)) throw error;
      return false;
    });
  const listAbsentNames = (length: number) => Array.from({ length }, (_, index) => `Z${runId}_${index}`);
  let isAvailable = false;
  await session.runProbe("dataPreview", async () => {
    assertSqlAllowed(adt);
    return isAvailable = await isAccepted(fromTable("T000", "MANDT"));
  });
  if (!isAvailable) {
    for (const id of SQL_PROBES) session.observations.set(id, { reason: "It needs SQL on SAP's own tables" });
    return;
  }
  const likeTerms = listAbsentNames(OBJECTS_PER_SELECT).map((name) => matchPattern("PROGNAME", `${name}*`));
  await Promise.all([
    session.runProbe("outerJoins", () =>
      isAccepted(
        fromTable("DD02L", "TABNAME", matchValue("TABNAME", "T000")),
        toLeftJoin(fromTable("DD02T", "TABNAME DDTEXT")),
        toLeftJoin(fromTable("DD03L", "TABNAME FIELDNAME")),
      )),
    session.runProbe("likeTerms", () => isAccepted(fromTable("REPOSRC", "PROGNAME", matchAnyCondition(likeTerms)))),
    session.runProbe(
      "inList",
      () => isAccepted(fromTable("TADIR", "OBJ_NAME", matchAnyValue("OBJ_NAME", listAbsentNames(IN_LIST_LENGTH)))),
    ),
    session.runProbe("rowLimit", async () => {
      // The request asks for one row more than `limit`.
      const limit = LARGE_ROW_COUNT - 1;
      const { rows, isComplete } = await selectRows(adt, { tables: [fromTable("TADIR", "PGMID")], limit });
      return isComplete || rows.length === limit;
    }),
    session.runProbe("totalRows", async () => {
      const tables = [fromTable("DD03L", "FIELDNAME", matchValue("TABNAME", "T000"))];
      if ((await selectRows(adt, { tables, limit: 1 })).total) return "all matches";
      const root = await parseXml(session.recorder.listExchanges("/freestyle").at(-1)!.response!.body);
      return Number(root?.getChildText("totalRows")) ? "returned rows" : "nothing";
    }),
  ]);
}

function probeBatchService(session: Session): Promise<void> {
  const { adt, recorder, record } = session;
  return session.runProbe("batchRequests", async () => {
    if (!await isBatchServiceListed(adt)) return false;
    const client = createBatchingClient(adt, 2);
    await Promise.all(
      ["A", "B"].map((suffix) => searchObjects(client, { query: record.runId + suffix, maxResults: 1 })),
    );
    const [batch] = recorder.listExchanges("/batch");
    assertResult(batch?.response, "No batch was sent");
    return batch.response.status < 300;
  });
}

async function probeSessions(session: Session): Promise<void> {
  await session.runProbe("statefulSessions", async () => !await session.system.lockManager.checkLockSupport());
  await session.runProbe("deletedContextCookie", () => {
    const exchanges = session.recorder.exchanges.filter(({ request }) =>
      request.headers?.[SESSION_HEADER] === "stateful"
    );
    assertResult(exchanges.length > 0, "This release needs no test of its stateful sessions");
    return exchanges.some(({ response }) =>
      response?.headers.getSetCookie().some((each) => /^sap-contextid=0\b/.test(each))
    );
  });
}

export async function probeSystem(session: Session): Promise<void> {
  await Promise.all([probeSql(session), probeBatchService(session), probeSessions(session)]);
}
