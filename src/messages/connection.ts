import type { Messages } from "./localized-text.ts";

export const connectionMessages = {
  retryCall: { en: "Call again.", zh: "请重新调用。", ko: "다시 호출하세요." },
  correctArguments: {
    en: "Correct the arguments and call again.",
    zh: "请更正参数后重新调用。",
    ko: "인수를 수정한 뒤 다시 호출하세요.",
  },
  reduceRequestSize: {
    en: "Request less per call.",
    zh: "请缩小每次请求的范围。",
    ko: "한 번에 요청하는 범위를 줄이세요.",
  },
  fixStateDirectory: {
    en: "Free some disk space, or point ABAP_MCP_STATE_DIR and ABAP_MCP_AUDIT_LOG at a writable location.",
    zh: "请释放磁盘空间，或将 ABAP_MCP_STATE_DIR 和 ABAP_MCP_AUDIT_LOG 指向可写的位置。",
    ko: "디스크 공간을 확보하거나 ABAP_MCP_STATE_DIR 및 ABAP_MCP_AUDIT_LOG를 쓰기 가능한 위치로 지정하세요.",
  },
  increaseTimeout: {
    en: "Call again when SAP is less busy, or raise ABAP_MCP_TIMEOUT.",
    zh: "请在 SAP 空闲时重试，或调大 ABAP_MCP_TIMEOUT。",
    ko: "SAP가 덜 바쁠 때 다시 호출하거나 ABAP_MCP_TIMEOUT 값을 늘리세요.",
  },
  waitForSap: {
    en: "SAP is busy or down. Wait a moment, then call again.",
    zh: "SAP 繁忙或已停机。请稍候再调用。",
    ko: "SAP가 바쁘거나 중지되었습니다. 잠시 후 다시 호출하세요.",
  },
  setCredentials: (location: string) => ({
    en: `Set SAP_USER and SAP_PASSWORD in ${location}, or run "abap-adt-mcp login" for a browser logon.`,
    zh: `请在 ${location} 中设置 SAP_USER 和 SAP_PASSWORD，或运行 "abap-adt-mcp login" 通过浏览器登录。`,
    ko: `${location}에 SAP_USER와 SAP_PASSWORD를 설정하거나 "abap-adt-mcp login"으로 브라우저 로그온을 하세요.`,
  }),
  correctCredentials: (location: string) => ({
    en: `Check the user, the password and the client in ${location}, and that the account is not locked. ` +
      `This password is not sent again, so that SAP does not lock the user; "abap-adt-mcp doctor" tries it once more.`,
    zh: `请检查 ${location} 中的用户、密码和集团，并确认账户未被锁定。为避免 SAP 锁定用户，此密码不会再次发送；` +
      `"abap-adt-mcp doctor" 会再尝试一次。`,
    ko:
      `${location}의 사용자, 비밀번호, 클라이언트와 계정 잠금 여부를 확인하세요. 사용자가 잠기지 않도록 이 비밀번호는 ` +
      `다시 전송되지 않으며, "abap-adt-mcp doctor"가 한 번 더 시도합니다.`,
  }),
  logOnInBrowser: {
    en: `SAP needs another logon method. Run "abap-adt-mcp login", or check the client certificate.`,
    zh: `SAP 需要其他登录方式。请运行 "abap-adt-mcp login"，或检查客户端证书。`,
    ko: `SAP가 다른 방식의 로그온을 요구합니다. "abap-adt-mcp login"을 실행하거나 클라이언트 인증서를 확인하세요.`,
  },
  checkUrl: {
    en: `Check that SAP_URL is the system's own HTTP(S) address and that /sap/bc/adt is active in SICF. ` +
      `"abap-adt-mcp doctor" tests each step.`,
    zh:
      `请确认 SAP_URL 是该系统自身的 HTTP(S) 地址，且 /sap/bc/adt 已在 SICF 中激活。"abap-adt-mcp doctor" 可逐项检查。`,
    ko: `SAP_URL이 해당 시스템의 HTTP(S) 주소인지, SICF에서 /sap/bc/adt가 활성화되어 있는지 확인하세요. ` +
      `"abap-adt-mcp doctor"가 단계별로 점검합니다.`,
  },
  checkAuthorization: {
    en:
      "Check the user and the client, that the account is not locked, and its authorizations (SU53, S_ADT_RES, S_DEVELOP).",
    zh: "请检查用户和集团、账户是否被锁定，以及其权限（SU53、S_ADT_RES、S_DEVELOP）。",
    ko: "사용자와 클라이언트, 계정 잠금 여부, 권한(SU53, S_ADT_RES, S_DEVELOP)을 확인하세요.",
  },
  checkShortDump: {
    en: "Call again. If it fails the same way, look for a short dump in ST22.",
    zh: "请重新调用。若仍以同样方式失败，请在 ST22 中查看短转储。",
    ko: "다시 호출하세요. 같은 방식으로 실패하면 ST22에서 숏덤프를 확인하세요.",
  },
  fixSapError: {
    en: "Fix the error that SAP reports, then call again.",
    zh: "请按 SAP 消息所述进行修正，然后重新调用。",
    ko: "SAP 메시지에 나온 문제를 해결한 뒤 다시 호출하세요.",
  },
  reportUnexpectedResponse: {
    en: "Call again. If the response is the same, check the result in SAP GUI or Eclipse, and report this message.",
    zh: "请重新调用。若结果不变，请在 SAP GUI 或 Eclipse 中核实，并报告此消息。",
    ko: "다시 호출하세요. 결과가 같으면 SAP GUI나 Eclipse에서 확인하고 이 메시지를 보고하세요.",
  },
  useSapGui: {
    en: "Do this in SAP GUI or Eclipse instead.",
    zh: "请改用 SAP GUI 或 Eclipse 完成此操作。",
    ko: "이 작업은 SAP GUI나 Eclipse에서 수행하세요.",
  },
  reportBug: {
    en: "This is a bug in the server. Read the object to see its state, and report this message.",
    zh: "这是服务器自身的故障。请读取对象以确认其状态，并报告此消息。",
    ko: "서버 자체의 결함입니다. 오브젝트를 읽어 상태를 확인하고 이 메시지를 보고하세요.",
  },
  awaitRunningCalls: {
    en: "Wait for the running calls to end, then call again.",
    zh: "请等待正在运行的调用结束后再调用。",
    ko: "실행 중인 호출이 끝난 뒤 다시 호출하세요.",
  },
  repeatCallForResult: {
    en:
      "The outcome is not known yet. Repeat this call with the same arguments: it waits for this run and starts no other.",
    zh: "结果尚未确定。请用相同参数重复此调用：它会等待本次运行的结果，不会重新执行。",
    ko: "아직 결과를 알 수 없습니다. 같은 인수로 다시 호출하세요. 새로 실행하지 않고 이번 실행의 결과를 기다립니다.",
  },
  enableToolset: (toolset: string) => ({
    en: `Add ${toolset} to ABAP_MCP_TOOLSETS.`,
    zh: `请将 ${toolset} 加入 ABAP_MCP_TOOLSETS。`,
    ko: `ABAP_MCP_TOOLSETS에 ${toolset}을(를) 추가하세요.`,
  }),
  useListedTool: {
    en: "Use one of the listed tools.",
    zh: "请使用已列出的工具。",
    ko: "목록에 있는 도구를 사용하세요.",
  },
} satisfies Messages;
