import type { Messages } from "./localized-text.ts";

export const confirmationMessages = {
  consentLabel: { en: "I agree. Go ahead.", zh: "我同意，请继续。", ko: "동의합니다. 진행하세요." },
  respectDecision: {
    en:
      "Tell the user. Repeat the call only at their request; the host then asks them again. confirm: true has no effect.",
    zh: "请告知用户。仅在用户要求时才重复调用，届时主机会再次询问。confirm: true 无效。",
    ko:
      "사용자에게 알리세요. 사용자가 요청할 때만 호출을 반복하면 호스트가 다시 묻습니다. confirm: true는 효과가 없습니다.",
  },
  useHostWithElicitation: {
    en: "confirm: true has no effect. The user can take this step in SAP, or in an MCP host that supports elicitation.",
    zh: "confirm: true 无效。用户可以在 SAP 中，或在支持 elicitation 的 MCP 主机中执行此步骤。",
    ko:
      "confirm: true는 효과가 없습니다. 사용자가 SAP에서 직접 하거나 elicitation을 지원하는 MCP 호스트에서 진행할 수 있습니다.",
  },
} satisfies Messages;
