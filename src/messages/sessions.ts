import type { Messages } from "./localized-text.ts";

export const sessionMessages = {
  singleSignOnRequired: {
    en:
      `This address uses single sign-on. To log on to an on-premise system with the password, set SAP_DISABLE_SAML=true. Otherwise remove the password from the settings and run "abap-adt-mcp login".`,
    zh:
      `此地址使用单点登录。若要用密码登录本地部署的系统，请设置 SAP_DISABLE_SAML=true；否则请从设置中删除密码并运行 "abap-adt-mcp login"。`,
    ko:
      `이 주소는 SSO를 사용합니다. 온프레미스 시스템에 비밀번호로 로그온하려면 SAP_DISABLE_SAML=true를 설정하세요. 그렇지 않으면 설정에서 비밀번호를 지우고 "abap-adt-mcp login"을 실행하세요.`,
  },
  checkSessionAffinity: {
    en:
      `New sessions were lost too. Check that a load balancer keeps a session on one application server, and that proxies forward cookies. After a browser logon, run "abap-adt-mcp login" again.`,
    zh:
      `新建的会话同样失效。请检查负载均衡器是否将会话保持在同一应用服务器上，以及代理是否转发 Cookie。若使用浏览器登录，请重新运行 "abap-adt-mcp login"。`,
    ko:
      `새 세션도 끊어졌습니다. 로드 밸런서가 세션을 한 애플리케이션 서버에 유지하는지, 프록시가 쿠키를 전달하는지 확인하세요. 브라우저 로그온을 사용한다면 "abap-adt-mcp login"을 다시 실행하세요.`,
  },
  findLockOwner: {
    en: "Look up the lock's owner in SM12, have the editor closed, then call again.",
    zh: "请在 SM12 中查找锁的持有者，让其关闭编辑器后重新调用。",
    ko: "SM12에서 잠금 소유자를 확인하고 편집기를 닫게 한 뒤 다시 호출하세요.",
  },
} satisfies Messages;
