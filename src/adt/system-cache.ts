// Everything that is cached about one SAP system. The modules that send the requests fill these fields on first use.
import { LRUCache } from "lru-cache";
import { CachedLookup } from "../base/cached-lookup.ts";
import type { MetadataFields } from "./objects/metadata-fields.ts";
import type { Dependency } from "./search/dependency.ts";
import { type Content, SourceStore } from "./source/source-store.ts";

/** For values that an administrator can change while the server runs: authorizations, services, client roles. */
export const CONFIGURATION_MAX_AGE_MS = 5 * 60_000;

export interface SystemIdentity {
  system?: string;
  client?: string;
  /** The ABAP user, which can differ from the logon name. */
  user?: string;
  language?: string;
}

/** The result of a request that SAP may refuse. */
export interface OptionalResult<T> {
  value?: T;
  /** False if the refusal may come from a gateway or be transient. */
  isDefinite: boolean;
}

/** The SQL that SAP has refused since `createdAt`. */
export class SqlRefusals extends Set<"everything" | "joins" | `table ${string}`> {
  readonly createdAt = Date.now();
  /** The request that determines whether SAP refuses `everything`. */
  readonly probe = new CachedLookup<void>();
}

export class SystemCache {
  readonly identity = new CachedLookup<SystemIdentity>();
  /** The `user` of the latest `identity`, kept after that expires. */
  identifiedUser: string | undefined;
  /** The release of each software component. */
  readonly components = new CachedLookup<OptionalResult<Map<string, string>>>();
  readonly productionClients = new CachedLookup<OptionalResult<string[]>>();
  /** The media types of each collection in the discovery document, by its path in lower case. */
  readonly services = new CachedLookup<Map<string, string[]>>();
  usesLegacyTransportRoot = false;
  /** The path below a source at which this system lists its plug-ins. */
  pluginListPath: string | undefined;
  /** Whether `core/discovery` lists the batch service. */
  readonly listsBatchService = new CachedLookup<boolean>();
  /** The latest result of `listsBatchService`, and the time until which a failed batch suspends further ones. */
  readonly batching = { isListed: false, suspendedUntil: 0 };

  /** By part URI. An entry is valid for the identical `content` only. */
  readonly summaries = new LRUCache<string, { content: Content; summary: string }>({
    maxSize: 4_000_000,
    sizeCalculation: ({ content }) => content.text.length + 100,
  });

  // Hints that let requests start early. Every call confirms them with SAP.
  /** By object URI, as a change last read it. */
  readonly metadata = new LRUCache<string, MetadataFields>({ max: 200 });
  /** The part URI that a name last resolved to. */
  readonly resolvedNames = new LRUCache<string, string>({ max: 1000 });
  /** The object URI at which a dependency was last found. */
  readonly dependencyUris = new LRUCache<string, string>({ max: 2000 });
  /** By an include's URI, the URIs of the main programs that it had when it was last read. */
  readonly includeHostUris = new LRUCache<string, string[]>({ max: 500 });
  /** The dependencies that a source range had when it was last read. */
  readonly rangeDependencies = new LRUCache<string, Dependency[]>({ max: 500 });

  #sqlRefusals = new SqlRefusals();

  constructor(readonly sources = new SourceStore()) {}

  /** A new, empty set once the previous one has expired. */
  get sqlRefusals(): SqlRefusals {
    if (Date.now() - this.#sqlRefusals.createdAt >= CONFIGURATION_MAX_AGE_MS) this.#sqlRefusals = new SqlRefusals();
    return this.#sqlRefusals;
  }
}
