import { readTransaction } from "../../../adt/definitions/transactions.ts";
import { listBySearch } from "./search-fallback.ts";
import { createNotFoundFailure, type MethodHandler } from "./handler.ts";

export const tcodeInfoHandler: MethodHandler = {
  async handleRequest({ adt, sapLanguage, textArgs }) {
    const transaction = await readTransaction(adt, textArgs.tcode!, sapLanguage);
    if (!transaction) throw createNotFoundFailure("transaction", textArgs.tcode);
    const { header, kind, calledHeaders: [target] } = transaction;
    return { rows: [{ ...header, ...target && { PGMNA: target.PGMNA, DYPNO: target.DYPNO }, KIND: kind }] };
  },
  async handleWithoutSql(request) {
    const code = request.textArgs.tcode;
    const result = await listBySearch(
      { ...request, textArgs: { pattern: code } },
      "TRAN/T",
      (hit) => hit.name === code ? { TCODE: code, TEXT: hit.description, DEVCLASS: hit.package } : undefined,
      "PGMNA, DYPNO, KIND, PARAM",
    );
    if (result.rows.length === 0) throw createNotFoundFailure("transaction", code);
    return result;
  },
};
