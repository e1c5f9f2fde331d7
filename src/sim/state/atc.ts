import type { RepositoryObject } from "./objects.ts";

export interface AtcFinding {
  object: RepositoryObject;
  part: string;
  line: number;
  /** 1 is the most severe. */
  priority: number;
  checkTitle: string;
  messageId: string;
  messageTitle: string;
}

export interface AtcRun {
  at: Date;
  objects: RepositoryObject[];
  findings: AtcFinding[];
  /** False when `maximumVerdicts` truncated the findings. */
  complete: boolean;
  /** Epoch milliseconds. Until then, the worklist has the objects but no findings. */
  completesAt: number;
}

export const createAtcSettings = () => ({
  /** The system's check variant. Empty: none is set. */
  variant: "DEFAULT",
  /** The variants that exist. Any other name runs DEFAULT. */
  variants: ["DEFAULT"],
  skipsLocalObjects: false,
  /** A run on a package lists only the objects with findings. */
  omitsCleanObjects: false,
  /** Ignores `clientWait=false`, as releases before 7.51 always do. */
  synchronous: false,
  durationMs: 0,
  finalStatus: "Completed",
  /** Replaces the counters of a synchronous run, which real systems do not derive from the worklist. */
  findingStats: "",
  /** Findings with these message ids have an approved exemption. */
  exemptedMessageIds: [] as string[],
});
