import type { Messages } from "./localized-text.ts";

export const systemMessages = {
  enableFeature: (key: string) => ({
    en: `Only the user can enable it, by setting ${key}. No restart is needed.`,
    zh: `只有用户可以通过设置 ${key} 来启用它，无需重启。`,
    ko: `사용자가 ${key} 값을 설정해야만 사용할 수 있습니다. 재시작할 필요는 없습니다.`,
  }),
  useWritableSystem: (file: string) => ({
    en:
      `Make the change in the development system and transport it. If this is a development system, the user can put ABAP_MCP_SYSTEM_ROLE=dev in ${file}.`,
    zh: `请在开发系统中修改，然后传输。如果这是开发系统，用户可以在 ${file} 中设置 ABAP_MCP_SYSTEM_ROLE=dev。`,
    ko:
      `개발 시스템에서 변경한 뒤 전송하세요. 이 시스템이 개발 시스템이라면 사용자가 ${file} 파일에 ABAP_MCP_SYSTEM_ROLE=dev를 넣을 수 있습니다.`,
  }),
  selectSystem: {
    en:
      "Pass one of the listed systems as system. The user adds a system with ABAP_MCP_SYSTEMS and a file MCP.NAME.env.",
    zh: "请将所列系统之一作为 system 传入。用户可通过 ABAP_MCP_SYSTEMS 和 MCP.NAME.env 文件添加系统。",
    ko:
      "나열된 시스템 중 하나를 system으로 전달하세요. 시스템은 사용자가 ABAP_MCP_SYSTEMS와 MCP.NAME.env 파일로 추가합니다.",
  },
  correctSystemAddress: {
    en: "The user must correct SAP_URL in the file of one of them. All clients of a system have the same code.",
    zh: "用户需要更正其中一个系统的文件中的 SAP_URL。同一系统的所有客户端共用相同的代码。",
    ko:
      "사용자가 둘 중 한 시스템의 파일에서 SAP_URL을 수정해야 합니다. 한 시스템의 모든 클라이언트는 같은 코드를 사용합니다.",
  },
  enableSql: {
    en: "Use the other tools, which work without SQL. Only the user can change ABAP_MCP_SQL.",
    zh: "请使用无需 SQL 的其他工具。只有用户可以更改 ABAP_MCP_SQL。",
    ko: "SQL 없이 동작하는 다른 도구를 사용하세요. ABAP_MCP_SQL은 사용자만 바꿀 수 있습니다.",
  },
  askToAddSystem: {
    en: "Add another system, such as QA or production?",
    zh: "是否添加其他系统（如 QA 或生产系统）？",
    ko: "QA나 운영 등 다른 시스템을 추가할까요?",
  },
  askSystemName: {
    en: "A short name for it, such as qa or prd",
    zh: "该系统的简称，如 qa 或 prd",
    ko: "시스템의 짧은 이름(예: qa, prd)",
  },
  useValidSystemName: {
    en: 'Use up to 30 letters, digits, _ and -. "main" is the first system.',
    zh: '请使用最多 30 个字母、数字、_ 和 -。"main" 是第一个系统的名称。',
    ko: '영문자, 숫자, _, -를 30자까지 사용하세요. "main"은 첫 번째 시스템의 이름입니다.',
  },
  roleUnknown: { en: "Not sure: read-only", zh: "不确定：只读", ko: "잘 모름: 읽기 전용" },
  reportFailedSystems: (names: string) => ({
    en: `A check failed for: ${names}.`,
    zh: `以下系统的检查失败：${names}。`,
    ko: `검사에 실패한 시스템: ${names}.`,
  }),
} satisfies Messages;
