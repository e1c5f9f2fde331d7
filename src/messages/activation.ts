// Advice for writes whose read-back differs from the expected state.
import type { Messages } from "./localized-text.ts";

export const activationMessages = {
  retryThenUseSapGui: {
    en:
      "Repeat the call once. If the result is the same, make the change in Eclipse or SAP GUI, which may show the reason.",
    zh: "请重试一次。如果结果相同，请在 Eclipse 或 SAP GUI 中进行此修改，那里可能会显示原因。",
    ko: "한 번 다시 호출하세요. 결과가 같으면 Eclipse 또는 SAP GUI에서 변경하세요. 그곳에 원인이 표시될 수 있습니다.",
  },
  activateTextOwner: {
    en: "The texts are saved. Activate the object that owns them with adt_activate_object, then write the texts again.",
    zh: "文本已保存。请先用 adt_activate_object 激活其所属对象，然后再次写入文本。",
    ko: "텍스트는 저장되었습니다. adt_activate_object로 소유 오브젝트를 활성화한 뒤 텍스트를 다시 쓰세요.",
  },
  releaseLockAfterWrite: {
    en: "Look up the lock's owner in SM12, and have the editor closed.",
    zh: "请在 SM12 中查找锁的持有者，并让其关闭编辑器。",
    ko: "SM12에서 잠금 소유자를 확인하고 편집기를 닫게 하세요.",
  },
  continueAfterWrite: {
    en: "Do not repeat the call: part of the change may be in SAP. Read the object, then finish the change " +
      "(adt_activate_object activates a saved draft) or revert it with adt_undo.",
    zh:
      "请勿重复此调用：部分修改可能已在 SAP 中。请先读取该对象，再完成修改（adt_activate_object 可激活已保存的草稿）或用 adt_undo 撤销。",
    ko: "호출을 반복하지 마세요. 변경의 일부가 SAP에 있을 수 있습니다. 오브젝트를 읽은 뒤 변경을 완료하거나" +
      "(저장된 초안은 adt_activate_object로 활성화) adt_undo로 취소하세요.",
  },
  activateAfterConsent: {
    en: "Do not repeat the change. Call adt_activate_object, which asks the user, or revert with adt_undo.",
    zh: "请勿重复此修改。请调用 adt_activate_object（它会询问用户），或用 adt_undo 撤销。",
    ko: "변경을 반복하지 마세요. 사용자에게 확인하는 adt_activate_object를 호출하거나 adt_undo로 되돌리세요.",
  },
} satisfies Messages;
