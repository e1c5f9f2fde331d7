import type { Messages } from "./localized-text.ts";

export const repositoryMessages = {
  correctCatalog: {
    en: "Correct that entry of the SAP_ICF_CATALOG file and call again. No restart is needed.",
    zh: "请更正 SAP_ICF_CATALOG 文件中的该条目后重新调用，无需重启。",
    ko: "SAP_ICF_CATALOG 파일의 해당 항목을 수정한 뒤 다시 호출하세요. 재시작은 필요 없습니다.",
  },
  correctCatalogPath: {
    en: "Point SAP_ICF_CATALOG at a readable JSON file, or remove the setting.",
    zh: "请将 SAP_ICF_CATALOG 指向可读取的 JSON 文件，或删除该设置。",
    ko: "SAP_ICF_CATALOG에 읽을 수 있는 JSON 파일을 지정하거나 설정을 제거하세요.",
  },
  catalogUnused: {
    en: 'ADT answered, so the names in SAP_ICF_CATALOG were not used. They need SAP_ICF_URL and "backend": "icf".',
    zh: '由 ADT 应答，因此未使用 SAP_ICF_CATALOG 中的名称。需设置 SAP_ICF_URL 和 "backend": "icf"。',
    ko: 'ADT가 응답했으므로 SAP_ICF_CATALOG의 이름은 쓰이지 않았습니다. SAP_ICF_URL과 "backend": "icf"가 필요합니다.',
  },
  useAdtForVersions: {
    en: "The service has versions of programs and includes only. " +
      'For other types, a user with ADT rights can set "get_version_source": {"backend": "adt"} in SAP_ICF_CATALOG.',
    zh: "该服务仅提供程序和包含程序的版本。" +
      '对于其他类型，有 ADT 权限的用户可在 SAP_ICF_CATALOG 中设置 "get_version_source": {"backend": "adt"}。',
    ko: "서비스는 프로그램과 인클루드의 버전만 제공합니다. " +
      '다른 유형은 ADT 권한이 있으면 SAP_ICF_CATALOG에 "get_version_source": {"backend": "adt"}를 설정하세요.',
  },
  useAdtForClasses: {
    en: 'Check the name. A user with ADT rights can set "get_program_source": {"backend": "adt"} in SAP_ICF_CATALOG.',
    zh: '请核对名称。有 ADT 权限的用户可在 SAP_ICF_CATALOG 中设置 "get_program_source": {"backend": "adt"}。',
    ko: '이름을 확인하세요. ADT 권한이 있으면 SAP_ICF_CATALOG에 "get_program_source": {"backend": "adt"}를 설정하세요.',
  },
  correctInferredNames: {
    en: "This method's name and parameters are inferred. The service's owner can correct them in SAP_ICF_CATALOG.",
    zh: "此方法的名称和参数是推断得出的。服务负责人可在 SAP_ICF_CATALOG 中更正。",
    ko: "이 메서드의 이름과 파라미터는 추정한 것입니다. 서비스 담당자가 SAP_ICF_CATALOG에서 바로잡을 수 있습니다.",
  },
  checkService: {
    en: "Check the service's address, that its node is active in SICF, and ST22 for a dump. " +
      "SAP_ICF_CATALOG can rename a method or send it to ADT.",
    zh:
      "请检查服务地址、其节点是否已在 SICF 中激活，并在 ST22 中查看转储。SAP_ICF_CATALOG 可重命名方法或改由 ADT 应答。",
    ko: "서비스 주소, SICF의 노드 활성화 여부, ST22의 덤프를 확인하세요. " +
      "SAP_ICF_CATALOG로 메서드 이름을 바꾸거나 ADT로 보낼 수 있습니다.",
  },
  checkServiceAuthorization: {
    en: "Check the user, the client, whether the account is locked, and its authorization for the ICF node (SU53).",
    zh: "请检查用户、客户端、账户是否被锁定，以及其对该 ICF 节点的权限（SU53）。",
    ko: "사용자, 클라이언트, 계정 잠금 여부, ICF 노드에 대한 권한(SU53)을 확인하세요.",
  },
  setServiceUrl: {
    en: "Set SAP_ICF_URL to the service's node.",
    zh: "请将 SAP_ICF_URL 设置为该服务的节点。",
    ko: "SAP_ICF_URL을 서비스 노드로 설정하세요.",
  },
  requestSqlAuthorization: {
    en: "SQL over ADT needs S_ADT_RES and table display rights (S_TABU_DIS or S_TABU_NAM).",
    zh: "通过 ADT 执行 SQL 需要 S_ADT_RES 和表显示权限（S_TABU_DIS 或 S_TABU_NAM）。",
    ko: "ADT로 SQL을 실행하려면 S_ADT_RES와 테이블 조회 권한(S_TABU_DIS 또는 S_TABU_NAM)이 필요합니다.",
  },
  narrowList: {
    en: "Narrow the filter, or raise max_rows.",
    zh: "请缩小筛选范围，或调大 max_rows。",
    ko: "필터를 좁히거나 max_rows를 늘리세요.",
  },
  checkObjectName: {
    en: "Check the name with get_object_type or a list tool.",
    zh: "请用 get_object_type 或列表工具核对名称。",
    ko: "get_object_type 또는 목록 도구로 이름을 확인하세요.",
  },
  useListTool: (tool: string) => ({
    en: `${tool} lists valid values.`,
    zh: `可用 ${tool} 查看现有项。`,
    ko: `${tool}(으)로 목록을 확인하세요.`,
  }),
} satisfies Messages;
