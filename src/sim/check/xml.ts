// A source in XML is checked only for being well-formed.
import { XMLValidator } from "fast-xml-parser";
import { type CheckContext, createErrorFinding, type Finding } from "./finding.ts";

export function checkXml({ object, view }: CheckContext): Finding[] {
  const text = view(object)?.text;
  const result = !text || XMLValidator.validate(text);
  return result === true ? [] : [createErrorFinding(object, result.err.msg, result.err.line)];
}
