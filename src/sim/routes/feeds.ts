import { createXmlResponse, negotiateMediaType, type RouteCall, type SimResponse } from "../http/exchange.ts";
import { declareNamespaces, type Markup, renderTextElements, renderXml } from "../xml.ts";

const FEED_MEDIA_TYPE = "application/atom+xml;type=feed";

export const renderAtomPerson = (role: string, name: string) =>
  renderXml(role, {}, renderTextElements({ "atom:name": name }));

/** Unlike other services, a feed requires the media type parameter (`type=feed`) in the Accept header. */
export function createFeedResponse(call: RouteCall, prefixes: string[], ...content: Markup[]): SimResponse {
  if (!call.request.headers.accept?.replaceAll(" ", "").includes(FEED_MEDIA_TYPE)) {
    negotiateMediaType(call, FEED_MEDIA_TYPE);
  }
  return createXmlResponse(renderXml("atom:feed", declareNamespaces("atom", ...prefixes), content), FEED_MEDIA_TYPE);
}
