/** A reason why the import of a request can fail, or damage the target system. */
export interface ImportRisk {
  kind:
    | "inactive"
    | "localObject"
    | "newInOtherRequest"
    | "changedInOtherRequest"
    | "removedMember"
    | "sharedObject"
    | "dataLoss";
  /** The address of the object in the request. */
  object: string;
  /** The object that it depends on. */
  uses?: string;
  /** The other open requests. */
  requests?: string[];
  text: string;
}

export interface RiskFindings {
  risks: ImportRisk[];
  notChecked: string[];
}

export const mergeFindings = (findings: Partial<RiskFindings>[]): RiskFindings => ({
  risks: findings.flatMap(({ risks = [] }) => risks),
  notChecked: [...new Set(findings.flatMap(({ notChecked = [] }) => notChecked))],
});
