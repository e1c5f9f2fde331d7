import type { Messages } from "./localized-text.ts";

export const setupMessages = {
  returnToTerminal: {
    en: "You can close this page and go back to the terminal.",
    zh: "您可以关闭此页面并返回终端。",
    ko: "이 페이지를 닫고 터미널로 돌아가세요.",
  },
  openLogonUrl: {
    en: "Log on in your browser. If none opens, use this address on this computer:",
    zh: "请在浏览器中登录。若浏览器未打开，请在本机访问此地址：",
    ko: "브라우저에서 로그온하세요. 브라우저가 열리지 않으면 이 컴퓨터에서 다음 주소를 여세요:",
  },
  reportLogon: (url: string, user: string, client: string) => ({
    en: `Logged on to ${url} as ${user}, client ${client}. A running server needs no restart.`,
    zh: `已以用户 ${user} 登录 ${url}，集团 ${client}。正在运行的服务器无需重启。`,
    ko:
      `${url}에 ${user} 사용자, 클라이언트 ${client}(으)로 로그온했습니다. 실행 중인 서버는 재시작할 필요가 없습니다.`,
  }),
  removePassword: {
    en:
      "Remove that setting to use single sign-on, or set SAP_SERVICE_KEY for a BTP system. With a password, no login is needed.",
    zh: "如需单点登录，请删除该设置；BTP 系统请设置 SAP_SERVICE_KEY。使用密码时无需 login。",
    ko:
      "SSO를 쓰려면 그 설정을 지우고, BTP 시스템이라면 SAP_SERVICE_KEY를 설정하세요. 비밀번호를 쓸 때는 login이 필요 없습니다.",
  },
  demoNeedsNoSettings: {
    en: "The demo needs no settings and no logon.",
    zh: "演示模式无需任何设置或登录。",
    ko: "데모에는 설정이나 로그온이 필요 없습니다.",
  },
  introduction: {
    en:
      "This program lets an AI agent read, check, write and activate ABAP in your SAP system.\nAn MCP host, such as WorkBuddy or Claude Desktop, starts it by itself once it is set up.",
    zh:
      "本程序让 AI 智能体读取、检查、编写并激活 SAP 系统中的 ABAP。\n完成设置后，WorkBuddy、Claude Desktop 等 MCP 主机会自行启动它。",
    ko:
      "이 프로그램은 AI 에이전트가 SAP 시스템의 ABAP을 읽고, 점검하고, 작성하고, 활성화할 수 있게 합니다.\n설정을 마치면 WorkBuddy나 Claude Desktop 같은 MCP 호스트가 알아서 실행합니다.",
  },
  askNextAction: { en: "What now?", zh: "接下来做什么？", ko: "어떻게 할까요?" },
  initLabel: {
    en: "Set up the connection to SAP (init)",
    zh: "设置 SAP 连接 (init)",
    ko: "SAP 연결 설정 (init)",
  },
  installLabel: {
    en: "Add it to an MCP host (install)",
    zh: "添加到 MCP 主机 (install)",
    ko: "MCP 호스트에 추가 (install)",
  },
  doctorLabel: {
    en: "Check the connection (doctor)",
    zh: "检查连接 (doctor)",
    ko: "연결 점검 (doctor)",
  },
  quitLabel: { en: "Quit", zh: "退出", ko: "종료" },
  yes: { en: "Yes", zh: "是", ko: "예" },
  no: { en: "No", zh: "否", ko: "아니요" },
  pressEnter: {
    en: "Press Enter to close.",
    zh: "按回车键关闭。",
    ko: "Enter 키를 누르면 닫힙니다.",
  },
  helpHint: {
    en: `"abap-adt-mcp --help" lists every command.`,
    zh: `"abap-adt-mcp --help" 可列出所有命令。`,
    ko: `"abap-adt-mcp --help"로 모든 명령을 볼 수 있습니다.`,
  },
  stopped: { en: "Stopped.", zh: "已停止。", ko: "중단했습니다." },
  requireTerminal: (file: string) => ({
    en: `init asks questions, so it needs a terminal. Without one, save MCP.env.example as ${file} and fill it in.`,
    zh: `init 需要在终端中提问。若没有终端，请将 MCP.env.example 另存为 ${file} 并填写。`,
    ko: `init은 질문을 하므로 터미널이 필요합니다. 터미널이 없다면 MCP.env.example을 ${file}(으)로 저장해 작성하세요.`,
  }),
  reportReadOnlyDirectory: (file: string) => ({
    en:
      `Cannot write ${file}: the directory is read-only. Move the program, or set another file with "init --env-file PATH".`,
    zh: `无法写入 ${file}：该文件夹为只读。请移动程序，或用 "init --env-file PATH" 指定其他文件。`,
    ko:
      `${file}에 쓸 수 없습니다. 폴더가 읽기 전용입니다. 프로그램을 옮기거나 "init --env-file PATH"로 다른 파일을 지정하세요.`,
  }),
  askToUseOtherFile: (file: string) => ({
    en: `Use ${file} instead? Commands then need --env-file with that path.`,
    zh: `改用 ${file} 吗？之后的命令需要用 --env-file 指定该路径。`,
    ko: `대신 ${file}을(를) 사용할까요? 이후 명령에는 --env-file로 이 경로를 지정해야 합니다.`,
  }),
  askToReplaceConnection: (file: string) => ({
    en: `${file} exists. Replace its connection and role? Its other lines stay.`,
    zh: `${file} 已存在。是否替换其中的连接和角色？其他行将保留。`,
    ko: `${file} 파일이 이미 있습니다. 연결과 역할을 바꿀까요? 다른 줄은 유지됩니다.`,
  }),
  askLogonMethod: {
    en: "How do you log on to SAP?",
    zh: "您如何登录 SAP？",
    ko: "SAP에 어떻게 로그온하나요?",
  },
  passwordLogonLabel: { en: "With a user and a password", zh: "用户名和密码", ko: "사용자와 비밀번호" },
  browserLogonLabel: { en: "Single sign-on in the browser", zh: "浏览器单点登录", ko: "브라우저 SSO" },
  serviceKeyLogonLabel: {
    en: "SAP BTP, with a service key file",
    zh: "SAP BTP 服务密钥文件",
    ko: "SAP BTP 서비스 키 파일",
  },
  certificateLogonLabel: { en: "With a client certificate", zh: "客户端证书", ko: "클라이언트 인증서" },
  askUrl: {
    en: "The system's web address, such as https://sap.example.com:44300 (any Fiori or Web GUI link will do)",
    zh: "系统的 Web 地址，例如 https://sap.example.com:44300（任意 Fiori 或 Web GUI 链接均可）",
    ko: "시스템의 웹 주소. 예: https://sap.example.com:44300 (Fiori나 Web GUI 링크도 가능)",
  },
  askClient: {
    en: "Client, such as 100 (empty for the system's default)",
    zh: "集团，例如 100（留空则使用系统默认值）",
    ko: "클라이언트. 예: 100 (비워 두면 시스템 기본값)",
  },
  askUser: { en: "User", zh: "用户", ko: "사용자" },
  askPassword: { en: "Password", zh: "密码", ko: "비밀번호" },
  askLanguage: { en: "Logon language", zh: "登录语言", ko: "로그온 언어" },
  askServiceKey: {
    en: "Path of the service key (JSON)",
    zh: "服务密钥（JSON）的路径",
    ko: "서비스 키(JSON) 경로",
  },
  askCertificate: {
    en: "Path of your certificate (PFX or PEM)",
    zh: "您的证书的路径（PFX 或 PEM）",
    ko: "인증서 경로 (PFX 또는 PEM)",
  },
  askPrivateKey: {
    en: "Path of its private key (empty if it is in the same file)",
    zh: "其私钥的路径（若在同一文件中则留空）",
    ko: "개인 키 경로 (같은 파일에 있으면 비워 두세요)",
  },
  askCaFile: {
    en: "Path of your company's CA certificate (.pem, .cer or .crt)",
    zh: "公司 CA 证书的路径（.pem、.cer 或 .crt）",
    ko: "회사 CA 인증서 경로 (.pem, .cer, .crt)",
  },
  askProxy: {
    en: "Proxy, such as http://proxy.example.com:8080 (empty for none)",
    zh: "代理，例如 http://proxy.example.com:8080（留空表示不使用）",
    ko: "프록시. 예: http://proxy.example.com:8080 (없으면 비워 두세요)",
  },
  askNoProxy: {
    en: "Hosts that need no proxy, such as *.corp.example (empty for none)",
    zh: "无需代理的主机，例如 *.corp.example（可留空）",
    ko: "프록시가 필요 없는 호스트. 예: *.corp.example (없으면 비워 두세요)",
  },
  valueRequired: { en: "A value is required.", zh: "此项必填。", ko: "값을 입력하세요." },
  describeExpectedValue: (expected: string) => ({
    en: `It must be ${expected}.`,
    zh: `输入无效，应为：${expected}。`,
    ko: `올바르지 않은 값입니다. 필요한 값: ${expected}.`,
  }),
  fileNotFound: { en: "There is no such file.", zh: "该文件不存在。", ko: "해당 파일이 없습니다." },
  testingConnection: { en: "Testing the connection…", zh: "正在测试连接…", ko: "연결을 테스트하는 중…" },
  setCaFileLabel: { en: "Name the CA certificate", zh: "指定 CA 证书", ko: "CA 인증서 지정" },
  setProxyLabel: { en: "Set a proxy, or bypass one", zh: "设置或绕过代理", ko: "프록시 설정 또는 우회" },
  correctAnswersLabel: { en: "Correct the answers", zh: "更正所填内容", ko: "입력 내용 수정" },
  saveAnywayLabel: { en: "Save them anyway", zh: "仍然保存", ko: "그래도 저장" },
  askRole: {
    en: "What is this system for?",
    zh: "此系统的用途是什么？",
    ko: "이 시스템의 용도는 무엇인가요?",
  },
  roleUnknown: {
    en: "Not sure: write only if SAP says that it has no production client",
    zh: "不确定：仅当 SAP 表明没有生产集团时才写入",
    ko: "잘 모름: SAP에 운영 클라이언트가 없다고 확인될 때만 쓰기",
  },
  roleDev: {
    en: "Development: the agent may change Z and Y objects",
    zh: "开发：智能体可修改 Z 和 Y 对象",
    ko: "개발: 에이전트가 Z, Y 오브젝트를 변경할 수 있음",
  },
  roleQa: { en: "Quality assurance: read-only", zh: "质量保证：只读", ko: "품질: 읽기 전용" },
  roleProd: { en: "Production: always read-only", zh: "生产：始终只读", ko: "운영: 항상 읽기 전용" },
  reportSavedFile: (file: string) => ({ en: `Saved ${file}`, zh: `已保存 ${file}`, ko: `${file} 파일을 저장했습니다` }),
  restrictFileAccess: {
    en: "Could not restrict read access to you. Do so in the file's properties, under Security.",
    zh: "未能将该文件限制为仅您可读。请在文件属性的“安全”选项卡中设置。",
    ko: "파일을 본인만 읽도록 제한하지 못했습니다. 파일 속성의 보안 탭에서 설정하세요.",
  },
  warnOverriddenSetting: (key: string, location: string) => ({
    en: `${key} is also set in ${location}, which overrides this file. Remove it there.`,
    zh: `${key} 也在 ${location} 中设置，且优先于此文件。请在该处将其删除。`,
    ko: `${key} 값이 ${location}에도 설정되어 있어 이 파일보다 우선합니다. 그쪽 설정을 지우세요.`,
  }),
  askHost: {
    en: "Which MCP host shall use it?",
    zh: "要添加到哪个 MCP 主机？",
    ko: "어느 MCP 호스트에 추가할까요?",
  },
  noHostLabel: { en: "None for now", zh: "暂不添加", ko: "지금은 추가하지 않음" },
} satisfies Messages;
