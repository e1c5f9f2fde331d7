import type { Messages } from "./localized-text.ts";

interface UndoCandidate {
  changeId: string;
  tool: string;
  objects: string;
  time: string;
}

export const undoMessages = {
  describeUndo: ({ changeId, tool, objects, time }: UndoCandidate) => ({
    en: `Change ${changeId} would be undone: ${tool} of ${objects} at ${time}.`,
    zh: `将撤销修改 ${changeId}：${time} 对 ${objects} 执行的 ${tool}。`,
    ko: `변경 ${changeId}이(가) 취소됩니다: ${time}에 ${objects}에 실행한 ${tool}.`,
  }),
  changeFromOtherSession: {
    en: "It was not made in this client session.",
    zh: "该修改不是在当前客户端会话中做出的。",
    ko: "이 클라이언트 세션에서 수행한 변경이 아닙니다.",
  },
  laterCallNotUndoable: {
    en: "A later write call of this client left nothing that can be undone.",
    zh: "此客户端之后的写入调用没有留下可撤销的内容。",
    ko: "이 클라이언트의 이후 쓰기 호출은 취소할 수 있는 내용을 남기지 않았습니다.",
  },
  listSkippedChanges: (changeIds: string) => ({
    en: `These newer changes cannot be undone: ${changeIds}.`,
    zh: `以下较新的修改无法撤销：${changeIds}。`,
    ko: `다음의 더 최근 변경은 취소할 수 없습니다: ${changeIds}.`,
  }),
  warnLaterDraft: (part: string) => ({
    en: `The undo would also activate a draft that was saved after the change: ${part}.`,
    zh: `撤销还会激活在该修改之后保存的草稿：${part}。`,
    ko: `취소하면 해당 변경 이후에 저장된 초안도 활성화됩니다: ${part}.`,
  }),
  dataStaysLost: {
    en: "Only the definition is restored. The rows and field values that the change removed stay lost.",
    zh: "仅恢复了定义。该修改删除的行和字段值无法恢复。",
    ko: "정의만 복원되었습니다. 해당 변경으로 삭제된 행과 필드 값은 복구되지 않습니다.",
  },
  awaitRunningChange: {
    en: "Wait for the result of that call, or pass the changeId of the change to undo.",
    zh: "请等待该调用的结果，或传入要撤销的修改的 changeId。",
    ko: "해당 호출의 결과를 기다리거나 취소할 변경의 changeId를 지정하세요.",
  },
  restoreFromVersions: {
    en: "Restore that file from a backup, or get the earlier text with adt_get_versions. " +
      "Other changes can still be undone by changeId.",
    zh: "请从备份恢复该文件，或用 adt_get_versions 获取先前的文本。其他修改仍可通过 changeId 撤销。",
    ko: "백업에서 해당 파일을 복원하거나 adt_get_versions로 이전 텍스트를 가져오세요. " +
      "다른 변경은 여전히 changeId로 취소할 수 있습니다.",
  },
  deleteOrEdit: {
    en: "Edit the object, or delete it with adt_delete_object.",
    zh: "请修改该对象，或用 adt_delete_object 将其删除。",
    ko: "오브젝트를 수정하거나 adt_delete_object로 삭제하세요.",
  },
} satisfies Messages;
