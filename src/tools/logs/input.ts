import { z } from "zod";
import { count, text } from "../parameters.ts";

const pattern = text.trim().refine(
  (value) => /^\P{Cc}{0,100}$/u.test(value),
  "must be one line of at most 100 characters",
).optional();

export const logsInput = {
  kind: z.enum(["jobs", "application", "gateway"]),
  name: pattern.describe("Job, log object or service; * is a wildcard"),
  subobject: pattern,
  externalId: pattern,
  program: pattern,
  user: text.trim().refine((name) => /^[^\s(),]{0,12}$/.test(name), "is no SAP user name").optional(),
  status: text.trim().optional().describe("Such as cancelled (job) or error (log)"),
  from: text.trim().optional().describe("YYYY-MM-DD[Thh:mm:ss]"),
  to: text.trim().optional(),
  maxResults: count,
  id: text.trim().optional().describe("Of a gateway error"),
};

export type LogArguments = z.output<z.ZodObject<typeof logsInput>>;
