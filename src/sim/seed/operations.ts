// Seeds operational data: a short dump, jobs and logs, and a link to a git repository.
import { addDump } from "../state/dumps.ts";
import { getActiveRevision } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { linkRepository } from "./git.ts";
import { seedLogs } from "./logs.ts";

export function seedOperations(system: System): void {
  const invoice = system.repository.get("CLAS", "ZCL_INVOICE");
  if (!invoice) throw new Error("Cannot seed a dump: ZCL_INVOICE is missing");
  const lines = getActiveRevision(invoice)?.text.split("\n") ?? [];
  addDump(system, invoice, {
    error: "COMPUTE_BCD_OVERFLOW",
    exception: "CX_SY_ARITHMETIC_OVERFLOW",
    shortText: "Overflow during an arithmetic operation (type P)",
    analysis: "The result of the operation '*' does not fit into the target field.",
    at: new Date("2026-01-16T14:05:09Z"),
    line: lines.findIndex((line) => line.includes("ls_item-quantity * ls_item-unit_price")) + 1,
    variables: {
      "MS_HEADER-CUSTOMER": "Northwind Traders",
      "LS_ITEM-QUANTITY": "2000000000",
      "LS_ITEM-UNIT_PRICE": "98765432.10",
    },
    systemFields: { "SY-MSGV1": "Northwind Traders" },
  });
  seedLogs(system.logs);
  if (!system.release.isLegacy) {
    linkRepository(system, { package: "ZDEMO", url: "https://git.example.com/demo/invoicing.git" });
  }
}
