// Background jobs, application log headers and gateway errors.
export interface Job {
  name: string;
  /** JOBCOUNT, which tells jobs of the same name apart. */
  count: string;
  /** P scheduled, S released, Y ready, R running, F finished, A cancelled. */
  status: string;
  user: string;
  /** `YYYYMMDDhhmmss` in the system's time zone. */
  plannedAt?: string;
  startedAt?: string;
  endedAt?: string;
  steps: { program: string; variant?: string }[];
}

export interface ApplicationLog {
  object: string;
  subobject: string;
  externalId: string;
  /** `YYYYMMDDhhmmss` in the system's time zone. */
  createdAt: string;
  user: string;
  program: string;
  /** One letter for each message: A, E, W, I or S. */
  messageTypes: string;
}

export interface GatewayError {
  transactionId: string;
  type: "Frontend" | "Backend";
  at: Date;
  user: string;
  text: string;
  service: string;
  requestUri: string;
  stack: { event: string; program: string; line: number }[];
}

export class Logs {
  readonly jobs: Job[] = [];
  readonly applicationLogs: ApplicationLog[] = [];
  readonly gatewayErrors: GatewayError[] = [];
  /** False: the gateway feed refuses `timestamp` in `$query`. Only one source reports that attribute. */
  filtersGatewayByTime = true;
}
