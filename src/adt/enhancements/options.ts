// The enhancement options of a program, class or function group: the positions at which a plug-in can be inserted.
import { getGroupProgramName, getPoolIncludeName } from "../../abap/include-names.ts";
import { isFailure } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceError } from "../discovery.ts";
import { listMainPrograms } from "../objects/main-program.ts";
import { readMetadata } from "../objects/metadata.ts";
import { getObjectLabel, type Part, type SapObject } from "../objects/object.ts";
import { parseSourcePosition, tryParsePartUri } from "../objects/uri.ts";

export interface EnhancementOption {
  /** SAP's identifier, such as `\PR:ZPROG\FO:CHECK\SE:END\EI`. */
  fullName: string;
  description: string;
  /** Only declarations can be inserted. */
  isStatic: boolean;
  /** The name of an `ENHANCEMENT-POINT` or `ENHANCEMENT-SECTION`. */
  explicitName?: string;
  part?: Part;
  line?: number;
}

/** Whether `object` is a program, class or function group, or a source of one. */
export const canHostPlugins = ({ type, group }: SapObject): boolean =>
  Boolean((group?.type ?? type).hostsPlugins || type.needsMainProgram);

/** The name of the program that SAP compiles `host` to. */
export function getHostProgramName({ type, name }: SapObject): string {
  if (type.hasMembers) return getGroupProgramName(name);
  return type.isProgram ? name : getPoolIncludeName(name, "CP");
}

/** The programs, classes or groups that `object` is a source of. */
export async function listHostObjects(adt: AdtClient, object: SapObject): Promise<SapObject[]> {
  if (object.group || !object.type.needsMainProgram) return [object.group ?? object];
  return (await listMainPrograms(adt, object)).flatMap((program) =>
    tryParsePartUri(program.uri, program)?.object ?? []
  );
}

export async function listOptions(adt: AdtClient, host: SapObject): Promise<EnhancementOption[]> {
  const root = await adt.requestXml({
    operation: `list the enhancement options of ${getObjectLabel(host)}`,
    path: `${host.uri}/enhancements/options`,
    accept: "application/vnd.sap.adt.enhancementoptions.v2+xml",
  }, "enhancementOption").catch(async (error) => {
    if (!isFailure(error, "notFound")) throw error;
    await readMetadata(adt, host);
    throw createMissingServiceError("enhancement options", error);
  });
  return root.getChildren("option").map((option) => {
    const [fullName, href] = [option.getAttribute("full_name"), option.findChild("link")?.getAttribute("href") ?? ""];
    return {
      fullName,
      description: option.getAttribute("fullDescription"),
      isStatic: option.getAttribute("mode") === "static",
      explicitName: /\\EX:([^\\]+)\\EI$/.exec(fullName)?.[1],
      part: tryParsePartUri(href),
      line: parseSourcePosition(href).line,
    };
  });
}
