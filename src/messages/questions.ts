import type { Messages } from "./localized-text.ts";

export const questionMessages = {
  askForPackage: (object: string) => ({
    en: `Which package should ${object} use? Ask the user, then call again with package.`,
    zh: `${object} 应放入哪个包？请询问用户，然后带上 package 重新调用。`,
    ko: `${object}을(를) 어느 패키지에 넣을까요? 사용자에게 물어본 뒤 package를 지정해 다시 호출하세요.`,
  }),
  createPackageLabel: { en: "Create a package", zh: "新建包", ko: "패키지 생성" },
  createPackageDescription: {
    en: "Create it with adt_create_package, or name an existing one. Its objects can be transported.",
    zh: "用 adt_create_package 新建，或指定已有的包。其中的对象可以传输。",
    ko: "adt_create_package로 만들거나 기존 패키지를 지정합니다. 그 안의 오브젝트는 전송할 수 있습니다.",
  },
  keepLocalLabel: { en: "Keep it local ($TMP)", zh: "保存为本地对象（$TMP）", ko: "로컬로 유지($TMP)" },
  keepLocalDescription: {
    en: "Pass package $TMP. It is never transported.",
    zh: "将 package 设为 $TMP。对象不会被传输。",
    ko: "package에 $TMP를 지정합니다. 전송되지 않습니다.",
  },
  askForTransport: (object: string, packageName: string) => ({
    en:
      `${object} is in the transportable package ${packageName}. Ask the user which request to use, then call again with transport.`,
    zh: `${object} 位于可传输的包 ${packageName} 中。请询问用户使用哪个请求，然后带上 transport 重新调用。`,
    ko:
      `${object}은(는) 전송 대상 패키지 ${packageName}에 있습니다. 사용자에게 요청을 물어본 뒤 transport를 지정해 다시 호출하세요.`,
  }),
  createTransportLabel: { en: "Create a new request", zh: "新建传输请求", ko: "새 전송 요청 생성" },
  describeTransportCreation: (packageName: string) => ({
    en: `Call adt_manage_transport with action create, package ${packageName} and a description.`,
    zh: `调用 adt_manage_transport，传入 action create、package ${packageName} 和描述。`,
    ko: `adt_manage_transport를 action create, package ${packageName}, 설명과 함께 호출합니다.`,
  }),
  askForMainProgram: (object: string) => ({
    en:
      `${object} is used by several programs. Ask the user in which to check and activate it, then call again with mainProgram.`,
    zh: `${object} 被多个程序使用。请询问用户在哪个程序中检查并激活，然后带上 mainProgram 重新调用。`,
    ko:
      `${object}은(는) 여러 프로그램에서 쓰입니다. 어느 프로그램에서 점검·활성화할지 물어본 뒤 mainProgram을 지정해 다시 호출하세요.`,
  }),
  mainProgramLabel: { en: "Main program", zh: "主程序", ko: "메인 프로그램" },
  askForConfirmation: (consequences: string) => ({
    en: `${consequences} Ask the user; if they agree, call again with confirm: true.`,
    zh: `${consequences} 请询问用户；若同意，请带上 confirm: true 重新调用。`,
    ko: `${consequences} 사용자에게 확인한 뒤 동의하면 confirm: true로 다시 호출하세요.`,
  }),
  noPendingQuestion: {
    en: "confirm: true was ignored, as it answers only a question that is still open.",
    zh: "confirm: true 已被忽略，它只能回答尚未结束的提问。",
    ko: "confirm: true는 아직 열려 있는 질문에만 답할 수 있으므로 무시되었습니다.",
  },
  consequencesChanged: {
    en: "The consequences have changed since the user was asked.",
    zh: "自上次询问用户以来，后果已发生变化。",
    ko: "사용자에게 물어본 이후 결과가 달라졌습니다.",
  },
  confirmLabel: { en: "Go ahead", zh: "继续", ko: "진행" },
  confirmDescription: {
    en: "Repeat the call with confirm: true.",
    zh: "带上 confirm: true 重复调用。",
    ko: "confirm: true로 호출을 반복합니다.",
  },
  cancelLabel: { en: "Cancel", zh: "取消", ko: "취소" },
  cancelDescription: { en: "Nothing is changed.", zh: "不做任何修改。", ko: "아무것도 변경하지 않습니다." },
  warnOtherUserDraft: (object: string, user: string) => ({
    en: `${user} has an inactive draft of ${object}. Continuing would change or activate that draft.`,
    zh: `${user} 有 ${object} 的未激活草稿。继续操作会修改或激活该草稿。`,
    ko: `${user}에게 ${object}의 비활성 초안이 있습니다. 계속하면 그 초안이 변경되거나 활성화됩니다.`,
  }),
  warnOtherUserDraftDeletion: (object: string, user: string) => ({
    en: `${user} has an inactive draft of ${object}. It would be deleted with the object.`,
    zh: `${user} 有 ${object} 的未激活草稿。该草稿将随对象一起删除。`,
    ko: `${user}에게 ${object}의 비활성 초안이 있습니다. 오브젝트와 함께 삭제됩니다.`,
  }),
  warnUnrecoverableDeletion: (object: string, lostItems: string) => ({
    en: `Deleting ${object} also deletes what an undo cannot restore: ${lostItems}.`,
    zh: `删除 ${object} 会同时删除撤销无法恢复的内容：${lostItems}。`,
    ko: `${object}을(를) 삭제하면 되돌릴 수 없는 다음 항목도 삭제됩니다: ${lostItems}.`,
  }),
  warnUnknownUsages: (object: string) => ({
    en: `This SAP release cannot tell whether ${object} is still in use.`,
    zh: `此 SAP 版本无法判断 ${object} 是否仍在使用。`,
    ko: `이 SAP 릴리스에서는 ${object}의 사용 여부를 알 수 없습니다.`,
  }),
  warnDataLoss: (table: string, rowCount: string, losses: string) => ({
    en: `Table ${table} has ${rowCount} rows, and their data would be lost permanently: ${losses}.`,
    zh: `表 ${table} 有 ${rowCount} 行，其中的数据将永久丢失：${losses}。`,
    ko: `테이블 ${table}에 ${rowCount}개의 행이 있으며 데이터가 영구히 손실됩니다: ${losses}.`,
  }),
  warnUncountedDataLoss: (table: string, losses: string) => ({
    en: `The rows of table ${table} cannot be counted, and their data would be lost permanently: ${losses}.`,
    zh: `无法统计表 ${table} 的行数，其中的数据将永久丢失：${losses}。`,
    ko: `테이블 ${table}의 행 수를 셀 수 없으며 데이터가 영구히 손실됩니다: ${losses}.`,
  }),
} satisfies Messages;
