import { assertHasContent, getObjectLabel, getPart } from "../../../adt/objects/object.ts";
import { listVersions, readVersion } from "../../../adt/source/versions.ts";
import {
  createNotFoundFailure,
  limitRows,
  type MethodHandler,
  type MethodRequest,
  resolveSingleObject,
} from "./handler.ts";

async function readHistory({ adt, textArgs }: MethodRequest) {
  const part = getPart(await resolveSingleObject(adt, textArgs.object_name!, textArgs.object_type));
  assertHasContent(part);
  return { object: part.object, entries: await listVersions(adt, part) };
}

export const versionListHandler: MethodHandler = {
  async handleRequest(request) {
    const { entries } = await readHistory(request);
    const rows = entries.map(({ id, author = "", date = "", transport = "", description = "" }) => ({
      VERSNO: id,
      AUTHOR: author,
      DATUM: date.slice(0, 10),
      ZEIT: date.slice(11, 19),
      KORRNUM: transport,
      TEXT: description,
    }));
    return limitRows(rows, request.limit);
  },
};

export const versionSourceHandler: MethodHandler = {
  async handleRequest(request) {
    const { object, entries } = await readHistory(request);
    const VERSNO = request.textArgs.version!.padStart(5, "0");
    const entry = entries.find(({ id }) => id === VERSNO);
    if (!entry) throw createNotFoundFailure(`version ${VERSNO} of the`, getObjectLabel(object), "get_version_list");
    return { rows: [{ VERSNO, SOURCE_CODE: await readVersion(request.adt, entry) }] };
  },
};
