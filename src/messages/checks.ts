import type { Messages } from "./localized-text.ts";

export const checkMessages = {
  selectTest: {
    en: "Call again with one of the candidates, or without test.",
    zh: "请使用某个候选项重新调用，或省略 test。",
    ko: "후보 중 하나로 다시 호출하거나 test를 생략하세요.",
  },
  selectVariant: {
    en: "Call adt_run_atc with one of the variants. A variant with * lists those that match, as does transaction SCI.",
    zh: "请使用其中一个 variant 调用 adt_run_atc。带 * 的 variant 会列出匹配项，也可在事务 SCI 中查看。",
    ko: "variant 중 하나로 adt_run_atc를 호출하세요. *가 있는 variant나 트랜잭션 SCI로 목록을 볼 수 있습니다.",
  },
  appendToolset: (enabledToolsets: string) => ({
    en: `The user can append them to ABAP_MCP_TOOLSETS=${enabledToolsets}`,
    zh: `用户可将其追加到 ABAP_MCP_TOOLSETS=${enabledToolsets}`,
    ko: `사용자가 ABAP_MCP_TOOLSETS=${enabledToolsets} 뒤에 추가할 수 있습니다`,
  }),
} satisfies Messages;
