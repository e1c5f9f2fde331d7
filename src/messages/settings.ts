import type { Messages } from "./localized-text.ts";

export const settingsMessages = {
  addMissingSettings: (keys: string, file: string) => ({
    en:
      `Put ${keys} in ${file}, one KEY=value per line, or run "abap-adt-mcp init". Then call again; no restart is needed.`,
    zh: `请在 ${file} 中设置 ${keys}（每行一个 KEY=value），或运行 "abap-adt-mcp init"。然后重新调用，无需重启。`,
    ko:
      `${file} 파일에 ${keys} 값을 한 줄에 하나씩 KEY=value 형식으로 넣거나 "abap-adt-mcp init"을 실행하세요. 재시작 없이 다시 호출하면 됩니다.`,
  }),
  correctSetting: {
    en: "Correct the setting at that location, then call again. A change to a settings file needs no restart.",
    zh: "请在所示位置更正该设置，然后重新调用。修改设置文件后无需重启。",
    ko: "표시된 위치에서 설정을 고친 뒤 다시 호출하세요. 설정 파일을 바꾼 경우 재시작할 필요가 없습니다.",
  },
  correctSafetySetting: {
    en: "Ask the user to correct or remove the setting at that location. Nothing was changed; reading still works.",
    zh: "请用户在所示位置更正或删除该设置。未做任何更改；读取仍然可用。",
    ko: "표시된 위치의 설정을 고치거나 지우도록 사용자에게 요청하세요. 변경된 것은 없으며 읽기는 계속 가능합니다.",
  },
  fixUnreadableFile: {
    en: "Check the file's path and permissions, and save it as UTF-8 text. Then call again.",
    zh: "请检查文件的路径和权限，并将其保存为 UTF-8 文本，然后重新调用。",
    ko: "파일 경로와 권한을 확인하고 UTF-8 텍스트로 저장한 뒤 다시 호출하세요.",
  },
  productionIsReadOnly: {
    en: "A production system is never written. Make the change in the development system and transport it.",
    zh: "生产系统绝不允许写入。请在开发系统中修改，然后传输。",
    ko: "운영 시스템에는 절대 쓰지 않습니다. 개발 시스템에서 변경한 뒤 전송하세요.",
  },
  disableReadOnly: {
    en: "Nothing was changed. Only the user can allow writing, by setting ABAP_MCP_READONLY=false.",
    zh: "未做任何更改。只有用户可以通过设置 ABAP_MCP_READONLY=false 来允许写入。",
    ko: "변경된 것은 없습니다. 쓰기는 사용자가 ABAP_MCP_READONLY=false로 설정해야만 허용됩니다.",
  },
  qualityIsReadOnly: {
    en: "Make the change in the development system. The user can allow writing here with ABAP_MCP_READONLY=false.",
    zh: "请在开发系统中修改。用户可以设置 ABAP_MCP_READONLY=false 以允许写入此测试系统。",
    ko: "개발 시스템에서 변경하세요. 사용자가 ABAP_MCP_READONLY=false로 설정하면 이 품질 시스템에도 쓸 수 있습니다.",
  },
} satisfies Messages;
