// Reads the sources that one analysis needs, each at most once.
import { SourceIndex } from "../../abap/source-index.ts";
import type { AdtClient } from "../client.ts";
import { listMainPrograms } from "../objects/main-program.ts";
import type { Part, SapObject } from "../objects/object.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { readContent, type Version } from "../source/content.ts";
import { readProgramSources } from "../source/program-sources.ts";

export interface IndexedSource {
  part: Part;
  index: SourceIndex;
}

export class SourceReader {
  readonly #sources = new Map<string, Promise<IndexedSource>>();
  readonly #programs = new Map<string, Promise<IndexedSource[]>>();

  constructor(readonly adt: AdtClient, readonly version: Version = "active") {}

  readSource(part: Part, readText = async () => (await readContent(this.adt, part, this.version)).text) {
    const source = this.#sources.get(part.uri) ?? readText().then((text) => ({ part, index: new SourceIndex(text) }));
    this.#sources.set(part.uri, source);
    return source;
  }

  /** The sources of `object` with its class includes, members and program includes. */
  readAllSources(object: SapObject): Promise<IndexedSource[]> {
    const sources = this.#programs.get(object.uri) ??
      readProgramSources(this.adt, object, { version: this.version }).then(({ sources }) =>
        Promise.all(sources.map(({ part, text }) => this.readSource(part, () => Promise.resolve(text))))
      );
    this.#programs.set(object.uri, sources);
    return sources;
  }

  /** The programs that `object` is compiled in: its function group, an include's main programs, or itself. */
  async listMainObjects(object: SapObject): Promise<SapObject[]> {
    if (object.group || !object.type.needsMainProgram) return [object.group ?? object];
    const programs = (await listMainPrograms(this.adt, object)).flatMap((each) =>
      tryParsePartUri(each.uri, each)?.object ?? []
    );
    return programs.length ? programs : [object];
  }
}
