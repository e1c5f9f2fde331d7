// The interface of a method handler, which implements one method over ADT, and helpers shared by the handlers.
import type { AdtClient } from "../../../adt/client.ts";
import { findTypesByName } from "../../../adt/objects/object-types.ts";
import { type SapObject, toSapObject } from "../../../adt/objects/object.ts";
import { findObjectsByName } from "../../../adt/objects/resolve.ts";
import type { Row } from "../../../adt/sql/query.ts";
import { compareStrings } from "../../../base/collections.ts";
import { Failure } from "../../../base/failure.ts";
import { repositoryMessages } from "../../../messages/repository.ts";
import type { Fields, MethodArguments } from "../response.ts";

export interface MethodRequest {
  adt: AdtClient;
  args: MethodArguments;
  /** The non-empty string arguments. */
  textArgs: Record<string, string | undefined>;
  limit: number;
  /** SAP's one-character language code. */
  sapLanguage: string;
  maxOutputChars: number;
}

export interface MethodResult {
  rows: Fields[];
  /** Defaults to true. */
  isComplete?: boolean;
  total?: number;
  /** Data that is missing from `rows`. Any entry makes the response type `W`. */
  warnings?: string[];
}

export interface MethodHandler {
  handleRequest(request: MethodRequest): Promise<MethodResult>;
  /** Called if `handleRequest` throws `SqlUnavailableError`. If absent, the response is an error. */
  handleWithoutSql?(request: MethodRequest): Promise<MethodResult>;
}

/** A `notFound` failure whose advice names a tool of the repository toolset, and so is not replaced. */
export class NotFoundFailure extends Failure {}

export const createNotFoundFailure = (typeLabel: string, name: string | undefined, listTool?: string): Failure =>
  new NotFoundFailure("notFound", `There is no ${typeLabel} ${name}`, {
    next: listTool ? repositoryMessages.useListTool(listTool) : repositoryMessages.checkObjectName,
  });

export const createSqlRequiredFailure = (operation: string): Failure =>
  new Failure("unsupported", `${operation} needs SQL, which SAP refuses`, {
    next: repositoryMessages.requestSqlAuthorization,
  });

export const formatMissingFieldsWarning = (fields: string): string => `Not available without SQL: ${fields}.`;

export const pickFields = (row: Row, fields: string): Row =>
  Object.fromEntries(fields.split(" ").map((field) => [field, row[field] ?? ""]));

/** `typeId` is an id in the type table, such as `PROG/P`. */
export const createObjectOfType = (typeId: string, name: string, group?: SapObject): SapObject =>
  toSapObject(findTypesByName(typeId)[0]!, name, group);

/** The service's type names for programs and includes; `REPS` is the name in version management. */
const REPORT_TYPES = ["PROG", "REPS"];

export async function resolveSingleObject(adt: AdtClient, name: string, type?: string): Promise<SapObject> {
  const isReport = REPORT_TYPES.includes(type ?? "");
  const candidates = await findObjectsByName(adt, name, isReport ? undefined : type);
  const [object, ...others] = candidates.filter(({ type }) => !isReport || /^PROG\/|^FUGR\/I$/.test(type.id));
  if (!object) throw createNotFoundFailure(type ?? "object", name);
  if (others.length === 0) return object;
  const types = [object, ...others].map((candidate) => candidate.type.aliases[0] ?? candidate.type.id).join(", ");
  throw new Failure("input", `${name} matches several objects: set object_type to one of ${types}`, {
    next: repositoryMessages.checkObjectName,
  });
}

export const compareByName = (a: { name: string }, b: { name: string }): number => compareStrings(a.name, b.name);

export const limitRows = (rows: Fields[], limit: number): MethodResult => ({
  rows: rows.slice(0, limit),
  isComplete: rows.length <= limit,
  total: rows.length,
});
