// One MCP server for one client, independent of the transport.
// @ts-types="@modelcontextprotocol/sdk/server/index"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../deno.json" with { type: "json" };
import type { App } from "../app/app.ts";
import type { UserPrompt } from "../tools/tool.ts";
import { elicitConsent } from "./elicitation.ts";
import { createInstructions } from "./instructions.ts";
import { registerResources } from "./resources.ts";

export function createServer(app: App): Server {
  const server = new Server({ name: "abap-adt-mcp", version: manifest.version }, {
    capabilities: { tools: { listChanged: true }, resources: {} },
    instructions: createInstructions(app.lastSettings),
    // The default validator is slow to load. Only `elicitInput` needs one, which `elicitConsent` does not use.
    jsonSchemaValidator: {
      getValidator: () => () => ({ valid: false, data: undefined, errorMessage: "not supported" }),
    },
  });
  const clientId = crypto.randomUUID();

  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await app.listTools() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification, requestId }) => {
    const progressToken = params._meta?.progressToken;
    const onProgress = progressToken === undefined
      ? undefined
      : (progress: number, message: string) =>
        void sendNotification({ method: "notifications/progress", params: { progressToken, progress, message } }).catch(
          () => {},
        );
    const caller = { signal, onProgress };
    // A slow call outlives its request.
    let openRequestId: typeof requestId | undefined = requestId;
    const promptUser = (prompt: UserPrompt) => elicitConsent(server, prompt, openRequestId);
    const { text, isError } = await app.call({
      name: params.name,
      args: params.arguments,
      clientId,
      caller,
      promptUser,
    });
    openRequestId = undefined;
    return { content: [{ type: "text", text }], isError };
  });

  registerResources(server, app, clientId);

  const notifyToolListChanged = () => void server.sendToolListChanged().catch(() => {});
  app.listeners.add(notifyToolListChanged);
  server.onclose = () => {
    app.listeners.delete(notifyToolListChanged);
    app.removeClient(clientId);
  };
  return server;
}
