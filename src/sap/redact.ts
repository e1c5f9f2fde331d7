/** Shorter secrets are also parts of ordinary words. */
const MIN_DISTINCT_LENGTH = 8;
const SECRET_PATTERN = String
  .raw`(?<=(Basic|Bearer|Negotiate) )[\w+/.=-]{16,}|(?<=(SAP_SESSIONID_\w+|MYSAPSSO2|sap-contextid)=)[^;\s]+`;

/** Hides the password, the `tokens` (cookie values among them), and any match of `SECRET_PATTERN`. */
export function redactSecrets(text: string, password: string | undefined, tokens: (string | undefined)[]): string {
  const patterns = [SECRET_PATTERN];
  for (const token of tokens) {
    // The cookie that names the client and the language is no secret.
    if (token && token.length >= MIN_DISTINCT_LENGTH && !token.startsWith("sap-")) patterns.push(RegExp.escape(token));
  }
  if (password) {
    const literal = RegExp.escape(password);
    patterns.push(password.length >= MIN_DISTINCT_LENGTH ? literal : `(?<!\\w)${literal}(?!\\w)`);
  }
  return text.replace(new RegExp(patterns.join("|"), "g"), "***");
}
