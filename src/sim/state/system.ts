import { LRUCache } from "lru-cache";
import { Debugger } from "../debugger/state.ts";
import { createTokenVerifier, type TokenVerifier } from "../http/kerberos.ts";
import { resolveSwitches, type SimulatorOptions, type Switches } from "../options.ts";
import type { ScopeReference } from "../references/scope-reference.ts";
import { type Release, releases, SYSTEM_ID } from "../releases.ts";
import { Engine } from "../runtime/engine.ts";
import { type AtcRun, createAtcSettings } from "./atc.ts";
import type { Dump } from "./dumps.ts";
import type { GitRepository } from "./git.ts";
import { Locks } from "./locks.ts";
import { Logs } from "./logs.ts";
import { Repository } from "./repository.ts";
import { Sessions } from "./sessions.ts";
import { Traces } from "./traces.ts";
import { Transports } from "./transports.ts";
import type { MarkedFailure } from "./unit-tests.ts";
import { Users } from "./users.ts";

/** All state of one simulated system. */
export class System {
  readonly release: Release;
  readonly switches: Switches;
  readonly locks: Locks;
  readonly sessions: Sessions;
  readonly users = new Users();
  readonly repository = new Repository();
  readonly transports = new Transports(SYSTEM_ID);
  readonly atc = createAtcSettings();
  readonly worklists = new LRUCache<string, { variant: string; run?: AtcRun }>({ max: 200 });
  /** The references of a compilation unit, by the hash of its sources. */
  readonly scopeReferences = new LRUCache<string, ScopeReference[]>({ max: 200 });
  readonly markedFailures = new Set<MarkedFailure>();
  readonly dumps: Dump[] = [];
  readonly logs = new Logs();
  readonly traces = new Traces();
  readonly engine = new Engine();
  readonly debugger = new Debugger();
  readonly git = { installed: false, repositories: [] as GitRepository[] };
  readonly verifyKerberosToken?: TokenVerifier;
  classRuns = 0;

  constructor(
    { release = "758", port: _port, latencyMs: _latency, tls: _tls, keytabFile, ...switches }: SimulatorOptions,
  ) {
    if (!Object.hasOwn(releases, release)) {
      throw new Error(`Cannot simulate release ${release}: choose ${Object.keys(releases).join(", ")}`);
    }
    this.release = releases[release];
    this.switches = resolveSwitches(release, switches);
    if (keytabFile) this.verifyKerberosToken = createTokenVerifier(keytabFile);
    this.locks = new Locks(this.switches);
    this.sessions = new Sessions(this.locks, (context) => this.debugger.endContext(context));
    this.engine.getDebugHook = (request) => this.debugger.createHook(request);
  }
}
