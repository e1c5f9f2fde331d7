// Asks the user a yes-or-no question through the MCP host.
// @ts-types="@modelcontextprotocol/sdk/server/index"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ElicitResultSchema, ErrorCode, McpError, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import type { UserPrompt, UserResponse } from "../tools/tool.ts";

/** Never throws. Over HTTP, `relatedRequestId` selects the stream of an open request instead of the session's. */
export async function elicitConsent(
  server: Server,
  { message, label, timeoutMs, signal }: UserPrompt,
  relatedRequestId?: RequestId,
): Promise<UserResponse> {
  if (!server.getClientCapabilities()?.elicitation?.form) return "unavailable";
  // A host that accepts forms without showing them sends the default, or no content.
  const requestedSchema = {
    type: "object",
    properties: { confirm: { type: "boolean", title: label, default: false } },
    required: ["confirm"],
  };
  try {
    // `Server.elicitInput` would need a JSON Schema validator.
    const { action, content } = await server.request(
      { method: "elicitation/create", params: { message, requestedSchema } },
      ElicitResultSchema,
      { timeout: timeoutMs, signal, relatedRequestId },
    );
    return action === "accept" && content?.confirm === true ? "accepted" : "declined";
  } catch (error) {
    return error instanceof McpError && error.code === ErrorCode.RequestTimeout ? "timedOut" : "unavailable";
  }
}
