// Removes the entries of one object from one of the user's own requests.
import type { AdtClient } from "../../adt/client.ts";
import { findTypesByName, getDirectoryType } from "../../adt/objects/object-types.ts";
import { parseAddressWords, parseUnambiguousAddress } from "../../adt/objects/resolve.ts";
import { resolveEntryOwner } from "../../adt/transport/entries.ts";
import { requestEntryRemoval } from "../../adt/transport/maintenance.ts";
import {
  getEntryLabel,
  isOpen,
  readRequest,
  type TransportEntry,
  type TransportRequest,
} from "../../adt/transport/request.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { maintenanceMessages } from "../../messages/request-maintenance.ts";
import { assertPermittedContents } from "../policy/request-guard.ts";
import { readOwnRequest, type RequestStep, writeRequest } from "./maintain-request.ts";

/** A released task keeps its list, but its entries are transported as those of the request. */
const listModifiableEntries = (request: TransportRequest) =>
  [{ ...request, objects: request.directObjects }, ...request.tasks.filter(isOpen)]
    .flatMap((holder) => holder.objects.map((entry) => ({ holder, entry, label: getEntryLabel(entry) })));

/** `address` is an entry's label, or an object with its subobjects. The object may be deleted, so it is not searched. */
async function findEntries(adt: AdtClient, entries: TransportEntry[], address: string): Promise<TransportEntry[]> {
  const label = address.trim().replace(/\s+/g, " ").toUpperCase();
  if (/^(R3TR|LIMU) /.test(label)) return entries.filter((entry) => getEntryLabel(entry).toUpperCase() === label);
  const object = parseUnambiguousAddress(address)?.object;
  const { name, typeName } = object ? { name: object.name, typeName: object.type.id } : parseAddressWords(label);
  const types = findTypesByName(typeName ?? "");
  const typeNames = [
    typeName,
    ...types.flatMap(({ id, aliases, inGroup }) => inGroup ? aliases : getDirectoryType(id)),
  ];
  const isMatch = (candidate?: { type: string; name: string }) =>
    candidate?.name.trim() === name && (!typeName || typeNames.includes(candidate.type));
  const owners = await awaitAllResults(entries.map((entry) => resolveEntryOwner(adt, entry)));
  const matches = entries.map((entry, index) => ({ entry, owner: owners[index] ?? entry }))
    .filter(({ entry, owner }, index) => isMatch(entry) || isMatch(owner) || owners[index]?.index?.name === name);
  if (new Set(matches.map(({ owner }) => owner.type)).size <= 1) return matches.map(({ entry }) => entry);
  throw new Failure("input", `${name} is the name of several objects in the request`, {
    next: maintenanceMessages.selectEntry,
    details: { objects: matches.map(({ entry }) => getEntryLabel(entry)) },
  });
}

export function createEntryRemovalStep(number: string, address: string): RequestStep {
  const operation = `remove ${address.slice(0, 200)} from ${number}`;
  const removedLabels = new Set<string>();
  let request: TransportRequest;
  let planned: ReturnType<typeof listModifiableEntries>;
  return {
    objects: [],
    async plan(context) {
      const own = await readOwnRequest(context, number, operation);
      request = own.request;
      const entries = await findEntries(context.env.adt, request.objects, address);
      const labels = entries.map(getEntryLabel).sort();
      planned = listModifiableEntries(request).filter(({ label }) => labels.includes(label));
      if (planned.length === 0) {
        throw new Failure("notFound", `Cannot ${operation}: the request has no modifiable entry for it`, {
          next: entries.length ? maintenanceMessages.useSe09 : maintenanceMessages.selectEntry,
          details: { objects: request.objects.map(getEntryLabel) },
        });
      }
      const foreignTask = planned.find(({ holder }) => holder.owner !== own.user)?.holder;
      if (foreignTask) {
        throw new Failure(
          "refused",
          `Cannot ${operation}: it is in task ${foreignTask.number} of ${foreignTask.owner}`,
          {
            next: maintenanceMessages.askOwner(foreignTask.owner),
          },
        );
      }
      await assertPermittedContents(context.env, { number, objects: entries }, "remove an object from");
      const text = maintenanceMessages.warnEntryRemoval(labels.join(", "), request.number);
      context.confirmations.addConsequence({
        kind: "request",
        subject: `remove from ${number}`,
        content: labels,
        text,
      });
    },
    async apply(context) {
      const { adt } = context.env;
      for (const { holder: { number: holderNumber }, label } of planned) {
        const listMatches = (state: TransportRequest) =>
          listModifiableEntries(state).filter((each) => each.holder.number === holderNumber && each.label === label);
        // A removal can renumber the remaining entries, so the position is taken from the last read.
        const matches = listMatches(request);
        if (!matches[0]) continue;
        const location = holderNumber === request.number ? holderNumber : `task ${holderNumber} of ${request.number}`;
        request = await writeRequest(context, {
          description: `remove ${label} from ${location}`,
          sendRequest: () => requestEntryRemoval(adt, holderNumber, matches[0]!.entry),
          async readEffect() {
            const state = await readRequest(adt, request.number);
            return listMatches(state).length < matches.length ? state : undefined;
          },
        }).catch((error) => {
          throw isFailure(error) && removedLabels.size
            ? copyWithDetails(error, { removed: [...removedLabels] })
            : error;
        });
        removedLabels.add(label);
      }
    },
    getResultFields: () => ({ transport: request.number, removed: [...removedLabels] }),
  };
}
