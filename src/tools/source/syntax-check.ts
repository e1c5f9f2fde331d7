import { readContent } from "../../adt/source/content.ts";
import { filterErrors, formatFinding } from "../../adt/checks/findings.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { getPartAddress, getPartLabel, type Part } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { type CheckItem, checkSyntax } from "../../adt/checks/syntax-check.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { chooseMainProgram } from "../../change/plan/main-program.ts";
import { createInitialRewrite } from "../../change/commands/rewrite.ts";
import { inputMessages } from "../../messages/inputs.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { createReason, joinReasons, listOwnDrafts } from "../inspect/incomplete-reasons.ts";
import { mainProgram, objectUri, text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";

/** `source` gets the same transformations as before a save. Without it, the latest stored version is checked. */
async function buildCheckItem(
  { adt }: Env,
  part: Part,
  source: string | undefined,
): Promise<Pick<CheckItem, "text" | "version">> {
  if (source === undefined) return { version: (await readMetadata(adt, part.object)).hasDraft ? "inactive" : "active" };
  const stored = part.kind.convertBeforeSave
    ? await readContent(adt, part, "inactive")
    : { stored: "", text: "", exists: true };
  return { text: (await createInitialRewrite(part, source).apply(stored)).text, version: "active" };
}

async function runSyntaxCheck(env: Env, part: Part, args: { source?: string; mainProgram?: string }) {
  if (!part.kind.language) {
    throw new Failure("unsupported", `The ${getPartLabel(part)} has no source code to check`, {
      next: inputMessages.writeWithoutCheck,
    });
  }
  const [item, mainProgram, ownDrafts] = await Promise.all([
    buildCheckItem(env, part, args.source),
    chooseMainProgram(env.adt, part.object, args.mainProgram),
    args.source === undefined ? listOwnDrafts(env.adt, { objects: [part.object] }) : [],
  ]);
  const { findings, uncheckedReasons } = await checkSyntax(env.adt, [{ part, ...item, mainProgram }]);
  if (uncheckedReasons.length) {
    // Throws notFound if the cause is a missing object.
    await readMetadata(env.adt, part.object).catch((error) => isFailure(error, "notFound") && Promise.reject(error));
    throw new Failure("syntax", `SAP did not check ${getPartLabel(part)}: ${uncheckedReasons.join("; ")}`, {
      next: connectionMessages.fixSapError,
      details: { checked: false },
    });
  }
  const errors = filterErrors(findings);
  // A program or group without a draft of its own is checked with the active version of its includes.
  const uncheckedDrafts = item.version === "active" ? ownDrafts.filter((name) => name !== part.object.name) : [];
  return {
    objectUri: getPartAddress(part),
    checked: item.text === undefined ? `the ${item.version} version` : "the given source",
    valid: errors.length + uncheckedDrafts.length === 0,
    notChecked: joinReasons(createReason("Inactive drafts, each of which needs a call of its own", uncheckedDrafts)),
    findings: [...errors, ...findings.filter(({ severity }) => severity !== "error")]
      .map((finding) => formatFinding(finding, getPartAddress(part))),
  };
}

export const syntaxCheckTool = defineTool({
  name: "adt_syntax_check",
  toolset: "core",
  effect: "read",
  description:
    "Have SAP check the given whole source, or the stored one. Saves nothing. The writers check by themselves.",
  input: { objectUri, source: text.optional(), mainProgram },
  run: (args, env) => runWithResolvedPart(env.adt, args.objectUri, (part) => runSyntaxCheck(env, part, args)),
});
