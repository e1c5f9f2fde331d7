import type { Messages } from "./localized-text.ts";

export const changeMessages = {
  usePermittedName: {
    en: "Work on an object with a permitted name. Only the user can widen ABAP_MCP_ALLOWED_PREFIXES.",
    zh: "请操作名称在允许范围内的对象。只有用户本人可以放宽 ABAP_MCP_ALLOWED_PREFIXES。",
    ko: "허용된 이름의 오브젝트에서 작업하세요. ABAP_MCP_ALLOWED_PREFIXES는 사용자만 넓힐 수 있습니다.",
  },
  usePermittedPackage: {
    en: "Work in a permitted package. Only the user can widen ABAP_MCP_ALLOWED_PACKAGES.",
    zh: "请在允许的包中操作。只有用户本人可以放宽 ABAP_MCP_ALLOWED_PACKAGES。",
    ko: "허용된 패키지에서 작업하세요. ABAP_MCP_ALLOWED_PACKAGES는 사용자만 넓힐 수 있습니다.",
  },
  useDevelopmentSystem: {
    en: "Make the change in the development system and transport it.",
    zh: "请在开发系统中修改，再通过传输发布。",
    ko: "개발 시스템에서 변경한 뒤 전송하세요.",
  },
  setSystemRole: (location: string) => ({
    en: `If this is a development system, the user can set ABAP_MCP_SYSTEM_ROLE=dev in ${location}.`,
    zh: `如果这是开发系统，用户可在 ${location} 中设置 ABAP_MCP_SYSTEM_ROLE=dev。`,
    ko: `개발 시스템이라면 사용자가 ${location}에 ABAP_MCP_SYSTEM_ROLE=dev를 지정할 수 있습니다.`,
  }),
  readSourceFirst: {
    en: "Read the whole source with adt_read_source first, or change a part with adt_edit_source.",
    zh: "请先用 adt_read_source 完整读取，或用 adt_edit_source 修改其中一部分。",
    ko: "먼저 adt_read_source로 전체를 읽거나 adt_edit_source로 일부만 수정하세요.",
  },
  mergeConcurrentChange: {
    en: "Read it again and keep that change in your text, or use adt_edit_source.",
    zh: "请重新读取并在新文本中保留该修改，或使用 adt_edit_source。",
    ko: "다시 읽어 그 변경을 새 텍스트에 반영하거나 adt_edit_source를 사용하세요.",
  },
  revertWithEdit: {
    en: "Read the object, and revert the change with adt_edit_source.",
    zh: "请读取该对象，并用 adt_edit_source 撤销需要撤销的部分。",
    ko: "오브젝트를 읽고 되돌릴 부분을 adt_edit_source로 수정하세요.",
  },
  fixSyntax: {
    en:
      "Fix the errors and call again. For objects that depend on each other, skipSyntaxCheck saves an inactive draft.",
    zh: "请修正错误后重新调用。对于相互依赖的对象，可用 skipSyntaxCheck 保存未激活的草稿。",
    ko:
      "오류를 수정한 뒤 다시 호출하세요. 서로 의존하는 오브젝트는 skipSyntaxCheck로 비활성 초안을 저장할 수 있습니다.",
  },
  fixAndRetry: {
    en: "Fix the SAP error, and repeat the whole call.",
    zh: "请按 SAP 的提示修正，然后重复整个调用。",
    ko: "SAP가 알려 준 문제를 해결한 뒤 호출 전체를 반복하세요.",
  },
  fixOrSkipSyntaxCheck: {
    en: "Fix the SAP error, or save an inactive draft with skipSyntaxCheck and activate it with adt_activate_object.",
    zh: "请按 SAP 的提示修正，或用 skipSyntaxCheck 保存未激活的草稿，再用 adt_activate_object 激活。",
    ko:
      "SAP가 알려 준 문제를 해결하거나, skipSyntaxCheck로 비활성 초안을 저장한 뒤 adt_activate_object로 활성화하세요.",
  },
  splitLongLine: {
    en: "Split the line, and call again.",
    zh: "请拆分该行后重新调用。",
    ko: "줄을 나눈 뒤 다시 호출하세요.",
  },
  fixAndActivate: {
    en: "Fix the cause, then activate with adt_activate_object. Objects that depend on each other go in one call.",
    zh: "请排除原因后用 adt_activate_object 激活。相互依赖的对象应在一次调用中激活。",
    ko: "원인을 해결한 뒤 adt_activate_object로 활성화하세요. 서로 의존하는 오브젝트는 한 번의 호출로 활성화합니다.",
  },
  readStateBeforeRetry: {
    en: "Read the object to check its state before you repeat the call.",
    zh: "重复调用之前，请先读取该对象以确认其状态。",
    ko: "다시 호출하기 전에 오브젝트를 읽어 상태를 확인하세요.",
  },
  selectMainProgram: {
    en: "Call again with one of them as mainProgram.",
    zh: "请将其中之一作为 mainProgram 重新调用。",
    ko: "그중 하나를 mainProgram으로 지정해 다시 호출하세요.",
  },
  removeUsages: {
    en: "Remove these uses first, then call again.",
    zh: "请先移除这些引用，再重新调用。",
    ko: "먼저 이 사용처를 제거한 뒤 다시 호출하세요.",
  },
  listUndoableChanges: {
    en: "adt_undo with list: true shows what can be undone.",
    zh: "用 list: true 调用 adt_undo 可查看能够撤销的修改。",
    ko: "list: true로 adt_undo를 호출하면 되돌릴 수 있는 변경을 볼 수 있습니다.",
  },
  useNewerServer: {
    en: "Use the newer abap-adt-mcp that made this change.",
    zh: "请使用做出此修改的较新版本 abap-adt-mcp。",
    ko: "이 변경을 수행한 최신 abap-adt-mcp를 사용하세요.",
  },
} satisfies Messages;
