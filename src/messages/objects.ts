import type { Messages } from "./localized-text.ts";

export const objectMessages = {
  editFragment: {
    en:
      "Change or remove a method, a FORM or some lines with adt_edit_source. For the whole object, pass its name or its URI without #.",
    zh: "请用 adt_edit_source 修改或删除方法、FORM 或部分行。若指整个对象，请给出对象名称或不带 # 的 URI。",
    ko:
      "메서드, FORM 또는 일부 행은 adt_edit_source로 수정하거나 삭제하세요. 전체를 뜻한다면 오브젝트 이름이나 #이 없는 URI를 지정하세요.",
  },
  findWithSearch: {
    en: "Look the object up with adt_search_objects and pass the objectUri that it returns.",
    zh: "请用 adt_search_objects 查找该对象，并传入其返回的 objectUri。",
    ko: "adt_search_objects로 오브젝트를 찾아 반환된 objectUri를 전달하세요.",
  },
  findOrCreate: {
    en: "Look the object up with adt_search_objects, or create it with adt_create_object if it is new.",
    zh: "请用 adt_search_objects 查找该对象；如果是新对象，请用 adt_create_object 创建。",
    ko: "adt_search_objects로 오브젝트를 찾거나, 새 오브젝트라면 adt_create_object로 생성하세요.",
  },
  useMaxRows: {
    en: "Remove SINGLE, UP TO n ROWS and LIMIT from the statement, and pass maxRows instead.",
    zh: "请从语句中删除 SINGLE、UP TO n ROWS 和 LIMIT，改为传入 maxRows。",
    ko: "문장에서 SINGLE, UP TO n ROWS, LIMIT를 제거하고 대신 maxRows를 지정하세요.",
  },
  selectCandidate: {
    en: "Call again with the objectUri of one candidate.",
    zh: "请使用其中一个候选对象的 objectUri 重新调用。",
    ko: "후보 중 하나의 objectUri로 다시 호출하세요.",
  },
  useObjectStructure: {
    en: "adt_get_object_structure returns its known metadata. For more, use SAP GUI or Eclipse.",
    zh: "adt_get_object_structure 可给出已知信息。如需更多，请使用 SAP GUI 或 Eclipse。",
    ko: "adt_get_object_structure로 알려진 정보를 볼 수 있습니다. 그 이상은 SAP GUI나 Eclipse를 사용하세요.",
  },
  closeEditor: (holder: string) => ({
    en: `Ask ${holder} to close the editor, then call again. A stale lock can be deleted in SM12.`,
    zh: `请让 ${holder} 关闭编辑器后重新调用。无人使用的锁可在 SM12 中删除。`,
    ko:
      `${holder}에게 편집기를 닫아 달라고 한 뒤 다시 호출하세요. 아무도 쓰지 않는 잠금은 SM12에서 삭제할 수 있습니다.`,
  }),
  deleteRemainingLock: {
    en: "The server keeps trying to release the lock. If it stays, delete it in SM12.",
    zh: "服务器会继续尝试释放该锁。若仍未释放，请在 SM12 中删除。",
    ko: "서버가 계속 잠금 해제를 시도합니다. 그래도 남아 있으면 SM12에서 삭제하세요.",
  },
  installExtension: {
    en: "Have abapfs_extensions installed in SAP: before 7.51, locks over HTTP need it. Calling again will not help.",
    zh: "请在 SAP 中安装 abapfs_extensions：7.51 之前的版本需要它才能通过 HTTP 加锁。重复调用无济于事。",
    ko:
      "SAP에 abapfs_extensions를 설치하세요. 7.51 이전 릴리스에서는 HTTP 잠금에 필요합니다. 다시 호출해도 해결되지 않습니다.",
  },
  useRequest: (request: string) => ({
    en: `Call again with transport ${request}, or without a transport.`,
    zh: `请使用传输请求 ${request} 重新调用，或不指定传输请求。`,
    ko: `전송 요청 ${request}(으)로 다시 호출하거나 전송 요청 없이 호출하세요.`,
  }),
  chooseOpenRequest: {
    en: "Name an open workbench request. Without one, the call lists those that fit.",
    zh: "请指定一个未释放的工作台请求。不指定时，调用会列出可用的请求。",
    ko: "열려 있는 워크벤치 요청을 지정하세요. 지정하지 않으면 사용 가능한 요청을 보여 줍니다.",
  },
  checkRequestAndAuthorization: (request: string) => ({
    en:
      `Check that ${request} is an open workbench request that you may use, and your authorizations (SU53, S_DEVELOP).`,
    zh: `请确认 ${request} 是您可使用的未释放工作台请求，并检查您的权限（SU53、S_DEVELOP）。`,
    ko: `${request}이(가) 사용 가능한 열린 워크벤치 요청인지와 권한(SU53, S_DEVELOP)을 확인하세요.`,
  }),
  chooseOtherName: {
    en: "Choose another name, or change the existing object with adt_edit_source.",
    zh: "请换一个名称，或用 adt_edit_source 修改现有对象。",
    ko: "다른 이름을 사용하거나 adt_edit_source로 기존 오브젝트를 수정하세요.",
  },
  specifyFunctionGroup: {
    en: "Pass the function group as functionGroup.",
    zh: "请通过 functionGroup 指定函数组。",
    ko: "functionGroup으로 함수 그룹을 지정하세요.",
  },
} satisfies Messages;
