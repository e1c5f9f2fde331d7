// Seeds a week of nightly invoicing with its logs. The run that is cancelled has the time of the seeded dump.
import type { Logs } from "../state/logs.ts";

const INVOICE_STEPS = [{ program: "ZINVOICE_REPORT", variant: "OPEN_ITEMS" }, { program: "RSCONN01", variant: "INT" }];

export function seedLogs({ jobs, applicationLogs, gatewayErrors }: Logs): void {
  const invoicingLog = { object: "ZINVOICE", subobject: "BILLING", program: "ZINVOICE_REPORT" };
  const nightlyJob = { name: "ZINVOICE_NIGHTLY", user: "BATCH", steps: INVOICE_STEPS };
  for (const day of [12, 13, 14, 15, 16]) {
    const [plannedAt, startedAt, endedAt] = ["020000", "020004", `0203${day}`].map((time) => `202601${day}${time}`);
    jobs.push({ ...nightlyJob, count: `020004${day}`, status: "F", plannedAt, startedAt, endedAt });
    applicationLogs.push({
      ...invoicingLog,
      externalId: `Billing run 2026-01-${day}`,
      createdAt: startedAt!,
      user: "BATCH",
      messageTypes: day === 15 ? "ISWWS" : "ISS",
    });
  }
  jobs.push({ ...nightlyJob, count: "02000417", status: "S", plannedAt: "20260117020000" }, {
    name: "ZINVOICE_RERUN",
    count: "14045800",
    status: "A",
    user: "DEVELOPER",
    plannedAt: "20260116140458",
    startedAt: "20260116140501",
    endedAt: "20260116140509",
    steps: [{ program: "ZINVOICE_REPORT", variant: "&0000000000001" }],
  }, {
    name: "SAP_REORG_SPOOL",
    count: "00300100",
    status: "F",
    user: "DDIC",
    plannedAt: "20260116003000",
    startedAt: "20260116003001",
    endedAt: "20260116003019",
    steps: [{ program: "RSPO0041", variant: "SAP&001" }],
  });
  applicationLogs.push({
    ...invoicingLog,
    subobject: "POSTING",
    externalId: "Invoice 0090000017 Northwind Traders",
    createdAt: "20260116140502",
    user: "DEVELOPER",
    messageTypes: "IWEA",
  });
  const dispatcherFrame = { event: "DISPATCH", program: "/IWFND/CL_SODATA_HTTP_HANDLER", line: 212 };
  gatewayErrors.push({
    transactionId: "5F1C0A7E93B40020E0069A1D4C7B2E11",
    type: "Frontend",
    at: new Date("2026-01-15T10:12:44Z"),
    user: "COLLEAGUE",
    text: "No service found for namespace '', name 'ZORDER_SRV', version '0001'",
    service: "ZORDER_SRV",
    requestUri: "/sap/opu/odata/sap/ZORDER_SRV/$metadata",
    stack: [dispatcherFrame],
  }, {
    transactionId: "5F1C0A7E93B40020E0069A2F81D05A42",
    type: "Backend",
    at: new Date("2026-01-16T13:58:20Z"),
    user: "DEVELOPER",
    text: "Invoice 0090000017 of Northwind Traders is locked",
    service: "ZINVOICE_SRV",
    requestUri: "/sap/opu/odata/sap/ZINVOICE_SRV/Invoices('0090000017')",
    stack: [{ event: "INVOICES_UPDATE_ENTITY", program: "ZCL_ZINVOICE_DPC_EXT", line: 31 }, dispatcherFrame],
  });
}
