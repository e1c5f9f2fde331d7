// SAP checks and activates an include only in the context of a main program.
import type { AdtClient } from "../client.ts";
import { getObjectLabel, type SapObject } from "./object.ts";
import { type ObjectReference, parseReference } from "../search/search.ts";

export async function listMainPrograms(adt: AdtClient, include: SapObject): Promise<ObjectReference[]> {
  const operation = `find the main program of ${getObjectLabel(include)}`;
  const root = await adt.requestXml({ operation, path: `${include.uri}/mainprograms` }, "objectReferences");
  return root.getChildren("objectReference").map(parseReference);
}

export const addMainProgramContext = (uri: string, mainProgram: { uri: string } | undefined): string =>
  mainProgram ? `${uri}?context=${encodeURIComponent(mainProgram.uri)}` : uri;
