import type { Messages } from "./localized-text.ts";

export const attributeMessages = {
  moveInSapGui: {
    en: "The user can change the package in SE80, with Change Package Assignment.",
    zh: "用户可在 SE80 中通过“更改包分配”来更改包。",
    ko: "사용자가 SE80의 패키지 지정 변경으로 패키지를 변경할 수 있습니다.",
  },
  moveGroup: {
    en: "Move the function group; its members move with it.",
    zh: "请移动函数组；其成员会随之移动。",
    ko: "함수 그룹을 이동하세요. 멤버도 함께 이동됩니다.",
  },
  freeTransportLock: (number: string) => ({
    en:
      `If the user agrees, first remove the object from ${number} with adt_manage_transport, or release that request.`,
    zh: `如果用户同意，请先用 adt_manage_transport 将该对象从 ${number} 中移除，或释放该请求。`,
    ko: `사용자가 동의하면 먼저 adt_manage_transport로 ${number}에서 오브젝트를 제거하거나 그 요청을 릴리스하세요.`,
  }),
  editDescriptionInSource: {
    en: "Change the description in the object's source, with adt_edit_source.",
    zh: "请使用 adt_edit_source 在对象的源代码中修改描述。",
    ko: "adt_edit_source로 오브젝트 소스에서 설명을 변경하세요.",
  },
  setAttributesAgain: {
    en: "If the user still wants the earlier value, set it with adt_set_attributes.",
    zh: "如果用户仍需要之前的值，请使用 adt_set_attributes 设置。",
    ko: "사용자가 여전히 이전 값을 원하면 adt_set_attributes로 설정하세요.",
  },
  setProgramType: {
    en: "SAP has not confirmed the program type. The user must check it in SE38, under Attributes.",
    zh: "SAP 尚未确认程序类型。用户需在 SE38 的“属性”中检查。",
    ko: "SAP가 프로그램 유형을 확인하지 않았습니다. 사용자가 SE38의 속성에서 확인해야 합니다.",
  },
  processingTypeLabel: {
    en: "Kind of update module",
    zh: "更新模块的种类",
    ko: "업데이트 모듈의 종류",
  },
} satisfies Messages;
