import type { Reference } from "../../abap/references.ts";

/** A repository object that a source refers to. */
export interface Dependency {
  name: string;
  usage: Reference["usage"] | "domain";
}

export const getDependencyKey = ({ name, usage }: Dependency): string => `${usage} ${name}`;
