import type { Messages } from "./localized-text.ts";

export const definitionMessages = {
  changeInEditor: (editor: string) => ({
    en: `The user can create, change or delete it in transaction ${editor}. adt_read_source shows its definition.`,
    zh: `用户可在事务 ${editor} 中创建、修改或删除它。adt_read_source 可显示其定义。`,
    ko: `사용자가 트랜잭션 ${editor}에서 생성, 변경 또는 삭제할 수 있습니다. 정의는 adt_read_source로 볼 수 있습니다.`,
  }),
  openInEditor: (editor: string) => ({
    en: `The user can open it in transaction ${editor}.`,
    zh: `用户可在事务 ${editor} 中打开它。`,
    ko: `사용자가 트랜잭션 ${editor}에서 열 수 있습니다.`,
  }),
} satisfies Messages;
