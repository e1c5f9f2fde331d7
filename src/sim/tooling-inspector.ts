// Extends the inspector to unit tests, ATC, versions, dumps, class runs and abapGit.
import { Inspector, type PartOptions } from "./inspector.ts";
import { linkRepository, type RepositorySpec } from "./seed/git.ts";
import { addDump, type DumpSpec } from "./state/dumps.ts";
import { normalizeSource } from "./state/editing.ts";
import type { AlertKind } from "./state/unit-tests.ts";

interface VersionSpec extends PartOptions {
  text: string;
  /** Without an author, the version entry has no date either. */
  author?: string;
  transport?: string;
  at?: Date;
}

export class ToolingInspector extends Inspector {
  /** Makes test or fixture `method` of a class, program or function group fail. Returns a function that reverts it. */
  failTest(program: string, method: string, text: string, alert: AlertKind = {}): () => void {
    const failure = { ...alert, program: this.requireObject(program), method: method.toUpperCase(), text };
    const failures = this.system.markedFailures.add(failure);
    return () => failures.delete(failure);
  }

  /** The ATC settings. Mutable while the simulator runs. */
  get atc() {
    return this.system.atc;
  }

  /** Adds the newest numbered version. The current text stays. */
  addVersion(name: string, spec: VersionSpec): void {
    const { type, include = "main", author: changedBy = "", transport = "", at: changedAt = new Date() } = spec;
    const object = this.requireObject(name, type);
    const part = object.parts.get(include);
    if (!part) throw new Error(`${name} has no part ${include}`);
    const text = normalizeSource(this.system, object.kind, spec.text);
    part.history.push({ revision: { text, state: "active", changedBy, changedAt, serial: 0 }, transport });
  }

  /** `object` is the object in which the program terminated. Returns the URI-encoded dump key. */
  addDump({ object = "ZINVOICE_REPORT", ...spec }: DumpSpec & { object?: string } = {}): string {
    return addDump(this.system, this.requireObject(object), spec);
  }

  clearDumps(): void {
    this.system.dumps.length = 0;
  }

  /** The number of class executions, excluding rejected requests. */
  get classRuns(): number {
    return this.system.classRuns;
  }

  /** Installs abapGit if necessary and replaces the package's repository. Returns the repository key. */
  addRepository(spec: RepositorySpec): string {
    return linkRepository(this.system, spec);
  }

  /** `remote` has the main sources by object name. */
  listRepositories() {
    return this.system.git.repositories.map(({ key, package: packageName, url, branch, commits, remote }) => {
      const sources = [...remote.values()].filter(({ part }) => part === "main").map(({ name, text }) => [name, text]);
      return { key, package: packageName, url, branch, commits, remote: Object.fromEntries(sources) };
    });
  }

  removeAbapGit(): void {
    Object.assign(this.system.git, { installed: false, listRepositories: [] });
  }
}
