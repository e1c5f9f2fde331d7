import type { Messages } from "./localized-text.ts";

export const doctorMessages = {
  noCheckFailed: { en: "No check failed.", zh: "所有检查均已通过。", ko: "실패한 점검이 없습니다." },
  checkPassword: (source: string) => ({
    en:
      `Check SAP_USER and ${source} with a logon in SAP GUI, which also shows a locked account or an expired password. Each rejected attempt counts towards locking the user.`,
    zh: `请通过 SAP GUI 登录核对 SAP_USER 和 ${source}，这也能发现账户锁定或密码过期。每次登录被拒都会计入锁定次数。`,
    ko:
      `SAP GUI 로그온으로 SAP_USER와 ${source} 값을 확인하세요. 계정 잠금이나 비밀번호 만료도 알 수 있습니다. 거부된 시도는 모두 잠금 횟수에 포함됩니다.`,
  }),
  checkClient: (source: string) => ({
    en:
      `Set SAP_CLIENT to the client that you use in SAP GUI. If it is that already, check SAP_USER and ${source}, and that the account is not locked. Each rejected attempt counts towards locking the user.`,
    zh:
      `请将 SAP_CLIENT 设为您在 SAP GUI 中使用的集团。若已正确，请检查 SAP_USER 和 ${source}，并确认账户未被锁定。每次登录被拒都会计入锁定次数。`,
    ko:
      `SAP_CLIENT를 SAP GUI에서 쓰는 클라이언트로 설정하세요. 이미 맞다면 SAP_USER와 ${source} 값, 계정 잠금 여부를 확인하세요. 거부된 시도는 모두 잠금 횟수에 포함됩니다.`,
  }),
  checkClientOverride: {
    en:
      "Check SAP_CLIENT. If it is right, this address is tied to another client: ask the SAP administrators for the address of yours.",
    zh: "请检查 SAP_CLIENT。若无误，则此地址已绑定到其他集团：请向 SAP 管理员索取您所用集团的地址。",
    ko:
      "SAP_CLIENT를 확인하세요. 맞다면 이 주소는 다른 클라이언트에 고정되어 있으니 SAP 관리자에게 해당 클라이언트의 주소를 문의하세요.",
  },
  activateAdt: {
    en:
      "Ask the SAP administrators to activate /sap/bc/adt in SICF, and to let it through any Web Dispatcher. Check too that SAP_URL is the ABAP system itself.",
    zh:
      "请 SAP 管理员在 SICF 中激活 /sap/bc/adt，并在 Web Dispatcher 上放行。另请确认 SAP_URL 是 ABAP 系统本身的地址。",
    ko:
      "SAP 관리자에게 SICF에서 /sap/bc/adt를 활성화하고 Web Dispatcher에서 허용하도록 요청하세요. SAP_URL이 ABAP 시스템 자체의 주소인지도 확인하세요.",
  },
  requestSqlAuthorization: {
    en:
      "Source can be read without SQL, and written once ABAP_MCP_SYSTEM_ROLE is set. adt_query and the repository tools need it: ask for the ADT data preview and for table display rights (S_TABU_DIS or S_TABU_NAM). Release 7.40 and BTP do not offer it.",
    zh:
      "没有 SQL 也能读取源代码；设置 ABAP_MCP_SYSTEM_ROLE 后即可写入。adt_query 和 repository 工具需要 SQL：请申请 ADT 数据预览和表显示权限（S_TABU_DIS 或 S_TABU_NAM）。7.40 版本和 BTP 不提供此功能。",
    ko:
      "SQL 없이도 소스를 읽을 수 있고 ABAP_MCP_SYSTEM_ROLE을 설정하면 쓸 수도 있습니다. adt_query와 repository 도구에는 SQL이 필요하니 ADT 데이터 미리보기와 테이블 조회 권한(S_TABU_DIS 또는 S_TABU_NAM)을 요청하세요. 7.40 릴리스와 BTP에서는 제공되지 않습니다.",
  },
} satisfies Messages;
