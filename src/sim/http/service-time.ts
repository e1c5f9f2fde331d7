import { setTimeout as sleep } from "node:timers/promises";
import type { System } from "../state/system.ts";
import type { SimRequest } from "./exchange.ts";

/** Waits for the `serviceMs` switch, and adds it to the logged `request`. */
export async function chargeServiceTime({ switches: { serviceMs } }: System, request: SimRequest): Promise<void> {
  if (!serviceMs) return;
  request.serviceMs = (request.serviceMs ?? 0) + serviceMs;
  await sleep(serviceMs);
}
