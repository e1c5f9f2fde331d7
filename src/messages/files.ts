import type { LocalizedText, Messages } from "./localized-text.ts";

export const fileMessages = {
  fixFile: {
    en: "Correct the file, then call again. Nothing was changed.",
    zh: "请修正该文件后重新调用。未做任何更改。",
    ko: "파일을 수정한 뒤 다시 호출하세요. 변경된 것은 없습니다.",
  },
  useWorkspacePath: {
    en: "Pass a path inside the directory that ABAP_MCP_WORKSPACE names.",
    zh: "请传入位于 ABAP_MCP_WORKSPACE 所指目录内的路径。",
    ko: "ABAP_MCP_WORKSPACE 디렉터리 안의 경로를 전달하세요.",
  },
  setWorkspace: {
    en: "Set ABAP_MCP_WORKSPACE to an existing directory.",
    zh: "请将 ABAP_MCP_WORKSPACE 设置为一个已存在的目录。",
    ko: "ABAP_MCP_WORKSPACE를 존재하는 디렉터리로 설정하세요.",
  },
  checkFileAccess: {
    en: "Check the path, its permissions and the free disk space, then call again.",
    zh: "请检查路径、权限和可用磁盘空间，然后重新调用。",
    ko: "경로, 권한, 디스크 여유 공간을 확인한 뒤 다시 호출하세요.",
  },
  splitDirectory: {
    en: "Process the subpackages in separate calls.",
    zh: "请分多次调用，分别处理各子包。",
    ko: "하위 패키지별로 나누어 호출하세요.",
  },
  changeFolderLogic: {
    en: "Set FOLDER_LOGIC in .abapgit.xml to FULL, or use a package with a fitting name.",
    zh: "请将 .abapgit.xml 中的 FOLDER_LOGIC 设为 FULL，或使用名称合适的包。",
    ko: ".abapgit.xml의 FOLDER_LOGIC을 FULL로 설정하거나 이름이 맞는 패키지를 사용하세요.",
  },
  useOtherDirectory: {
    en: "Pass another directory.",
    zh: "请传入另一个目录。",
    ko: "다른 디렉터리를 전달하세요.",
  },
  createTargetPackage: {
    en: "Create the package with adt_create_package, or pass an existing one.",
    zh: "请用 adt_create_package 创建该包，或传入已存在的包。",
    ko: "adt_create_package로 패키지를 만들거나 존재하는 패키지를 전달하세요.",
  },
  mergeRemoteChanges: {
    en: "Export again, which updates the files that you have not edited. Apply the diff to an edited file, " +
      "or move the object's files away before the export. Then import again.",
    zh: "请重新导出，未编辑过的文件会被更新。对已编辑的文件请应用该差异，或在导出前移走该对象的文件。然后重新导入。",
    ko:
      "다시 내보내면 편집하지 않은 파일이 갱신됩니다. 편집한 파일에는 diff를 적용하거나, 내보내기 전에 해당 오브젝트의 파일을 옮기세요. 그런 다음 다시 가져오세요.",
  },
  mergeRemoteDraft: {
    en:
      "An export fetches no drafts. Have the draft activated and export again, or apply the diff to the file. Then import again.",
    zh: "导出不会获取草稿。请先激活草稿并重新导出，或将该差异应用到文件。然后重新导入。",
    ko:
      "내보내기는 초안을 가져오지 않습니다. 초안을 활성화한 뒤 다시 내보내거나 파일에 diff를 적용하세요. 그런 다음 다시 가져오세요.",
  },
  keptLocalFiles: {
    en: "The files in conflicts differ from SAP and were kept. For SAP's version, delete them and export again.",
    zh: "conflicts 中的文件与 SAP 不同，已保留。如需 SAP 的版本，请删除它们后重新导出。",
    ko: "conflicts의 파일은 SAP와 달라 그대로 두었습니다. SAP 버전이 필요하면 삭제한 뒤 다시 내보내세요.",
  },
  warnOverwrite: (names: string): LocalizedText => ({
    en:
      `These objects exist in SAP, differ from the files and were never exported to this directory: ${names}. The import overwrites them.`,
    zh: `以下对象已存在于 SAP，与文件不同，且从未导出到此目录：${names}。导入将覆盖它们。`,
    ko:
      `다음 오브젝트는 SAP에 존재하고 파일과 다르며 이 디렉터리로 내보낸 적이 없습니다: ${names}. 가져오기가 이를 덮어씁니다.`,
  }),
  warnRecreation: (names: string): LocalizedText => ({
    en: `These objects were deleted in SAP since the export: ${names}. The import creates them again.`,
    zh: `以下对象在导出后已从 SAP 删除：${names}。导入将重新创建它们。`,
    ko: `다음 오브젝트는 내보낸 뒤 SAP에서 삭제되었습니다: ${names}. 가져오기가 다시 생성합니다.`,
  }),
  warnOmissions: (list: string): LocalizedText => ({
    en: `The import omits the following: ${list}.`,
    zh: `导入将略过以下内容：${list}。`,
    ko: `가져오기는 다음을 생략합니다: ${list}.`,
  }),
  warnLostAttributes: (names: string): LocalizedText => ({
    en: `The import removes attributes that the files cannot hold: ${names}.`,
    zh: `导入将移除文件无法保存的属性：${names}。`,
    ko: `가져오기는 파일에 담을 수 없는 속성을 제거합니다: ${names}.`,
  }),
} satisfies Messages;
