// One transport request, with its tasks and objects.
import { uniqueBy } from "../../base/collections.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import type { XmlElement } from "../../base/xml.ts";
import { objectMessages } from "../../messages/objects.ts";
import { type AdtClient, parseXmlResponse } from "../client.ts";
import { hasService, sendToTransportService } from "../discovery.ts";
import type { RequestHeader } from "./check.ts";

export interface TransportEntry {
  pgmid: string;
  type: string;
  name: string;
  /** The workbench type, such as `PROG/P`, if SAP reports it. */
  wbtype: string;
  /** In the list of its task or request. */
  position?: string;
}

export const getEntryLabel = ({ pgmid, type, name }: TransportEntry): string =>
  `${pgmid} ${type} ${name.trim().replace(/ +/g, " ")}`;

export interface Task extends RequestHeader {
  /** `D` modifiable, `R` released. */
  status: string;
  objects: TransportEntry[];
}

export interface TransportRequest extends Task {
  /** `K` workbench, `W` customizing. */
  type: string;
  target: string;
  tasks: Task[];
  /** The entries of the request itself, without those of its tasks. */
  directObjects: TransportEntry[];
}

/** `L` is modifiable too, but closed to new tasks. */
export const isOpen = ({ status }: Task): boolean => status === "D" || status === "L";

/** `N` is released with import protection. */
export const isReleased = ({ status }: Task): boolean => status === "R" || status === "N";

/** SAP adds comment entries to an object list, such as who released a task. */
const isCommentEntry = (entry: XmlElement) => ["CORR", "*"].includes(entry.getAttribute("pgmid").trim());

export function parseTransportNumber(input: string): string {
  const number = input.trim().toUpperCase();
  if (/^[A-Z0-9]{3}K[A-Z0-9]{6}$/.test(number)) return number;
  throw new Failure("input", `${JSON.stringify(input.slice(0, 40))} is not a transport number such as DEVK900123`, {
    next: objectMessages.chooseOpenRequest,
  });
}

function parseEntries(element: XmlElement | undefined): TransportEntry[] {
  return (element?.getChildren("abap_object") ?? []).filter((entry) => !isCommentEntry(entry)).map((entry) => ({
    pgmid: entry.getAttribute("pgmid"),
    type: entry.getAttribute("type"),
    name: entry.getAttribute("name"),
    wbtype: entry.getAttribute("wbtype"),
    position: entry.getAttribute("position"),
  }));
}

function parseTask(element: XmlElement): Task {
  return {
    number: element.getAttribute("number"),
    owner: element.getAttribute("owner"),
    description: element.getAttribute("desc"),
    status: element.getAttribute("status"),
    objects: [...parseEntries(element), ...parseEntries(element.findChild("all_objects"))],
  };
}

/** The requests at any depth of a `tm:root`, with the objects of their tasks, each once. */
export function parseRequests(root: XmlElement): TransportRequest[] {
  const requests = root.findAll("request").map((element) => {
    const requestFields = parseTask(element);
    // In the response for a task number, the task is a sibling of its request.
    const siblings = root.getChildren("task").filter((task) =>
      [requestFields.number, ""].includes(task.getAttribute("parent"))
    );
    const tasks = uniqueBy([...element.getChildren("task"), ...siblings].map(parseTask), (task) => task.number);
    const objects = uniqueBy([requestFields, ...tasks].flatMap((task) => task.objects), getEntryLabel);
    return {
      ...requestFields,
      type: element.getAttribute("type"),
      target: element.getAttribute("target"),
      tasks,
      directObjects: parseEntries(element),
      objects,
    };
  });
  return uniqueBy(requests, (request) => request.number);
}

/** For a task number, returns the parent request. */
export async function readRequest(adt: AdtClient, input: string): Promise<TransportRequest> {
  const number = parseTransportNumber(input);
  const operation = `read transport ${number}`;
  const accept = "application/vnd.sap.adt.transportorganizer.v1+xml, */*;q=0.5";
  const createUnknownNumberError = (cause?: unknown) =>
    new Failure("transport", `There is no transport request or task ${number}`, {
      next: objectMessages.chooseOpenRequest,
      cause,
    });
  const { body } = await sendToTransportService(adt, { operation, path: `transportrequests/${number}`, accept })
    .catch(async (error) => {
      throw isFailure(error, "notFound") && await hasService(adt, "cts") ? createUnknownNumberError(error) : error;
    });
  // For an unknown number, 7.50 returns all of the user's requests.
  const request = parseRequests(await parseXmlResponse(operation, body, "root"))
    .find((each) => each.number === number || each.tasks.some((task) => task.number === number));
  if (!request) throw createUnknownNumberError();
  return request;
}

/** Like `readRequest`, with every task and object: for a task number, SAP omits the other tasks. */
export async function readWholeRequest(adt: AdtClient, input: string): Promise<TransportRequest> {
  const request = await readRequest(adt, input);
  return request.number === parseTransportNumber(input) ? request : readRequest(adt, request.number);
}
