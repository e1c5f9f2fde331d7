import {
  addHeaders,
  createTextResponse,
  createXmlResponse,
  EMPTY_RESPONSE,
  getAdtMediaType,
  negotiateMediaType,
} from "../http/exchange.ts";
import { findLogon } from "../http/request-handler.ts";
import { createHtmlResponse } from "../http/pages.ts";
import type { PublicRoute, Route } from "../http/router.ts";
import { SYSTEM_ID } from "../releases.ts";
import { declareNamespaces, renderLink, renderTextElements, renderXml } from "../xml.ts";

const LOGOFF_PATH = "/sap/public/bc/icf/logoff";
const CATEGORIES = "http://www.sap.com/adt/categories/core/http/";

export const logoffRoute: PublicRoute = {
  method: "GET",
  path: LOGOFF_PATH,
  handle(system, request) {
    const logon = findLogon(system, request);
    if (!logon) return EMPTY_RESPONSE;
    request.user = logon.user;
    system.sessions.endLogon(logon);
    const cookie = `SAP_SESSIONID_${SYSTEM_ID}_${logon.client}=; expires=Tue, 01-Jan-1980 00:00:01 GMT; path=/`;
    return addHeaders(createHtmlResponse(200, "Goodbye", "You have been logged off."), { "set-cookie": [cookie] });
  },
};

export const sessionRoutes: Route[] = [{
  method: "GET",
  path: "core/http/systeminformation",
  handle(call) {
    const { user, logon: { client }, language } = call;
    const userFullName = user.charAt(0) + user.slice(1).toLowerCase();
    const information = JSON.stringify({ systemID: SYSTEM_ID, userName: user, userFullName, client, language });
    return createTextResponse(
      information,
      negotiateMediaType(call, getAdtMediaType("core.http.systeminformation.v1+json")),
    );
  },
}, {
  method: "GET",
  path: "core/http/sessions",
  handle: () =>
    createXmlResponse(renderXml(
      "http:session",
      declareNamespaces("http"),
      renderLink({ href: LOGOFF_PATH, rel: `${CATEGORIES}sessions/logoff`, title: "Logoff resource" }),
      renderLink({ href: "/sap/bc/adt/core/http/systeminformation", rel: `${CATEGORIES}system/systeminformation` }),
      renderXml("http:properties", {}, renderXml("http:property", { name: "inactivityTimeout" }, "1800")),
    )),
}, {
  method: "GET",
  path: "system/components",
  discovery: { title: "Installed Components" },
  handle(call) {
    const { basis, isCloud } = call.system.release;
    const components = { SAP_ABA: "Cross-Application Component", SAP_BASIS: "SAP Basis Component" };
    const entries = Object.entries({ ...components, ...(isCloud && { SAP_CLOUD: "SAP Cloud Component" }) }).map((
      [id, text],
    ) =>
      renderXml(
        "atom:entry",
        {},
        renderTextElements({ "atom:id": id, "atom:title": `${basis};SAPK-${basis}02IN${id};0002;${text}` }),
      )
    );
    const feed = renderXml(
      "atom:feed",
      declareNamespaces("atom"),
      renderTextElements({ "atom:title": "Installed Components" }),
      entries,
    );
    return createXmlResponse(feed, negotiateMediaType(call, "application/atom+xml"));
  },
}];
