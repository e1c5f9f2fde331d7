// Responses for `sap.failNext`, and XML transformations that must not affect parsing.

/** Renames every namespace prefix in `xml` to `n0`, `n1`, … */
export function renameNamespacePrefixes(xml) {
  const prefixes = new Set([...xml.matchAll(/xmlns:(\w+)=/g)].map(([, prefix]) => prefix));
  return [...prefixes].reduce(
    (text, prefix, index) =>
      text.replaceAll(`xmlns:${prefix}=`, `xmlns:n${index}=`).replace(
        new RegExp(`(</?| )${prefix}:`, "g"),
        `$1n${index}:`,
      ),
    xml,
  );
}

export const createXmlResponse = (body) => ({ status: 200, body, headers: { "content-type": "application/xml" } });
export const createTextResponse = (body) => ({ status: 200, body, headers: { "content-type": "text/plain" } });

const insertUnknownElements = (xml) =>
  xml.replace(
    /<\/[\w:]+>/g,
    (closingTag) => /^<\/[A-Z_]+>|Identifier/.test(closingTag) ? closingTag : `<novel a="1"/>${closingTag}`,
  );

export const XML_VARIANTS = [(xml) => xml, renameNamespacePrefixes, insertUnknownElements];
