// Each MCP resource maps a URI to a tool call.
// @ts-types="@modelcontextprotocol/sdk/server/index"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { App } from "../app/app.ts";

const mimeType = "application/json";
const SYSTEM_URI = "adt://system/info";
const PACKAGES_URI_PREFIX = "adt://packages/";
const RESOURCE_NOT_FOUND = -32002;

async function toToolCall(uri: string): Promise<[tool: string, args: object]> {
  if (uri === SYSTEM_URI) return ["adt_ping", {}];
  if (!uri.startsWith(PACKAGES_URI_PREFIX)) {
    throw new McpError(RESOURCE_NOT_FOUND, `There is no resource ${uri.slice(0, 200)}`);
  }
  // Loading this module at start-up costs about 1 MiB.
  const { unescape } = await import("node:querystring");
  return ["adt_list_package", { package: unescape(uri.slice(PACKAGES_URI_PREFIX.length)) }];
}

export function registerResources(server: Server, app: App, clientId: string): void {
  const listIfCoreEnabled = <T>(item: T) => app.settings.toolsets.includes("core") ? [item] : [];
  server.setRequestHandler(ListResourcesRequestSchema, () => ({
    resources: listIfCoreEnabled({
      uri: SYSTEM_URI,
      name: "system",
      description: "The SAP system, the user, and whether writing is allowed",
      mimeType,
    }),
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({
    resourceTemplates: listIfCoreEnabled({
      uriTemplate: `${PACKAGES_URI_PREFIX}{pkg}`,
      name: "package",
      description: "The objects in a package",
      mimeType,
    }),
  }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }, { signal }) => {
    const [name, args] = await toToolCall(uri);
    const { text, isError } = await app.call({ name, args, clientId, signal });
    if (isError) {
      throw new McpError(JSON.parse(text).error === "notFound" ? RESOURCE_NOT_FOUND : ErrorCode.InternalError, text);
    }
    return { contents: [{ uri, mimeType, text }] };
  });
}
