import type { CheckContext, Finding } from "../check/finding.ts";
import type { RepositoryObject } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import type { XmlNode } from "../xml.ts";

/** What a kind does beyond the standard sequence. Each method throws to refuse its request. */
export interface KindBehavior {
  /** Returns the name to store instead of the general name check. */
  acceptName?(name: string): string;
  /** Returns the content of the new object. `root` is the body of the create request. */
  createContent?(system: System, object: RepositoryObject, root: XmlNode): string;
  /** Returns the content to store for the `body` of a PUT. */
  acceptContent?(system: System, object: RepositoryObject, body: string): string;
  /** Findings in addition to those of the kind's format. */
  check?(check: CheckContext): Finding[];
  /** Runs directly before the draft becomes active. */
  completeDraft?(object: RepositoryObject): string;
  assertDeletable?(system: System, object: RepositoryObject): void;
}
