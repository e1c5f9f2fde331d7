// Keeps every HTTP exchange of a self-test in memory, unredacted, for the probes and the report.
import { AsyncLocalStorage } from "node:async_hooks";
import { isFailure } from "../base/failure.ts";
import { HttpClient, type HttpRequest, type HttpResponse } from "../sap/http-client.ts";

export interface Exchange {
  /** The step or probe that sent the request. */
  label: string;
  request: HttpRequest;
  response?: HttpResponse;
  /** The failure kind, if there is no response. */
  error?: string;
  durationMs?: number;
}

export class RecordingHttpClient extends HttpClient {
  readonly exchanges: Exchange[] = [];
  readonly #label = new AsyncLocalStorage<string>();

  runWithLabel<T>(label: string, work: () => T): T {
    return this.#label.run(label, work);
  }

  /** The exchanges whose path ends with `pathSuffix`. `label` defaults to that of the running step or probe. */
  listExchanges(pathSuffix: string, label = this.#label.getStore()): Exchange[] {
    return this.exchanges.filter((each) => each.label === label && each.request.path.endsWith(pathSuffix));
  }

  override async send(request: HttpRequest): Promise<HttpResponse> {
    const exchange: Exchange = { label: this.#label.getStore() ?? "", request };
    this.exchanges.push(exchange);
    const startTime = performance.now();
    try {
      return exchange.response = await super.send(request);
    } catch (error) {
      exchange.error = isFailure(error) ? error.kind : "bug";
      throw error;
    } finally {
      exchange.durationMs = Math.round(performance.now() - startTime);
    }
  }
}
