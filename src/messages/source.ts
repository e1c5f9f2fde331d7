import type { Messages } from "./localized-text.ts";

export const sourceMessages = {
  selectRoutine: {
    en: "Call again with one of the candidates as method.",
    zh: "请从 candidates 中选一个作为 method，然后重新调用。",
    ko: "candidates 중 하나를 method로 지정하여 다시 호출하세요.",
  },
  noRoutines: {
    en: "This source has no routines. Omit method, or use adt_get_object_structure to find the right include.",
    zh: "此源代码中没有例程。请去掉 method，或用 adt_get_object_structure 查找正确的 include。",
    ko: "이 소스에는 루틴이 없습니다. method를 빼거나 adt_get_object_structure로 올바른 include를 찾으세요.",
  },
  extendOldString: {
    en: "Add adjacent lines to oldString until it is unique, or pass method or replaceAll. Nothing was changed.",
    zh: "请在 oldString 中加入相邻的行使其唯一，或指定 method 或 replaceAll。未做任何更改。",
    ko:
      "oldString이 한 번만 일치하도록 주변 줄을 추가하거나 method 또는 replaceAll을 지정하세요. 변경된 내용은 없습니다.",
  },
  selectInclude: {
    en: "Call again with one of foundIn as objectUri, or pass method. Nothing was changed.",
    zh: "请从 foundIn 中选一个作为 objectUri 重新调用，或指定 method。未做任何更改。",
    ko: "foundIn 중 하나를 objectUri로 지정하여 다시 호출하거나 method를 지정하세요. 변경된 내용은 없습니다.",
  },
  readRoutineAgain: {
    en: "Read the method with adt_read_source, base methodSource on that text, and call again. Nothing was changed.",
    zh: "请用 adt_read_source 重新读取该方法，合并更改后再次调用。未做任何更改。",
    ko: "adt_read_source로 메서드를 다시 읽고 변경 내용을 병합한 후 다시 호출하세요. 변경된 내용은 없습니다.",
  },
  sendOneRoutine: {
    en:
      "Send one complete routine, from METHOD to ENDMETHOD or FORM to ENDFORM, or only its body. Nothing was changed.",
    zh: "请发送一个完整的例程（从 METHOD 到 ENDMETHOD，或从 FORM 到 ENDFORM），或只发送其主体。未做任何更改。",
    ko:
      "METHOD부터 ENDMETHOD까지 또는 FORM부터 ENDFORM까지의 완전한 루틴 하나, 또는 본문만 보내세요. 변경된 내용은 없습니다.",
  },
  declareMethod: {
    en: "In the same call, pass edits that put the declaration in the class definition, and the implementation " +
      "as methodSource. An inherited method needs METHODS … REDEFINITION. Nothing was changed.",
    zh:
      "请在同一次调用中用 edits 把声明写入类定义，并用 methodSource 提供实现。继承的方法需要 METHODS … REDEFINITION。未做任何更改。",
    ko: "같은 호출에서 edits로 클래스 정의에 선언을 넣고 methodSource로 구현을 전달하세요. " +
      "상속된 메서드에는 METHODS … REDEFINITION이 필요합니다. 변경된 내용은 없습니다.",
  },
  addImplementationBlock: {
    en: "In the same call, pass edits that add CLASS … IMPLEMENTATION. ENDCLASS. Nothing was changed.",
    zh: "请在同一次调用中用 edits 添加 CLASS … IMPLEMENTATION. ENDCLASS.。未做任何更改。",
    ko: "같은 호출에서 edits로 CLASS … IMPLEMENTATION. ENDCLASS.를 추가하세요. 변경된 내용은 없습니다.",
  },
  removeLineNumbers: {
    en: "Remove the number and tab that start each line of oldString and newString. Nothing was changed.",
    zh: "请删除 oldString 和 newString 每行开头的行号和制表符。未做任何更改。",
    ko: "oldString과 newString의 각 줄 앞에 있는 줄 번호와 탭을 제거하세요. 변경된 내용은 없습니다.",
  },
  omitMethod: {
    en: "Omit method, or name the routine containing the text. Nothing was changed.",
    zh: "请去掉 method，或指定包含该文本的例程。未做任何更改。",
    ko: "method를 빼거나 해당 텍스트가 있는 루틴을 지정하세요. 변경된 내용은 없습니다.",
  },
  copyOldString: {
    en: "Copy oldString from the current source, with its case and indentation. Nothing was changed.",
    zh: "请从当前源代码中复制 oldString，保持大小写和缩进不变。未做任何更改。",
    ko: "대소문자와 들여쓰기를 그대로 유지하여 현재 소스에서 oldString을 복사하세요. 변경된 내용은 없습니다.",
  },
  provideOldString: {
    en: "To insert, put an adjacent line in oldString and repeat it in newString. " +
      "To fill an empty source, use adt_write_source.",
    zh:
      "如需插入，请把相邻的一行放入 oldString，并在 newString 中重复该行。如需填写空的源代码，请使用 adt_write_source。",
    ko:
      "삽입하려면 인접한 줄을 oldString에 넣고 newString에도 반복하세요. 빈 소스를 채우려면 adt_write_source를 사용하세요.",
  },
  fixInterfaceBlock: {
    en: "Correct that line, or write the signature in the FUNCTION statement and omit the block.",
    zh: "请更正该行，或把签名写在 FUNCTION 语句中并去掉接口注释块。",
    ko: "해당 줄을 수정하거나, 시그니처를 FUNCTION 문에 작성하고 인터페이스 주석 블록을 빼세요.",
  },
  keepOneSignature: {
    en: "Keep the signature that you mean and remove the other.",
    zh: "请保留需要的签名，删除另一个。",
    ko: "의도한 시그니처만 남기고 다른 하나는 제거하세요.",
  },
  matchFunctionName: {
    en: "Pass the source of this one module, with its name in the FUNCTION statement, or pass only the body.",
    zh: "请只提供该函数模块的源代码，并在 FUNCTION 语句中使用它的名称；也可以只提供函数体。",
    ko: "FUNCTION 문에 이 모듈의 이름을 사용한 소스 하나만 전달하거나 본문만 전달하세요.",
  },
  readSignatureInSource: {
    en: "Look at the FUNCTION statement itself; adt_read_source shows the stored one.",
    zh: "请直接查看 FUNCTION 语句；adt_read_source 可显示已保存的版本。",
    ko: "FUNCTION 문을 직접 확인하세요. 저장된 내용은 adt_read_source로 볼 수 있습니다.",
  },
  fixTableDefinition: {
    en: "Correct that and call again. A type is a data element, or a built-in one such as char(10), dec(15,2) or dats.",
    zh: "请更正后重新调用。类型可以是数据元素，也可以是 char(10)、dec(15,2)、dats 等内置类型。",
    ko: "수정한 후 다시 호출하세요. 타입은 데이터 요소이거나 char(10), dec(15,2), dats 같은 내장 타입입니다.",
  },
  fixTextElement: {
    en: "Correct that entry and call again. No text was changed.",
    zh: "请更正该条目后重新调用。未更改任何文本。",
    ko: "해당 항목을 수정한 후 다시 호출하세요. 변경된 텍스트는 없습니다.",
  },
  editTextsInSap: {
    en: "Maintain these texts in SAP GUI or Eclipse. No text was changed.",
    zh: "请在 SAP GUI 或 Eclipse 中维护这些文本。未更改任何文本。",
    ko: "이 텍스트는 SAP GUI 또는 Eclipse에서 유지보수하세요. 변경된 텍스트는 없습니다.",
  },
  readDraftOrActivate: {
    en: "Read it without `version` to get the draft, or activate it first.",
    zh: "不指定 `version` 即可读取草稿，或先激活该对象。",
    ko: "`version` 없이 읽어 초안을 가져오거나, 먼저 활성화하세요.",
  },
  fixSqlText: {
    en: "Keep each value on one line and under 250 characters, and double each quote inside a literal.",
    zh: "每个值须写在一行内且少于 250 个字符；字面量中的引号须写两次。",
    ko: "각 값은 한 줄에 250자 미만으로 쓰고, 리터럴 안의 따옴표는 두 번 쓰세요.",
  },
  simplifyQuery: {
    en: "Write one plain ABAP SQL SELECT that names its tables and uses literals. Joins, unions and subqueries work.",
    zh: "请写一条普通的 ABAP SQL SELECT，直接写出表名并使用字面量。可以使用连接、UNION 和子查询。",
    ko:
      "테이블 이름을 직접 쓰고 리터럴을 사용하는 ABAP SQL SELECT 문 하나를 작성하세요. 조인, UNION, 하위 쿼리는 사용할 수 있습니다.",
  },
} satisfies Messages;
