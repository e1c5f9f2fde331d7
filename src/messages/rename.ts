import type { Messages } from "./localized-text.ts";

export const renameMessages = {
  chooseOtherName: {
    en: "Call again with another newName.",
    zh: "请换一个 newName 重新调用。",
    ko: "다른 newName으로 다시 호출하세요.",
  },
  activateDraftsFirst: {
    en: "The source has a draft, or was changed after SAP evaluated the rename. Activate the draft, then call again.",
    zh: "该源代码有草稿，或在 SAP 评估重命名之后被修改。请先激活草稿，然后重新调用。",
    ko: "소스에 초안이 있거나 SAP가 이름 변경을 평가한 뒤 소스가 변경되었습니다. 초안을 활성화한 다음 다시 호출하세요.",
  },
  renameWithEdits: {
    en: "Find the usages with adt_where_used or adt_grep, and change them with adt_apply_changes.",
    zh: "请用 adt_where_used 或 adt_grep 查找使用位置，并用 adt_apply_changes 修改。",
    ko: "adt_where_used 또는 adt_grep으로 사용 위치를 찾고 adt_apply_changes로 변경하세요.",
  },
  renameInStages: {
    en:
      "Add the new member beside the old one, move the usages in several calls of adt_apply_changes, then remove the old one.",
    zh: "请在旧成员旁添加新成员，分多次调用 adt_apply_changes 迁移使用位置，然后删除旧成员。",
    ko:
      "기존 멤버 옆에 새 멤버를 추가하고 adt_apply_changes를 여러 번 호출해 사용 위치를 옮긴 다음 기존 멤버를 제거하세요.",
  },
  reviewMentions: {
    en:
      "Edit those listed lines that refer to the member: no syntax check covers them. adt_grep searches further sources.",
    zh: "请修改所列行中引用该成员的行：语法检查无法发现它们。可用 adt_grep 搜索其他源代码。",
    ko:
      "나열된 줄 중 이 멤버를 참조하는 줄을 수정하세요. 구문 검사로는 찾을 수 없습니다. 다른 소스는 adt_grep으로 검색하세요.",
  },
} satisfies Messages;
