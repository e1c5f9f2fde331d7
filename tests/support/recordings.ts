// Responses captured from real systems. They are not part of this repository, so their tests skip without them.
import { existsSync, readFileSync } from "node:fs";

const RECORDINGS_DIRECTORY = new URL("../../../shared/adt/recorded/", import.meta.url);

export const areRecordingsMissing = !existsSync(RECORDINGS_DIRECTORY);

export const readRecording = (name) => readFileSync(new URL(name, RECORDINGS_DIRECTORY), "utf8");

/** Builds a response for `sap.failNext` from the recording `name`. */
export function createRecordedResponse(name, status = 200, transform = (text) => text) {
  return {
    status,
    body: transform(readRecording(name)),
    headers: { "content-type": name.endsWith(".xml") ? "application/xml" : "text/plain" },
  };
}
