import type { Messages } from "./localized-text.ts";

export const debuggerMessages = {
  stopOtherDebugger: {
    en: "Ask the user to end the debugging for this SAP user in Eclipse or SAP GUI, then call again.",
    zh: "请用户在 Eclipse 或 SAP GUI 中结束该 SAP 用户的调试，然后重新调用。",
    ko: "사용자에게 Eclipse 또는 SAP GUI에서 이 SAP 사용자의 디버깅을 종료하도록 요청한 뒤 다시 호출하세요.",
  },
  awaitOtherRun: {
    en: "Call again when that debug session has ended. A held stop is released after two idle minutes.",
    zh: "请在该调试会话结束后重新调用。保持的暂停点会在空闲两分钟后释放。",
    ko: "해당 디버그 세션이 끝난 뒤 다시 호출하세요. 유지 중인 중단 지점은 2분 동안 사용하지 않으면 해제됩니다.",
  },
  holdStop: {
    en: "Call adt_debug with hold: true first.",
    zh: "请先以 hold: true 调用 adt_debug。",
    ko: "먼저 hold: true로 adt_debug를 호출하세요.",
  },
  chooseExecutableLine: {
    en: "Choose lines of the active version that have an executable statement, not a comment or a declaration.",
    zh: "请选择激活版本中包含可执行语句的行，而不是注释或声明。",
    ko: "활성 버전에서 주석이나 선언이 아닌 실행문이 있는 줄을 선택하세요.",
  },
  allowValues: {
    en: "Variable values are business data. Ask the user to set ABAP_MCP_ALLOW_DATA=true, or omit the condition.",
    zh: "变量值属于业务数据。请用户设置 ABAP_MCP_ALLOW_DATA=true，或省略 condition。",
    ko: "변수 값은 업무 데이터입니다. 사용자에게 ABAP_MCP_ALLOW_DATA=true 설정을 요청하거나 condition을 생략하세요.",
  },
} satisfies Messages;
