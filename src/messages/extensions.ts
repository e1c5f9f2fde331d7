import type { Messages } from "./localized-text.ts";

export const extensionMessages = {
  warnExtension: (extension: string, host: string) => ({
    en: `The ${extension} extends ${host}, which is not a permitted object, and changes it for all of its users.`,
    zh: `${extension} 会扩展 ${host}。该对象不在允许范围内，且此扩展会影响它的所有使用者。`,
    ko: `${extension}은(는) 허용된 오브젝트가 아닌 ${host}을(를) 확장하며, 이를 사용하는 모든 곳에 영향을 줍니다.`,
  }),
  permitUserExit: (name: string, prefixes: string) => ({
    en:
      `${name} is named like a user exit. Only the user can permit it, by setting ABAP_MCP_ALLOWED_PREFIXES=${prefixes} (and adding its package to ABAP_MCP_ALLOWED_PACKAGES, if that is set). SAP treats the edit as a modification; adt_find_enhancements lists the alternatives.`,
    zh:
      `${name} 的名称符合用户出口的命名规则。只有用户本人可以通过设置 ABAP_MCP_ALLOWED_PREFIXES=${prefixes} 来允许它（如果设置了 ABAP_MCP_ALLOWED_PACKAGES，还需加入它的包）。SAP 会将此编辑视为修改；adt_find_enhancements 可列出替代方案。`,
    ko:
      `${name}은(는) 사용자 Exit 형식의 이름입니다. 사용자만 ABAP_MCP_ALLOWED_PREFIXES=${prefixes} 설정으로 허용할 수 있습니다(ABAP_MCP_ALLOWED_PACKAGES가 설정되어 있으면 해당 패키지도 추가). SAP는 이 편집을 수정(modification)으로 취급합니다. 대안은 adt_find_enhancements로 확인하세요.`,
  }),
  findEnhancements: {
    en: "adt_find_enhancements lists the BAdIs and enhancement options of an object, and the filters of a BAdI.",
    zh: "adt_find_enhancements 可列出对象的 BAdI 和增强选项，以及 BAdI 的过滤器。",
    ko: "adt_find_enhancements로 오브젝트의 BAdI와 확장 옵션, BAdI의 필터를 확인할 수 있습니다.",
  },
  createPluginPerOption: {
    en: "Keep the ENHANCEMENT and ENDENHANCEMENT lines. For another option, create another ENHO object.",
    zh: "请保留 ENHANCEMENT 和 ENDENHANCEMENT 行。如需使用其他增强选项，请另建一个 ENHO 对象。",
    ko: "ENHANCEMENT와 ENDENHANCEMENT 줄은 그대로 두세요. 다른 옵션에는 별도의 ENHO 오브젝트를 만드세요.",
  },
  editPluginItself: {
    en: "Remove the block. To change a plug-in, edit the objectUri that adt_read_source lists under plugins.",
    zh: "请删除该代码块。如需修改插件，请编辑 adt_read_source 在 plugins 下列出的 objectUri。",
    ko: "해당 블록을 제거하세요. 플러그인을 변경하려면 adt_read_source가 plugins에 표시한 objectUri를 편집하세요.",
  },
  readPluginInHost: {
    en: "If it is a source plug-in, read the source that it enhances: adt_read_source lists its code under plugins.",
    zh: "如果它是源代码插件，请读取被其增强的源代码：adt_read_source 会在 plugins 下列出插件代码。",
    ko: "소스 플러그인이라면 확장 대상 소스를 읽으세요. adt_read_source가 plugins에 그 코드를 표시합니다.",
  },
  passProgram: {
    en: "Pass the program, class or function group as objectUri.",
    zh: "请将程序、类或函数组作为 objectUri 传入。",
    ko: "프로그램, 클래스 또는 함수 그룹을 objectUri로 전달하세요.",
  },
} satisfies Messages;
