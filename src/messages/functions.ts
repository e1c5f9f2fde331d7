import type { Messages } from "./localized-text.ts";

export const functionMessages = {
  specifyTextOwner: {
    en: "Pass the program, class or function group as objectUri. A class has symbols only.",
    zh: "请将程序、类或函数组作为 objectUri 传入。类只有文本符号。",
    ko: "프로그램, 클래스 또는 함수 그룹을 objectUri로 지정하세요. 클래스에는 텍스트 기호만 있습니다.",
  },
  warnOtherUserTextDraft: (object: string) => ({
    en: `Another user has inactive text elements in ${object}, and they would be activated too.`,
    zh: `其他用户在 ${object} 中有未激活的文本元素，它们也会被一并激活。`,
    ko: `다른 사용자의 비활성 텍스트 요소가 ${object}에 있으며, 함께 활성화됩니다.`,
  }),
  warnOtherUserTextDeletion: (object: string) => ({
    en: `Another user has inactive text elements in ${object}. They would be deleted with the object.`,
    zh: `其他用户在 ${object} 中有未激活的文本元素，它们将随对象一起删除。`,
    ko: `다른 사용자의 비활성 텍스트 요소가 ${object}에 있으며, 오브젝트와 함께 삭제됩니다.`,
  }),
  setProcessingType: {
    en:
      "The module is not an update module yet. Ask the user for the kind, and set it with adt_set_attributes or in SE37.",
    zh: "该函数模块尚不是更新模块。请询问用户其种类，然后使用 adt_set_attributes 或在 SE37 中设置。",
    ko:
      "이 함수 모듈은 아직 업데이트 모듈이 아닙니다. 사용자에게 종류를 물어본 뒤 adt_set_attributes 또는 SE37에서 설정하세요.",
  },
} satisfies Messages;
