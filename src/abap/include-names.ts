// The generated program and include names of function groups and classes.

/** A class's name is padded to this length with `=`, followed by a suffix. */
export const POOL_NAME_LENGTH = 30;

/** The name suffix of each class part that is a separate include. */
export const CLASS_INCLUDE_SUFFIXES: Record<string, string> = {
  definitions: "CCDEF",
  implementations: "CCIMP",
  macros: "CCMAC",
  testclasses: "CCAU",
};

export const getPoolIncludeName = (name: string, suffix: string): string => name.padEnd(POOL_NAME_LENGTH, "=") + suffix;

const insertAfterNamespace = (prefix: string, name: string) => name.replace(/[^/]+$/, `${prefix}$&`);

export const getGroupProgramName = (group: string): string => insertAfterNamespace("SAPL", group);

export const getGroupIncludeName = (group: string, suffix: string): string => insertAfterNamespace("L", group) + suffix;

/** Derives the function group's name from the name of its main program or of an include. */
export function parseGroupName(name: string): string | undefined {
  const [, namespace = "", programGroup, includeGroup] = /^(\/\w+\/)?(?:SAPL(\w+)|L(\w+)[\w$]{3})$/.exec(name) ?? [];
  return (programGroup ?? includeGroup) && namespace + (programGroup ?? includeGroup);
}
