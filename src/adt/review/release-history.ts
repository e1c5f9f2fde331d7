// Selects the versions of a part that a review compares.
import { ignoreFailureKinds } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import type { Part } from "../objects/object.ts";
import { ACTIVE_VERSION, DRAFT_VERSION, listVersions, readVersion, type VersionEntry } from "../source/versions.ts";
import { isOpen, readRequest, type TransportRequest } from "../transport/request.ts";

const TRANSPORT_OF_COPIES = "T";

export interface Baseline {
  version: VersionEntry;
  text: string;
}

/** The numbered versions, newest first. Undefined if SAP serves no history for `part`. */
export async function listNumberedVersions(adt: AdtClient, part: Part): Promise<VersionEntry[] | undefined> {
  if (part.name !== "main" && !part.kind.language) return undefined;
  const versions = await listVersions(adt, part).catch(ignoreFailureKinds("notFound", "unsupported"));
  return versions?.filter(({ id }) => id !== ACTIVE_VERSION && id !== DRAFT_VERSION)
    .sort((a, b) => Number(b.id) - Number(a.id));
}

export class ReleaseHistory {
  readonly #isDeliveredByNumber = new Map<string, Promise<boolean>>();

  constructor(private readonly adt: AdtClient, private readonly request: TransportRequest) {}

  isOwnNumber(number: string | undefined): boolean {
    return [this.request, ...this.request.tasks].some((task) => task.number === number);
  }

  /** The newest version that a regular release or an import created. `versions` are newest first. */
  async readBaseline(versions: VersionEntry[]): Promise<Baseline | undefined> {
    for (const version of versions) {
      // An author without a request marks a temporary version. The version that SAP delivered has neither.
      if (version.transport ? this.isOwnNumber(version.transport) : version.author) continue;
      const [text, isDelivered] = await Promise.all([
        readVersion(this.adt, version),
        !version.transport || this.#isDelivered(version.transport),
      ]);
      if (isDelivered) return { version, text };
    }
    return undefined;
  }

  /** A transport of copies creates versions too, but does not reach the systems after its target. */
  #isDelivered(number: string): Promise<boolean> {
    const result = this.#isDeliveredByNumber.get(number) ?? readRequest(this.adt, number).then(
      (request) => !isOpen(request) && request.type !== TRANSPORT_OF_COPIES,
      // An upgrade or an import of another system is not a request that the organizer shows.
      (error) => ignoreFailureKinds("input", "transport")(error) ?? true,
    );
    this.#isDeliveredByNumber.set(number, result);
    return result;
  }
}
