import type { Messages } from "./localized-text.ts";

export const selftestMessages = {
  confirmRun: (system: string, namePrefix: string, packageName: string) => ({
    en: `Create, change and delete about 25 local objects named ${namePrefix}* in ${packageName} on ${system}?`,
    zh: `是否在 ${system} 的 ${packageName} 中创建、修改并删除约 25 个名为 ${namePrefix}* 的本地对象？`,
    ko: `${system}의 ${packageName}에서 이름이 ${namePrefix}*인 로컬 오브젝트 약 25개를 생성, 변경, 삭제할까요?`,
  }),
  passYes: {
    en: "Run the command in a terminal, or pass --yes to agree.",
    zh: "请在终端中运行此命令，或传入 --yes 表示同意。",
    ko: "터미널에서 명령을 실행하거나 --yes로 동의하세요.",
  },
  useReadOnly: {
    en: "Nothing was changed. selftest --read-only tests the reads alone.",
    zh: "未做任何更改。selftest --read-only 仅测试读取操作。",
    ko: "아무것도 변경되지 않았습니다. selftest --read-only는 읽기만 테스트합니다.",
  },
  permitPrefix: {
    en: "Add a customer prefix, such as ZST, to ABAP_MCP_ALLOWED_PREFIXES.",
    zh: "请在 ABAP_MCP_ALLOWED_PREFIXES 中添加客户前缀，例如 ZST。",
    ko: "ABAP_MCP_ALLOWED_PREFIXES에 ZST 같은 고객 접두사를 추가하세요.",
  },
  chooseLocalPackage: {
    en: "Pass --package with a local package that ABAP_MCP_ALLOWED_PACKAGES permits. The self-test uses no transport.",
    zh: "请通过 --package 指定 ABAP_MCP_ALLOWED_PACKAGES 允许的本地包。自检不使用传输请求。",
    ko:
      "--package로 ABAP_MCP_ALLOWED_PACKAGES가 허용하는 로컬 패키지를 지정하세요. 자체 테스트는 전송 요청을 사용하지 않습니다.",
  },
  chooseReportFile: {
    en: "Pass --report with a writable file in an existing directory.",
    zh: "请通过 --report 指定现有目录中的可写文件。",
    ko: "--report로 기존 디렉터리의 쓰기 가능한 파일을 지정하세요.",
  },
  attachReport: {
    en: "Attach the report file to a bug report.",
    zh: "请将报告文件附加到缺陷报告中。",
    ko: "보고서 파일을 버그 보고에 첨부하세요.",
  },
  deleteManually: {
    en: "Inspect the object, and delete it yourself if nobody needs it.",
    zh: "请检查该对象，如无人需要，请自行删除。",
    ko: "오브젝트를 확인하고 필요한 사람이 없으면 직접 삭제하세요.",
  },
  stopping: {
    en: "Stopping, and deleting the test objects. Press Ctrl-C again to leave that to the next run.",
    zh: "正在停止并删除测试对象。再次按 Ctrl-C 可留待下次运行时删除。",
    ko: "중지하고 테스트 오브젝트를 삭제하는 중입니다. Ctrl-C를 다시 누르면 다음 실행에서 삭제합니다.",
  },
  reportRemainingObjects: (uris: string) => ({
    en: `These objects may remain. The next selftest without --read-only deletes them: ${uris}`,
    zh: `以下对象可能仍然存在。下次运行不带 --read-only 的 selftest 时将删除它们：${uris}`,
    ko: `다음 오브젝트가 남아 있을 수 있습니다. 다음에 --read-only 없이 selftest를 실행하면 삭제됩니다: ${uris}`,
  }),
} satisfies Messages;
