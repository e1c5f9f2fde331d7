import { MAX_ROWS } from "../../adt/sql/query.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { inferNodeDialect } from "../../icf/client.ts";
import { type Method } from "../../icf/methods.ts";
import { defineTool } from "../tool.ts";
import { getRoute } from "./routing.ts";

const CONVENTIONS = {
  json: 'POST {url}/{METHOD} with {"IV_…":…}; the reply is JSON',
  asxml: 'POST {url}/{METHOD} with {"INPUT":{"IV_…":…}}; the reply is asXML',
  unknown: "POST {url}/{METHOD}; the first reply tells JSON from asXML",
};

export const createConnectionInfoTool = (methods: readonly Method[]) =>
  defineTool({
    name: "sap_connection_info",
    toolset: "repository",
    effect: "read",
    description: "The configured system, user, limits, and which back end answers each tool. Does not call SAP.",
    input: {},
    run(_, { settings }) {
      const { connection, icfCatalogFile, defaultMaxRows, maxOutputChars } = settings;
      if (isFailure(connection)) throw connection;
      const { origin, pathPrefix, icfUrl, user, client, language, timeoutMs, hints } = connection;
      const routes = Map.groupBy(methods, (method) => getRoute(method, connection));
      return Promise.resolve({
        url: origin + pathPrefix,
        user,
        client,
        language,
        service: icfUrl && { url: icfUrl, convention: CONVENTIONS[inferNodeDialect(icfUrl) ?? "unknown"] },
        catalog: icfCatalogFile,
        routes: Object.fromEntries(
          [...routes].map(([route, routedMethods]) => [route, routedMethods.map(({ tool }) => tool)]),
        ),
        limits: { defaultMaxRows, mostRows: MAX_ROWS, maxOutputChars, timeoutSeconds: timeoutMs / 1000 },
        hints: omitIfEmpty(hints),
      });
    },
  });
