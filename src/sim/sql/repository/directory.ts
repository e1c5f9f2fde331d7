// The object directory, packages, transport requests and versions.
import { SYSTEM_ID } from "../../releases.ts";
import {
  formatTimestamp,
  getActiveRevision,
  type RepositoryObject,
  type Revision,
  type Row,
} from "../../state/objects.ts";
import { getPackageProperties } from "../../state/packages.ts";
import type { System } from "../../state/system.ts";
import { getRequestEntries, parseEntry, type Task, type TransportRequest } from "../../state/transports.ts";
import { defineTable, type SqlTable } from "../table.ts";
import { getProgramName } from "./includes.ts";
import {
  getFillerTableNames,
  getMasterLanguageKey,
  getObjectsByKind,
  toSapDate,
  toSapFlag,
  toSapTime,
} from "./values.ts";

function getDirectoryRows(system: System): Row[] {
  const filler = { PGMID: "R3TR", OBJECT: "TABL", DEVCLASS: "ZFILL", AUTHOR: "DEVELOPER", MASTERLANG: "E" };
  const objectRows = system.repository.getAll().filter(({ group, kind }) => !group && kind.code !== "INDX").map((
    object,
  ): Row => ({
    PGMID: "R3TR",
    OBJECT: object.kind.type.slice(0, 4),
    OBJ_NAME: object.name,
    SRCSYSTEM: object.responsible === "SAP" ? "SAP" : SYSTEM_ID,
    AUTHOR: object.responsible,
    DEVCLASS: object.package,
    MASTERLANG: getMasterLanguageKey(object),
    CREATED_ON: toSapDate(object.createdAt),
  }));
  return objectRows.concat(getFillerTableNames(system).map((OBJ_NAME) => ({ ...filler, OBJ_NAME })));
}

function getPackageRows(system: System): Row[] {
  return getObjectsByKind(system, "DEVC").map((packageObject) => {
    const { superPackage, softwareComponent, transportLayer, recordChanges } = getPackageProperties(packageObject);
    return {
      DEVCLASS: packageObject.name,
      PARENTCL: superPackage,
      DLVUNIT: softwareComponent,
      PDEVCLASS: transportLayer,
      KORRFLAG: toSapFlag(recordChanges),
      AS4USER: packageObject.responsible,
      SPRAS: getMasterLanguageKey(packageObject),
      CTEXT: packageObject.description,
    };
  });
}

function getHeaderColumns({ number, status, owner, changedAt }: Task | TransportRequest): Row {
  return {
    TRKORR: number,
    TRSTATUS: status,
    AS4USER: owner,
    AS4DATE: toSapDate(changedAt),
    AS4TIME: toSapTime(changedAt),
  };
}

function getRequestRows({ transports }: System): Row[] {
  return transports.requests.flatMap((request) => {
    const commonColumns = { LANGU: "E", AS4TEXT: request.text, KORRDEV: request.type === "K" ? "SYST" : "CUST" };
    const tasks = request.tasks.map((task) => {
      const TRFUNCTION = request.type === "W" ? "Q" : task.entries.length ? "S" : "X";
      return { ...getHeaderColumns(task), ...commonColumns, TRFUNCTION, STRKORR: request.number };
    });
    return [
      { ...getHeaderColumns(request), ...commonColumns, TRFUNCTION: request.type, TARSYSTEM: request.target },
      ...tasks,
    ];
  });
}

/** A request has no entries of its own until a task of it is released. */
function getEntryRows({ transports }: System): Row[] {
  return transports.requests.flatMap((request) => {
    const released = getRequestEntries({ ...request, tasks: request.tasks.filter(({ status }) => status === "R") });
    return [{ number: request.number, entries: released }, ...request.tasks].flatMap(({ number, entries }) =>
      entries.map((entry, index) => {
        const { pgmid: PGMID, type: OBJECT, name: OBJ_NAME } = parseEntry(entry);
        return {
          TRKORR: number,
          AS4POS: index + 1,
          PGMID,
          OBJECT,
          OBJ_NAME,
          LOCKFLAG: toSapFlag(request.status === "D"),
        };
      })
    );
  });
}

/** An import is logged by its target system, so only exports are listed. */
function getExportRows({ transports }: System): Row[] {
  return transports.requests.filter(({ status, target }) => status === "R" && target).map((request) => ({
    TRTIME: formatTimestamp(request.changedAt),
    TRKORR: request.number,
    TARSYSTEM: SYSTEM_ID,
    TRSTEP: "E",
    RETCODE: "0000",
    TRUSER: request.owner,
  }));
}

const versionTypes: Record<string, string> = {
  PROG: "REPS",
  INCL: "REPS",
  FUGR: "REPS",
  FINC: "REPS",
  CLAS: "CLSD",
  TABL: "TABD",
  STRU: "TABD",
  DTEL: "DTED",
  DOMA: "DOMD",
  TTYP: "TTYD",
};

export function getVersionType(code: string): string {
  return versionTypes[code] ?? code;
}

/** Number 0 is the active version; history versions are numbered from 1, oldest first. */
export function getVersions(object: RepositoryObject): { number: number; revision: Revision; transport?: string }[] {
  const active = getActiveRevision(object);
  const history = object.parts.get("main")?.history.map((version, index) => ({ number: index + 1, ...version })) ?? [];
  return active ? [{ number: 0, revision: active }, ...history] : history;
}

function getVersionRows({ repository, transports }: System): Row[] {
  const recordedNames = new Set(transports.requests.flatMap(getRequestEntries).map((entry) => entry.split(" ")[2]));
  return repository.getAll().filter(({ kind }) => kind.format !== "none" && !kind.alwaysActive).flatMap((object) => {
    const { kind, name, group } = object;
    const isRecorded = recordedNames.has(name) || recordedNames.has(group?.name);
    return getVersions(object).map(({ number, revision, transport }) => ({
      OBJTYPE: getVersionType(kind.code),
      OBJNAME: kind.code === "FUGR" ? getProgramName(object) : name,
      VERSNO: number,
      KORRNUM: transport ?? (isRecorded ? transports.findLockingRequest(object)?.number : undefined) ?? "",
      AUTHOR: revision.changedBy,
      DATUM: toSapDate(revision.changedAt),
      ZEIT: toSapTime(revision.changedAt),
    }));
  });
}

export const directoryTables: SqlTable[] = [
  defineTable(
    "TADIR",
    "*PGMID:C4 *OBJECT:C4 *OBJ_NAME:C40 SRCSYSTEM:C10 AUTHOR:C12 DEVCLASS:C30 GENFLAG:C1 MASTERLANG:C1 DELFLAG:C1 " +
      "CREATED_ON:D8",
    getDirectoryRows,
  ),
  defineTable("TDEVC", "*DEVCLASS:C30 KORRFLAG:C1 AS4USER:C12 PDEVCLASS:C4 DLVUNIT:C30 PARENTCL:C30", getPackageRows),
  defineTable("TDEVCT", "*DEVCLASS:C30 *SPRAS:C1 CTEXT:C60", getPackageRows),
  defineTable(
    "E070",
    "*TRKORR:C20 TRFUNCTION:C1 TRSTATUS:C1 TARSYSTEM:C10 KORRDEV:C4 AS4USER:C12 AS4DATE:D8 AS4TIME:T6 STRKORR:C20",
    getRequestRows,
  ),
  defineTable("TPALOG", "*TRTIME:C14 *TRKORR:C20 *TARSYSTEM:C10 *TRSTEP:C1 RETCODE:C4 TRUSER:C12", getExportRows),
  defineTable("E07T", "*TRKORR:C20 *LANGU:C1 AS4TEXT:C60", getRequestRows),
  defineTable("E071", "*TRKORR:C20 *AS4POS:N6 PGMID:C4 OBJECT:C4 OBJ_NAME:C120 OBJFUNC:C1 LOCKFLAG:C1", getEntryRows),
  defineTable("VRSD", "*OBJTYPE:C4 *OBJNAME:C110 *VERSNO:N5 KORRNUM:C20 AUTHOR:C12 DATUM:D8 ZEIT:T6", getVersionRows),
];
