// Caches the metadata, content and members of objects for one change, so that its steps share each request.
import type { AdtClient } from "../../adt/client.ts";
import { type Content, readContent, type Validation } from "../../adt/source/content.ts";
import { listMembers } from "../../adt/objects/members.ts";
import type { Metadata } from "../../adt/objects/metadata.ts";
import { readMetadataWithDrafts } from "../../adt/source/drafts.ts";
import type { Part, SapObject } from "../../adt/objects/object.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";

export class ObjectStateCache {
  readonly #metadata = new Map<string, Promise<Metadata>>();
  readonly #content = new Map<string, Promise<Content>>();
  readonly #members = new Map<string, Promise<SapObject[]>>();

  constructor(readonly adt: AdtClient) {}

  /** Prefilled from `adt.cache` without revalidation. Valid only for a plan that is checked again under the lock. */
  static fromSystemCache(adt: AdtClient, part: Part): ObjectStateCache | undefined {
    const metadata = adt.cache.metadata.get(part.object.uri);
    const content = adt.cache.sources.getEntry(part.uri, "inactive")?.content;
    if (!metadata || !content) return undefined;
    const cache = new ObjectStateCache(adt);
    cache.#metadata.set(part.object.uri, Promise.resolve(metadata));
    cache.#content.set(part.uri, Promise.resolve(content));
    return cache;
  }

  readMetadata(object: SapObject): Promise<Metadata> {
    return this.#metadata.get(object.uri) ?? this.readFreshMetadata(object);
  }

  readFreshMetadata(object: SapObject): Promise<Metadata> {
    const pendingRead = suppressUnhandledRejection(
      readMetadataWithDrafts(this.adt, object).then((metadata) => {
        this.adt.cache.metadata.set(object.uri, metadata);
        return metadata;
      }),
    );
    this.#metadata.set(object.uri, pendingRead);
    return pendingRead;
  }

  listMembers(object: SapObject): Promise<SapObject[]> {
    const pendingMembers = this.#members.get(object.uri) ?? listMembers(this.adt, object);
    this.#members.set(object.uri, pendingMembers);
    return pendingMembers;
  }

  /** The draft, or the active version if there is none. */
  readContent(part: Part): Promise<Content> {
    return this.#content.get(part.uri) ?? this.#readAndCacheContent(part, "etag");
  }

  /** Reads `part` from SAP, bypassing the ETag cache. */
  readFreshContent(part: Part): Promise<Content> {
    return this.#readAndCacheContent(part, "bypass");
  }

  #readAndCacheContent(part: Part, validation: Validation): Promise<Content> {
    const pendingRead = suppressUnhandledRejection(readContent(this.adt, part, "inactive", validation));
    this.#content.set(part.uri, pendingRead);
    return pendingRead;
  }
}
