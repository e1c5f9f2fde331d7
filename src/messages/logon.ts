import type { Messages } from "./localized-text.ts";

export const logonMessages = {
  obtainTicket: {
    en:
      `Sign in to the company domain on the company network or VPN (on Linux and macOS, run "kinit"). "klist" shows the tickets.`,
    zh: `请在公司网络或 VPN 中登录公司域（Linux 和 macOS 上运行 "kinit"）。"klist" 可显示票据。`,
    ko:
      `사내망 또는 VPN에서 회사 도메인에 로그인하세요(Linux와 macOS에서는 "kinit" 실행). "klist"로 티켓을 확인할 수 있습니다.`,
  },
  registerServiceName: (service: string) => ({
    en:
      `In SAP_URL, use the full host name with which the browser logs on without a password, not an alias or an IP address. Otherwise ask an administrator to register ${service}.`,
    zh: `请在 SAP_URL 中使用浏览器可免密码登录的完整主机名，而非别名或 IP 地址。否则请管理员注册 ${service}。`,
    ko:
      `SAP_URL에는 별칭이나 IP 주소가 아니라 브라우저가 비밀번호 없이 로그온하는 전체 호스트 이름을 쓰세요. 아니면 관리자에게 ${service} 등록을 요청하세요.`,
  }),
  avoidNtlm: (service: string) => ({
    en:
      `SAP accepts Kerberos only. Check that this is a domain account, that the VPN is connected, and that SAP_URL has the full host name. "klist get ${service}" shows the cause.`,
    zh:
      `SAP 只接受 Kerberos。请确认当前为域账户、VPN 已连接，且 SAP_URL 使用完整主机名。"klist get ${service}" 可显示原因。`,
    ko:
      `SAP는 Kerberos만 허용합니다. 도메인 계정인지, VPN이 연결되었는지, SAP_URL에 전체 호스트 이름이 있는지 확인하세요. "klist get ${service}"로 원인을 볼 수 있습니다.`,
  }),
  checkKdc: {
    en: "Connect to the company network or VPN, so that this computer reaches a domain controller.",
    zh: "请接入公司网络或 VPN，使本机能够访问域控制器。",
    ko: "이 컴퓨터가 도메인 컨트롤러에 접근할 수 있도록 사내망 또는 VPN에 연결하세요.",
  },
  installGssapi: {
    en: "Install MIT Kerberos: the package libgssapi-krb5-2 or krb5-libs.",
    zh: "请安装 MIT Kerberos：软件包 libgssapi-krb5-2 或 krb5-libs。",
    ko: "MIT Kerberos를 설치하세요: libgssapi-krb5-2 또는 krb5-libs 패키지.",
  },
  checkSpnegoSetup: {
    en:
      "Ask the SAP administrator whether SPNEGO is enabled (transaction SPNEGO) and your Kerberos name is assigned to your user in this client (SU01, SNC). Check SAP_CLIENT and this computer's clock.",
    zh:
      "请向 SAP 管理员确认已启用 SPNEGO（事务 SPNEGO），且您的 Kerberos 名称已分配给此客户端中的用户（SU01 → SNC）。请检查 SAP_CLIENT 和本机时钟。",
    ko:
      "SPNEGO가 활성화되어 있는지(트랜잭션 SPNEGO), Kerberos 이름이 이 클라이언트의 사용자에 지정되어 있는지(SU01 → SNC) SAP 관리자에게 문의하세요. SAP_CLIENT와 이 컴퓨터의 시계도 확인하세요.",
  },
  enterSecretAgain: {
    en:
      `Stored secrets stay with one user on one computer. Run "abap-adt-mcp init" here to enter the password or passphrase again.`,
    zh: `已保存的机密仅属于一台计算机上的一个用户。请在本机运行 "abap-adt-mcp init" 重新输入密码或口令。`,
    ko:
      `저장된 비밀 정보는 한 컴퓨터의 한 사용자에게만 유효합니다. 이 컴퓨터에서 "abap-adt-mcp init"을 실행해 비밀번호나 암호를 다시 입력하세요.`,
  },
  setKeyPassphrase: {
    en: `Set SAP_CLIENT_KEY_PASSWORD to the passphrase of this file, or run "abap-adt-mcp init" to enter it.`,
    zh: `请将 SAP_CLIENT_KEY_PASSWORD 设为此文件的口令，或运行 "abap-adt-mcp init" 输入口令。`,
    ko: `SAP_CLIENT_KEY_PASSWORD에 이 파일의 암호를 설정하거나 "abap-adt-mcp init"을 실행해 입력하세요.`,
  },
  exportClientCertificate: {
    en:
      "SAP_CLIENT_CERT needs a valid certificate with its private key: a PFX file, or PEM, with the key in the same file or in SAP_CLIENT_KEY.",
    zh: "SAP_CLIENT_CERT 需要有效的证书及其私钥：PFX 文件，或 PEM 文件（私钥在同一文件中或在 SAP_CLIENT_KEY 中）。",
    ko:
      "SAP_CLIENT_CERT에는 유효한 인증서와 개인 키가 필요합니다: PFX 파일, 또는 키가 같은 파일이나 SAP_CLIENT_KEY에 있는 PEM 파일.",
  },
  kerberosLogonLabel: {
    en: "With this computer's domain logon (Kerberos)",
    zh: "使用本机的域登录（Kerberos）",
    ko: "이 컴퓨터의 도메인 로그온 사용(Kerberos)",
  },
  askPassphrase: { en: "Passphrase of the private key", zh: "私钥的口令", ko: "개인 키의 암호" },
  reportStoredSecret: {
    en: "The password is in this computer's credential store, not in the settings file.",
    zh: "密码已存入本机的凭据存储，不在设置文件中。",
    ko: "비밀번호는 설정 파일이 아니라 이 컴퓨터의 자격 증명 저장소에 있습니다.",
  },
  reportMissingSecret: (name: string) => ({
    en: `This computer's credential store has no entry for ${name}.`,
    zh: `本机的凭据存储中没有 ${name} 的条目。`,
    ko: `이 컴퓨터의 자격 증명 저장소에 ${name} 항목이 없습니다.`,
  }),
  askToReplaceSecret: (name: string) => ({
    en: `Change the stored password for ${name}?`,
    zh: `是否更改为 ${name} 保存的密码？`,
    ko: `${name}에 저장된 비밀번호를 변경할까요?`,
  }),
  warnNoCredentialStore: {
    en: "This computer has no usable credential store, so the password is saved in the settings file.",
    zh: "本机没有可用的凭据存储，因此密码保存在设置文件中。",
    ko: "이 컴퓨터에는 사용할 수 있는 자격 증명 저장소가 없어 비밀번호를 설정 파일에 저장합니다.",
  },
} satisfies Messages;
