import type { Messages } from "./localized-text.ts";

export const workflowMessages = {
  fixPattern: {
    en: "Use RE2 syntax (no lookaround, no back-references) for one line, or omit regex to search for plain text.",
    zh: "请使用针对单行的 RE2 语法（不支持环视和反向引用），或省略 regex 以按普通文本搜索。",
    ko: "한 줄에 대한 RE2 구문(전후방 탐색과 역참조 불가)을 사용하거나, regex를 빼고 일반 텍스트로 검색하세요.",
  },
  fixVerificationFindings: {
    en: "The change is saved: do not repeat it. Fix the verification findings, or revert with adt_undo.",
    zh: "修改已保存，请勿重复提交。请修正验证发现的问题，或用 adt_undo 撤销。",
    ko: "변경은 저장되었으니 반복하지 마세요. 검증에서 발견된 문제를 수정하거나 adt_undo로 되돌리세요.",
  },
  verifyLater: {
    en: "The change is saved: do not repeat it. After fixing the cause, use adt_run_unit_tests or adt_run_atc.",
    zh: "修改已保存，请勿重复提交。排除原因后，请使用 adt_run_unit_tests 或 adt_run_atc。",
    ko: "변경은 저장되었으니 반복하지 마세요. 원인을 해결한 뒤 adt_run_unit_tests 또는 adt_run_atc를 사용하세요.",
  },
  lintSmallerSource: {
    en: "Lint a smaller source, or have SAP check it with adt_syntax_check or adt_run_atc.",
    zh: "请检查较小的源代码，或用 adt_syntax_check、adt_run_atc 交由 SAP 检查。",
    ko: "더 작은 소스를 검사하거나 adt_syntax_check 또는 adt_run_atc로 SAP에서 검사하세요.",
  },
  selectVersion: {
    en: "Call again with one of the listed versions.",
    zh: "请使用所列版本之一重新调用。",
    ko: "나열된 버전 중 하나로 다시 호출하세요.",
  },
  listDumps: {
    en: "Call adt_get_dumps without id, and copy an id from its list.",
    zh: "请不带 id 调用 adt_get_dumps，并从列表中复制 id。",
    ko: "id 없이 adt_get_dumps를 호출하고 목록에서 id를 복사하세요.",
  },
  businessDataBlocked: {
    en:
      "Read repository and Dictionary tables only. Only the user can allow business data, with ABAP_MCP_ALLOW_DATA=true.",
    zh: "请只读取资源库表和数据字典表。只有用户本人可以通过 ABAP_MCP_ALLOW_DATA=true 开放业务数据。",
    ko: "리포지토리와 딕셔너리 테이블만 조회하세요. 업무 데이터는 사용자만 ABAP_MCP_ALLOW_DATA=true로 열 수 있습니다.",
  },
  omitSecretTable: {
    en: "Omit that table. No setting allows it.",
    zh: "请不要读取该表。任何设置都无法开放它。",
    ko: "그 테이블은 제외하세요. 어떤 설정으로도 열 수 없습니다.",
  },
  readBaseTables: {
    en: "Check the name with adt_search_objects, or select from the underlying tables.",
    zh: "请用 adt_search_objects 核对名称，或直接查询底层的表。",
    ko: "adt_search_objects로 이름을 확인하거나 기반 테이블에서 직접 조회하세요.",
  },
  selectRepository: {
    en: "adt_git_repos lists the repositories. A new one is linked in abapGit.",
    zh: "adt_git_repos 可列出仓库。新仓库需在 abapGit 中关联。",
    ko: "adt_git_repos로 리포지토리 목록을 볼 수 있습니다. 새 리포지토리는 abapGit에서 연결합니다.",
  },
  pullInAbapGit: {
    en: "The user can pull in abapGit, which shows each object first.",
    zh: "用户可以在 abapGit 中拉取，它会先显示每个对象。",
    ko: "사용자가 abapGit에서 직접 pull하면 각 오브젝트를 먼저 확인할 수 있습니다.",
  },
  checkRepositoryBeforeRetry: {
    en: "Check the differences with adt_git_repos before you repeat the call.",
    zh: "重复调用之前，请先用 adt_git_repos 查看仍有哪些差异。",
    ko: "다시 호출하기 전에 adt_git_repos로 남은 차이를 확인하세요.",
  },
  describePull: (remote: string, packageName: string, objects: string) => ({
    en:
      `Pulling ${remote} overwrites package ${packageName} with the repository's state, and adt_undo cannot revert that. ` +
      `Objects known to differ: ${objects}. What is new in the remote may not be listed.`,
    zh:
      `拉取 ${remote} 会用仓库中的内容覆盖包 ${packageName}，且 adt_undo 无法撤销。已知有差异的对象：${objects}。远程仓库中新增的对象可能未列出。`,
    ko:
      `${remote}을(를) pull하면 패키지 ${packageName}을(를) 리포지토리 내용으로 덮어쓰며 adt_undo로 되돌릴 수 없습니다. ` +
      `차이가 확인된 오브젝트: ${objects}. 원격에 새로 생긴 오브젝트는 목록에 없을 수 있습니다.`,
  }),
  describePush: (remote: string, objects: string, author: string) => ({
    en: `Pushing publishes ${objects} to ${remote} as ${author}, and adt_undo cannot revert that.`,
    zh: `推送会以 ${author} 的名义将 ${objects} 发布到 ${remote}，且 adt_undo 无法撤销。`,
    ko: `push하면 ${objects}이(가) ${author} 명의로 ${remote}에 게시되며 adt_undo로 되돌릴 수 없습니다.`,
  }),
  implementClassrun: {
    en: "The active version must implement IF_OO_ADT_CLASSRUN~MAIN.",
    zh: "激活版本必须实现 IF_OO_ADT_CLASSRUN~MAIN。",
    ko: "활성 버전이 IF_OO_ADT_CLASSRUN~MAIN을 구현해야 합니다.",
  },
  checkEffectsBeforeRerun: {
    en: "The code may have run, wholly or in part. Check its effects, and adt_get_dumps, before you run it again.",
    zh: "代码可能已全部或部分执行。再次运行之前，请先检查其影响并查看 adt_get_dumps。",
    ko: "코드가 전부 또는 일부 실행되었을 수 있습니다. 다시 실행하기 전에 그 영향과 adt_get_dumps를 확인하세요.",
  },
} satisfies Messages;
