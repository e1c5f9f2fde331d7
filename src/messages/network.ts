import type { Messages } from "./localized-text.ts";

export const networkMessages = {
  checkAddress: {
    en:
      `Check SAP_URL, with its http:// or https://, and that this computer is on the company network or VPN. "abap-adt-mcp doctor" tests each step.`,
    zh:
      `请检查 SAP_URL（包括 http:// 或 https://），并确认本机已接入公司网络或 VPN。"abap-adt-mcp doctor" 可逐项检查。`,
    ko:
      `SAP_URL(http:// 또는 https:// 포함)과 이 컴퓨터의 사내망 또는 VPN 연결을 확인하세요. "abap-adt-mcp doctor"가 단계별로 점검합니다.`,
  },
  checkHostName: {
    en:
      "Check the host name in SAP_URL, and that this computer is on the company network or VPN. If SAP is behind a proxy, set HTTPS_PROXY.",
    zh: "请检查 SAP_URL 中的主机名，并确认本机已接入公司网络或 VPN。若须经代理访问 SAP，请设置 HTTPS_PROXY。",
    ko: "SAP_URL의 호스트 이름과 사내망 또는 VPN 연결을 확인하세요. 프록시를 거쳐야 한다면 HTTPS_PROXY를 설정하세요.",
  },
  checkPort: {
    en:
      "Check that SAP is running and that SAP_URL has its HTTP(S) port, often 44300 or 8000 (SMICM, Goto, Services). SAP GUI ports, SNC and SAProuter do not apply to HTTP.",
    zh:
      "请确认 SAP 正在运行，且 SAP_URL 使用其 HTTP(S) 端口，通常为 44300 或 8000（SMICM → 转到 → 服务）。SAP GUI 端口、SNC 和 SAProuter 不适用于 HTTP。",
    ko:
      "SAP가 실행 중인지, SAP_URL에 HTTP(S) 포트(보통 44300 또는 8000, SMICM → 이동 → 서비스)가 있는지 확인하세요. SAP GUI 포트, SNC, SAProuter는 HTTP에 적용되지 않습니다.",
  },
  checkFirewall: {
    en:
      "Check the VPN, and that a firewall allows this port. If SAP is behind a proxy, set HTTPS_PROXY. SNC and SAProuter do not apply to HTTP.",
    zh:
      "请检查 VPN，并确认防火墙已放行此端口。若须经代理访问 SAP，请设置 HTTPS_PROXY。SNC 和 SAProuter 不适用于 HTTP。",
    ko:
      "VPN과 방화벽의 포트 허용 여부를 확인하세요. 프록시를 거쳐야 한다면 HTTPS_PROXY를 설정하세요. SNC와 SAProuter는 HTTP에 적용되지 않습니다.",
  },
  correctProxyUrl: (key: string) => ({
    en: `Write ${key} as http://host:port or http://user:password@host:port. SOCKS and PAC scripts are not supported.`,
    zh: `请将 ${key} 写成 http://host:port 或 http://user:password@host:port。不支持 SOCKS 和 PAC 脚本。`,
    ko:
      `${key}는 http://host:port 또는 http://user:password@host:port 형식으로 쓰세요. SOCKS와 PAC 스크립트는 지원하지 않습니다.`,
  }),
  bypassProxy: (key: string, host: string) => ({
    en: `If ${host} is inside the company network, add it to NO_PROXY. Otherwise check ${key} and SAP_URL.`,
    zh: `若 ${host} 位于公司内网，请将其加入 NO_PROXY；否则请检查 ${key} 和 SAP_URL。`,
    ko: `${host}이(가) 사내망에 있다면 NO_PROXY에 추가하세요. 그렇지 않으면 ${key}와 SAP_URL을 확인하세요.`,
  }),
  logOnToProxy: (key: string, host: string) => ({
    en: `Set ${key}=http://user:password@host:port (Basic logon only), or add ${host} to NO_PROXY.`,
    zh: `请设置 ${key}=http://user:password@host:port（仅支持 Basic 认证），或将 ${host} 加入 NO_PROXY。`,
    ko: `${key}=http://user:password@host:port로 설정하거나(Basic 인증만 지원) ${host}을(를) NO_PROXY에 추가하세요.`,
  }),
  trustCertificate: {
    en:
      "Set SAP_CA_FILE to your company's CA certificate. Only as a last resort, set SAP_SSL_REJECT_UNAUTHORIZED=false.",
    zh: "请将 SAP_CA_FILE 设为公司的 CA 证书。万不得已时才设置 SAP_SSL_REJECT_UNAUTHORIZED=false。",
    ko: "SAP_CA_FILE에 회사 CA 인증서를 지정하세요. SAP_SSL_REJECT_UNAUTHORIZED=false는 최후의 수단으로만 사용하세요.",
  },
  useCertificateHostName: {
    en:
      "Put the host name that the certificate is for in SAP_URL; SAP_CA_FILE cannot fix this. Only as a last resort, set SAP_SSL_REJECT_UNAUTHORIZED=false.",
    zh:
      "请在 SAP_URL 中使用证书对应的主机名；SAP_CA_FILE 无法解决此问题。万不得已时才设置 SAP_SSL_REJECT_UNAUTHORIZED=false。",
    ko:
      "SAP_URL에 인증서에 기재된 호스트 이름을 사용하세요. SAP_CA_FILE로는 해결되지 않습니다. SAP_SSL_REJECT_UNAUTHORIZED=false는 최후의 수단으로만 사용하세요.",
  },
  renewCertificate: {
    en:
      "Check this computer's clock and that SAP_CA_FILE is current, then ask the SAP administrators to renew the certificate (STRUST). Only as a last resort, set SAP_SSL_REJECT_UNAUTHORIZED=false.",
    zh:
      "请检查本机时钟以及 SAP_CA_FILE 是否为最新，然后请 SAP 管理员更新证书（STRUST）。万不得已时才设置 SAP_SSL_REJECT_UNAUTHORIZED=false。",
    ko:
      "이 컴퓨터의 시계와 SAP_CA_FILE이 최신인지 확인한 뒤 SAP 관리자에게 인증서 갱신(STRUST)을 요청하세요. SAP_SSL_REJECT_UNAUTHORIZED=false는 최후의 수단으로만 사용하세요.",
  },
  tryHttp: {
    en:
      "Use the system's HTTPS port in SAP_URL, or http:// if this port has no TLS. If SAP requires a certificate, check SAP_CLIENT_CERT.",
    zh:
      "请在 SAP_URL 中使用系统的 HTTPS 端口；若此端口未启用 TLS，请改用 http://。若 SAP 要求客户端证书，请检查 SAP_CLIENT_CERT。",
    ko:
      "SAP_URL에 시스템의 HTTPS 포트를 쓰거나, 이 포트에 TLS가 없다면 http://를 쓰세요. SAP가 인증서를 요구한다면 SAP_CLIENT_CERT를 확인하세요.",
  },
  tryHttps: {
    en: "Start SAP_URL with https://, and use the system's HTTPS port, often 44300.",
    zh: "请让 SAP_URL 以 https:// 开头，并使用系统的 HTTPS 端口（通常为 44300）。",
    ko: "SAP_URL을 https://로 시작하고 시스템의 HTTPS 포트(보통 44300)를 사용하세요.",
  },
  exportCertificate: {
    en: "Check the path. Export the certificate as X.509, Base-64 or DER (.pem, .cer, .crt), not as .p7b or .pfx.",
    zh: "请检查路径。请将证书导出为 Base-64 或 DER 编码的 X.509（.pem、.cer、.crt），而非 .p7b 或 .pfx。",
    ko: "경로를 확인하세요. 인증서는 .p7b나 .pfx가 아닌 Base-64 또는 DER 형식의 X.509(.pem, .cer, .crt)로 내보내세요.",
  },
  fixPasswordCommand: {
    en: "Run the command in a terminal: it must print the password on its first line, without asking for input.",
    zh: "请在终端中运行该命令：它必须在第一行输出密码，且不能等待输入。",
    ko: "터미널에서 명령을 실행해 보세요. 입력을 요구하지 않고 첫 줄에 비밀번호를 출력해야 합니다.",
  },
  downloadServiceKey: {
    en: "Download the service key of the ABAP instance from the BTP cockpit, and point SAP_SERVICE_KEY at the file.",
    zh: "请从 BTP 主控室下载 ABAP 实例的服务密钥，并将 SAP_SERVICE_KEY 指向该文件。",
    ko: "BTP 콕핏에서 ABAP 인스턴스의 서비스 키를 내려받아 SAP_SERVICE_KEY에 그 파일을 지정하세요.",
  },
  runLogin: {
    en:
      `Run "abap-adt-mcp login" in a terminal, with the same --env-file if any. Then call again; no restart is needed.`,
    zh: `请在终端中运行 "abap-adt-mcp login"（如有 --env-file，请使用相同的值），然后重新调用，无需重启。`,
    ko:
      `터미널에서 "abap-adt-mcp login"을 실행하세요(--env-file을 쓴다면 같은 값으로). 재시작 없이 다시 호출하면 됩니다.`,
  },
  browserLogonRequired: {
    en:
      `This address requires a browser logon. If the system uses single sign-on, remove the password from the settings and run "abap-adt-mcp login". Otherwise check the password, and that SAP_URL is not a portal. SNC does not apply to HTTP.`,
    zh:
      `此地址要求通过浏览器登录。若系统使用单点登录，请从设置中删除密码并运行 "abap-adt-mcp login"；否则请检查密码，并确认 SAP_URL 不是门户地址。SNC 不适用于 HTTP。`,
    ko:
      `이 주소는 브라우저 로그온을 요구합니다. SSO 시스템이라면 설정에서 비밀번호를 지우고 "abap-adt-mcp login"을 실행하세요. 그렇지 않으면 비밀번호와, SAP_URL이 포털 주소가 아닌지 확인하세요. SNC는 HTTP에 적용되지 않습니다.`,
  },
  useApiHost: (url: string) => ({
    en: `SAP names ${url} as its API address. Set SAP_URL to it, and run "abap-adt-mcp login" again.`,
    zh: `SAP 指明供程序使用的地址为 ${url}。请将 SAP_URL 设为该地址，然后重新运行 "abap-adt-mcp login"。`,
    ko:
      `SAP가 프로그램용 주소로 ${url}을(를) 알려 왔습니다. SAP_URL을 이 주소로 설정하고 "abap-adt-mcp login"을 다시 실행하세요.`,
  }),
} satisfies Messages;
