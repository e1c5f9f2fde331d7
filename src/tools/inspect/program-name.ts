/**
 * Replaces the generated program name at the start of `text` with the name of its function group or class.
 * SAP reports either form.
 */
export const normalizeProgramName = (text: string): string =>
  text.replace(/^(\/\w+\/)?SAPL/, "$1").replace(/^(\S{30})CP(?= |$)/, "$1").replace(/=+(?:CP)?(?= |$)/, "");
