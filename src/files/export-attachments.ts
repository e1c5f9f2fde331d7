// Names the screens, GUI statuses, variants and indexes that an export omits, with one query for many objects.
import { getGroupProgramName } from "../abap/include-names.ts";
import type { AdtClient } from "../adt/client.ts";
import { BULK_ATTACHMENTS } from "../adt/objects/attachments.ts";
import { readMetadata } from "../adt/objects/metadata.ts";
import type { SapObject } from "../adt/objects/object.ts";
import { matchAnyValue } from "../adt/sql/conditions.ts";
import { selectRows } from "../adt/sql/select.ts";
import { fromAllVersions } from "../adt/sql/tables.ts";
import { tolerateFailure } from "../adt/tolerated-failures.ts";
import { splitIntoBatches } from "../base/collections.ts";
import { ignoreFailureKinds, isFailure } from "../base/failure.ts";
import { awaitAllResults } from "../base/promises.ts";
import type { Omissions } from "./omissions.ts";

const OBJECTS_PER_QUERY = 50;

type AttachmentKind = typeof BULK_ATTACHMENTS[number];

/** A function group's rows are stored under its main program. */
const listRowKeys = ({ name }: SapObject) => [name, getGroupProgramName(name)];

/** `screen` for `screen 0100`, and `any variants` if SAP did not list them. */
const getKindLabel = (label: string) => label.replace(/ of .*| \S+$/, "");

async function reportBatch(adt: AdtClient, kind: AttachmentKind, objects: SapObject[], omissions: Omissions) {
  const keys = objects.flatMap(listRowKeys);
  for (const { label, table, column, conditions } of kind.tables) {
    const tables = [fromAllVersions(table, column, matchAnyValue(column, keys), ...conditions)];
    const result = await selectRows(adt, { tables, orderBy: [column], distinct: true, limit: keys.length })
      .catch(tolerateFailure);
    if (isFailure(result) || !result.isComplete) return await probeEachObject(adt, kind, objects, omissions);
    const foundKeys = new Set(result.rows.map((row) => row[column]));
    for (const object of objects) {
      if (listRowKeys(object).some((key) => foundKeys.has(key))) omissions.addOmission(label, object.name);
    }
  }
}

async function probeEachObject(adt: AdtClient, { probe }: AttachmentKind, objects: SapObject[], omissions: Omissions) {
  await awaitAllResults(objects.map(async (object) => {
    const labels = await probe(adt, object, async () => (await readMetadata(adt, object)).document)
      .catch(ignoreFailureKinds("notFound", "unsupported", "sap"));
    for (const label of labels?.map(getKindLabel) ?? ["any screens"]) omissions.addOmission(label, object.name);
  }));
}

export async function reportAttachments(adt: AdtClient, objects: SapObject[], omissions: Omissions): Promise<void> {
  await awaitAllResults(
    BULK_ATTACHMENTS.flatMap((kind) =>
      splitIntoBatches(
        objects.filter(({ type }) => type.unrecoverableDataProbes?.includes(kind.probe)),
        OBJECTS_PER_QUERY,
      )
        .map((batch) => reportBatch(adt, kind, batch, omissions))
    ),
  );
}
