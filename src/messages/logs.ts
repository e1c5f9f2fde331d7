import type { Messages } from "./localized-text.ts";

export const logMessages = {
  useTransaction: (transaction: string) => ({
    en: `Ask the user to look in transaction ${transaction} or its Fiori app.`,
    zh: `请用户在事务 ${transaction} 或对应的 Fiori 应用中查看。`,
    ko: `사용자에게 트랜잭션 ${transaction} 또는 해당 Fiori 앱에서 확인하도록 요청하세요.`,
  }),
  omitExternalId: {
    en: "Omit externalId, or ask the user to set ABAP_MCP_ALLOW_DATA=true.",
    zh: "请省略 externalId，或请用户设置 ABAP_MCP_ALLOW_DATA=true。",
    ko: "externalId를 생략하거나 사용자에게 ABAP_MCP_ALLOW_DATA=true 설정을 요청하세요.",
  },
  listTraces: {
    en: "Call adt_profile without arguments to list the logon user's traces.",
    zh: "请不带参数调用 adt_profile，以列出登录用户的跟踪。",
    ko: "인수 없이 adt_profile을 호출하여 로그온 사용자의 추적 목록을 확인하세요.",
  },
  profileAgain: {
    en: "Call again only if the class may run a second time. Profiling needs the authorization for transaction SAT.",
    zh: "仅当该类可以再次运行时才重新调用。性能分析需要事务 SAT 的权限。",
    ko: "클래스를 다시 실행해도 되는 경우에만 다시 호출하세요. 프로파일링에는 트랜잭션 SAT 권한이 필요합니다.",
  },
} satisfies Messages;
