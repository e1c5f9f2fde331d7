import type { Messages } from "./localized-text.ts";

export const inputMessages = {
  sendCompleteSource: {
    en: "Send all code that must remain, or change only a part with adt_edit_source. " +
      "If the code is to be deleted, omit that comment.",
    zh: "请发送需要保留的全部代码，或用 adt_edit_source 只修改一部分。如果确实要删除这些代码，请去掉该注释。",
    ko:
      "남아 있어야 할 코드를 모두 보내거나 adt_edit_source로 일부만 수정하세요. 코드를 삭제하려는 것이라면 그 주석을 빼세요.",
  },
  readRemainingLines: {
    en: "Change a part with adt_edit_source. Or read all pages in order with adt_read_source and send the whole text.",
    zh: "请用 adt_edit_source 修改一部分，或用 adt_read_source 按顺序读完所有页后再发送完整文本。",
    ko:
      "adt_edit_source로 일부만 수정하세요. 또는 adt_read_source로 모든 페이지를 순서대로 읽은 뒤 전체 텍스트를 보내세요.",
  },
  sendRealLineBreaks: {
    en: "Send real line breaks: in JSON, \\n with a single backslash.",
    zh: "请发送真正的换行符：在 JSON 中写作只带一个反斜杠的 \\n。",
    ko: "실제 줄바꿈을 보내세요. JSON에서는 백슬래시 하나로 \\n이라고 씁니다.",
  },
  sendPlainSource: {
    en: "Send the plain source, without line numbers or Markdown.",
    zh: "请发送纯源代码，不要带行号或 Markdown 标记。",
    ko: "줄 번호나 Markdown 없이 소스만 보내세요.",
  },
  useDeclaredParameters: {
    en: "Use only the listed parameters. Without the unknown one, the call may do more than you asked for.",
    zh: "请只使用列出的参数。去掉未知参数后，该调用的范围可能比你要求的更大。",
    ko: "나열된 파라미터만 사용하세요. 알 수 없는 파라미터를 빼면 호출 범위가 요청한 것보다 넓어질 수 있습니다.",
  },
  writeWithoutCheck: {
    en: "Write the definition with adt_write_source or adt_edit_source. The result reports SAP's errors.",
    zh: "请用 adt_write_source 或 adt_edit_source 写入定义，结果中会报告 SAP 的错误。",
    ko: "adt_write_source 또는 adt_edit_source로 정의를 쓰세요. 결과에 SAP의 오류가 보고됩니다.",
  },
  useCloudPackage: {
    en: "Ask the user for a package. On SAP BTP, local objects go into a package below ZLOCAL.",
    zh: "请向用户询问包。在 SAP BTP 上，本地对象应放在 ZLOCAL 下的包中。",
    ko: "사용자에게 패키지를 물어보세요. SAP BTP에서는 로컬 오브젝트를 ZLOCAL 아래의 패키지에 둡니다.",
  },
  selectPart: {
    en: "Use one of the listed parts. A method or a FORM goes into the parameter method.",
    zh: "请使用所列 parts 之一。方法或 FORM 请通过参数 method 指定。",
    ko: "나열된 parts 중 하나를 사용하세요. 메서드나 FORM은 method 파라미터로 지정합니다.",
  },
} satisfies Messages;
