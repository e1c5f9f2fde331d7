import type { Messages } from "./localized-text.ts";

export const maintenanceMessages = {
  useSe09: {
    en: "The user can do this in transaction SE09.",
    zh: "用户可在事务 SE09 中执行此操作。",
    ko: "사용자가 트랜잭션 SE09에서 수행할 수 있습니다.",
  },
  askOwner: (owner: string) => ({
    en: `Ask ${owner} to do this.`,
    zh: `请让 ${owner} 执行此操作。`,
    ko: `${owner}에게 이 작업을 요청하세요.`,
  }),
  checkUserName: {
    en: "Check that user is the user name of an existing SAP user.",
    zh: "请确认 user 是现有 SAP 用户的用户名。",
    ko: "user가 기존 SAP 사용자의 사용자 이름인지 확인하세요.",
  },
  removeObjectsFirst: {
    en: "If the user agrees, remove each object with action remove_object first.",
    zh: "如果用户同意，请先使用 remove_object 操作移除每个对象。",
    ko: "사용자가 동의하면 먼저 remove_object 작업으로 각 오브젝트를 제거하세요.",
  },
  selectEntry: {
    en: "Pass one of the listed entries as objectUri.",
    zh: "请将所列条目之一作为 objectUri 传入。",
    ko: "나열된 항목 중 하나를 objectUri로 지정하세요.",
  },
  warnDeletion: (target: string) => ({
    en: `${target} would be deleted. It holds no objects. Its number cannot be restored.`,
    zh: `${target} 将被删除。其中没有对象。其编号无法恢复。`,
    ko: `${target}이(가) 삭제됩니다. 포함된 오브젝트는 없습니다. 번호는 복원할 수 없습니다.`,
  }),
  warnOwnerChange: (target: string, user: string) => ({
    en: `${user} would own ${target}, and decide on its release. This server cannot take that back.`,
    zh: `${user} 将成为 ${target} 的所有者并决定其释放。本服务器无法撤销此操作。`,
    ko: `${user}이(가) ${target}의 소유자가 되어 릴리스를 결정합니다. 이 서버는 이를 되돌릴 수 없습니다.`,
  }),
  warnEntryRemoval: (entries: string, number: string) => ({
    en: `${entries} would be removed from ${number} and no longer be transported with it. The changes stay in ` +
      "this system, and other objects of the request that need them can fail in the target system. " +
      "adt_undo cannot add the entry again.",
    zh:
      `${entries} 将从 ${number} 中移除，不再随其传输。更改仍保留在本系统中，请求中依赖这些更改的其他对象可能在目标系统中出错。adt_undo 无法重新添加该条目。`,
    ko: `${entries}이(가) ${number}에서 제거되어 더 이상 함께 전송되지 않습니다. 변경 내용은 이 시스템에 남으며, ` +
      "이를 필요로 하는 요청의 다른 오브젝트가 대상 시스템에서 실패할 수 있습니다. adt_undo로 항목을 다시 추가할 수 없습니다.",
  }),
} satisfies Messages;
