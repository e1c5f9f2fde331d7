// Which tools and parameters the settings enable. A disabled one is neither listed nor accepted.
import { Failure } from "../base/failure.ts";
import { connectionMessages } from "../messages/connection.ts";
import { systemMessages } from "../messages/systems.ts";
import { type Feature, featureSettings } from "../settings/features.ts";
import type { Settings } from "../settings/settings.ts";

export interface ToolConditions {
  /** The tool needs this feature, besides its toolset. */
  requiredFeature?: Feature;
  /** The feature that each of these parameters needs, at any depth of the input. They must be optional. */
  parameterFeatures?: Record<string, Feature>;
  /** For a required parameter, the one of `parameterFeatures` that can replace it. */
  alternativeParameters?: Record<string, string>;
}

function createFeatureRefusal(subject: string, feature: Feature): Failure {
  const key = featureSettings[feature];
  return new Failure("refused", `${subject} needs ${key}, which is not set`, {
    next: systemMessages.enableFeature(key),
  });
}

/** Returns the failure to report if `settings` disable the tool. */
export function getToolRefusal(
  { name, toolset, effect, requiredFeature }: { name: string; toolset: string; effect: string } & ToolConditions,
  settings: Settings,
): Failure | undefined {
  if (effect !== "read" && settings.writes.refusal) return settings.writes.refusal;
  if (requiredFeature && !settings.features.includes(requiredFeature)) {
    return createFeatureRefusal(name, requiredFeature);
  }
  if (settings.toolsets.some((active) => active === toolset)) return undefined;
  return new Failure("refused", `${name} is in the toolset ${toolset}, which is off`, {
    next: connectionMessages.enableToolset(toolset),
  });
}

export function listDisabledParameters({ parameterFeatures = {} }: ToolConditions, { features }: Settings): string[] {
  return Object.keys(parameterFeatures).filter((name) => !features.includes(parameterFeatures[name]!));
}

const containsKey = (value: unknown, key: string): boolean =>
  typeof value === "object" && value !== null &&
  (key in value || Object.values(value).some((each) => containsKey(each, key)));

/** `args` are the parsed arguments, which have their declared names. */
export function assertParametersEnabled(tool: ToolConditions, args: object, settings: Settings): void {
  const name = listDisabledParameters(tool, settings).find((each) => containsKey(args, each));
  if (name) throw createFeatureRefusal(`The parameter ${name}`, tool.parameterFeatures![name]!);
}
