import type { Messages } from "./localized-text.ts";

export const hostMessages = {
  // The first five keys are the values of `Outcome.change`, which indexes them.
  added: (name: string, file: string) => ({
    en: `Added "${name}" to ${file}`,
    zh: `已将 "${name}" 添加到 ${file}`,
    ko: `"${name}" 항목을 추가했습니다: ${file}`,
  }),
  updated: (name: string, file: string) => ({
    en: `Updated "${name}" in ${file}`,
    zh: `已更新 ${file} 中的 "${name}"`,
    ko: `"${name}" 항목을 갱신했습니다: ${file}`,
  }),
  unchanged: (name: string, file: string) => ({
    en: `"${name}" is already in ${file}`,
    zh: `"${name}" 已存在于 ${file}`,
    ko: `"${name}" 항목이 이미 있습니다: ${file}`,
  }),
  removed: (name: string, file: string) => ({
    en: `Removed "${name}" from ${file}`,
    zh: `已从 ${file} 中删除 "${name}"`,
    ko: `"${name}" 항목을 삭제했습니다: ${file}`,
  }),
  absent: (name: string, file: string) => ({
    en: `Nothing to remove: "${name}" is not in ${file}`,
    zh: `无需删除：${file} 中没有 "${name}"`,
    ko: `삭제할 "${name}" 항목이 없습니다: ${file}`,
  }),
  warnNotConfigured: (file: string) => ({
    en: `The SAP connection is not ready yet: run "abap-adt-mcp init", or edit ${file}`,
    zh: `SAP 连接尚未就绪：请运行 "abap-adt-mcp init"，或编辑 ${file}`,
    ko: `SAP 연결이 아직 준비되지 않았습니다. "abap-adt-mcp init"을 실행하거나 다음 파일을 편집하세요: ${file}`,
  }),
  restartHost: (host: string) => ({
    en: `Restart ${host} to load the server.`,
    zh: `请重启 ${host} 以加载服务器。`,
    ko: `서버를 불러오려면 ${host} 프로그램을 다시 시작하세요.`,
  }),
  pressTrust: {
    en: "Restart WorkBuddy, then press Trust on the new server in its MCP settings.",
    zh: "请重启 WorkBuddy，然后在 MCP 设置中对新服务器点击“信任”。",
    ko: "WorkBuddy를 다시 시작한 뒤 MCP 설정에서 새 서버의 Trust를 누르세요.",
  },
  restartClaudeDesktop: {
    en: "Quit Claude Desktop from its tray or menu bar icon and start it again; closing the window is not enough.",
    zh: "请从托盘或菜单栏图标退出 Claude Desktop 后重新启动；仅关闭窗口是不够的。",
    ko: "트레이나 메뉴 막대 아이콘에서 Claude Desktop을 종료한 뒤 다시 시작하세요. 창만 닫으면 적용되지 않습니다.",
  },
  listKnownHosts: (hosts: string) => ({
    en: `Choose one of: ${hosts}.`,
    zh: `请选择以下之一：${hosts}。`,
    ko: `다음 중 하나를 선택하세요: ${hosts}.`,
  }),
  useValidName: {
    en: "Use up to 64 ASCII letters, digits, - and _, starting with a letter or digit.",
    zh: "请使用最多 64 个英文字母、数字、- 和 _，并以字母或数字开头。",
    ko: "영문자나 숫자로 시작하고 영문자, 숫자, -, _로 이루어진 64자 이내의 이름을 쓰세요.",
  },
  editFileManually: {
    en: "The file is unchanged. Correct it and try again, or edit it yourself: --print shows the entry.",
    zh: "文件未被改动。请更正后重试，或自行编辑：--print 可显示该条目。",
    ko: "파일은 그대로 두었습니다. 고친 뒤 다시 시도하거나 직접 편집하세요. --print로 항목을 볼 수 있습니다.",
  },
  useOtherName: {
    en: "The file is unchanged. Choose another name with --name, or remove that entry yourself.",
    zh: "文件未被改动。请用 --name 选择其他名称，或自行删除该条目。",
    ko: "파일은 그대로 두었습니다. --name으로 다른 이름을 정하거나 해당 항목을 직접 삭제하세요.",
  },
  specifyEntryName: (name: string) => ({
    en: `The file is unchanged. Add --name ${name} if you mean that entry, or another name to have both.`,
    zh: `文件未被改动。如确指该条目，请加上 --name ${name}；如需两者并存，请使用其他名称。`,
    ko: `파일은 그대로 두었습니다. 그 항목이 맞다면 --name ${name} 옵션을 붙이고, 둘 다 쓰려면 다른 이름을 지정하세요.`,
  }),
} satisfies Messages;
