// Keeps ABAP text from becoming JavaScript. The transpiler pastes literals into its output with incomplete escaping,
// so each character that could end a string or form a call is replaced by a Unicode noncharacter beforehand. In the
// output, that becomes a \uXXXX escape: the original character inside a string, and a syntax error anywhere else.

const UNSAFE_CHARACTERS = "\"'`\\;{}\n\r\u2028\u2029$@()[]";
/** The characters above that no name or operator of ABAP needs. */
const UNSAFE_IN_CODE = /["'`\\;{}\n\r\u2028\u2029]/g;
const FIRST_MASK = 0xfdd0;
const TEMPLATE_ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const XML_QUOTES: Record<string, string> = { "&quot;": '"', "&apos;": "'" };

export function maskText(text: string): string {
  return text.replace(/[^\w ]/g, (character) => {
    const index = UNSAFE_CHARACTERS.indexOf(character);
    return index < 0 ? character : String.fromCharCode(FIRST_MASK + index);
  });
}

/** A doubled delimiter stands for one. SQL needs it doubled, and it cannot end a JavaScript string. */
export function maskLiteral(token: string, isSql: boolean): string {
  const delimiter = token[0]!;
  const pair = delimiter.repeat(2);
  const segments = token.slice(1, -1).split(pair).map(maskText);
  return delimiter + segments.join(isSql ? pair : maskText(delimiter)) + delimiter;
}

/** `token` is a literal part of a string template, with its two delimiters. */
export function maskTemplate(token: string): string {
  const text = token.slice(1, -1).replace(/\\(.)/g, (_, character) => TEMPLATE_ESCAPES[character] ?? character);
  return token[0] + maskText(text) + token.at(-1);
}

export function maskCode(token: string): string {
  return token.replace(UNSAFE_IN_CODE, maskText);
}

/** For XML without attributes. */
export function maskXml(xml: string): string {
  return xml.replace(/&(?:amp|lt|gt);|(&quot;|&apos;|[^\w ])/g, (match, text) => {
    return text ? maskText(XML_QUOTES[text] ?? text) : match;
  });
}

export function unmaskJavaScript(code: string): string {
  return code.replace(/[\ufdd0-\ufdef]/g, (mask) => {
    const character = UNSAFE_CHARACTERS[mask.charCodeAt(0) - FIRST_MASK] ?? mask;
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function unmaskText(text: string): string {
  return text.replace(/[\ufdd0-\ufdef]/g, (mask) => UNSAFE_CHARACTERS[mask.charCodeAt(0) - FIRST_MASK] ?? mask);
}
