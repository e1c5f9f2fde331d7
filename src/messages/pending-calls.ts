import type { Messages } from "./localized-text.ts";

export const pendingCallMessages = {
  earlierOutcomes: {
    en: "An earlier call of yours has finished; its outcome is in earlierOutcomes. Do not repeat it for the outcome.",
    zh: "您之前的调用已结束，结果见 earlierOutcomes。无需为获取结果而重复调用。",
    ko: "이전 호출이 끝났으며 결과는 earlierOutcomes에 있습니다. 결과를 받으려고 다시 호출하지 마세요.",
  },
  duplicateCallSkipped: {
    en:
      "This call was not run: an equivalent earlier call already ran, and SAP may have changed since. Call again only to run it a second time.",
    zh: "此调用未执行：之前相同的调用已经执行，此后 SAP 可能已有变化。仅在需要再执行一次时才重新调用。",
    ko:
      "이 호출은 실행되지 않았습니다. 동일한 이전 호출이 이미 실행되었고 그 뒤 SAP가 바뀌었을 수 있습니다. 한 번 더 실행하려는 경우에만 다시 호출하세요.",
  },
  resultMayBeStale: {
    en: "This is the outcome of your earlier call. Changes made in SAP after its start may be missing.",
    zh: "这是您之前调用的结果，可能不包含其开始之后在 SAP 中所做的更改。",
    ko: "이전 호출의 결과입니다. 그 호출이 시작된 뒤 SAP에서 변경된 내용은 빠져 있을 수 있습니다.",
  },
} satisfies Messages;
