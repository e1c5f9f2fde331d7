import type { Messages } from "./localized-text.ts";

export const dictionaryMessages = {
  askForInputs: (names: string) => ({
    en: `Still needed: ${names}. Ask the user, then call again with them.`,
    zh: `还需要：${names}。请询问用户，然后带上这些参数重新调用。`,
    ko: `아직 필요한 입력: ${names}. 사용자에게 물어본 뒤 이를 지정해 다시 호출하세요.`,
  }),
  provideInputsLabel: { en: "Add the missing inputs", zh: "补充缺少的输入", ko: "누락된 입력 제공" },
  provideInputsDescription: {
    en: "Repeat the call with them. Nothing has been created yet.",
    zh: "带上这些输入重复调用。目前尚未创建任何对象。",
    ko: "해당 입력을 넣어 호출을 반복합니다. 아직 아무것도 생성되지 않았습니다.",
  },
  nameLabel: { en: "Name", zh: "名称", ko: "이름" },
  describeNameLimit: (limit: string) => ({
    en: `In the customer namespace (Z…, Y…), at most ${limit} characters`,
    zh: `使用客户命名空间（Z…、Y…），最多 ${limit} 个字符`,
    ko: `고객 네임스페이스(Z…, Y…), 최대 ${limit}자`,
  }),
  descriptionLabel: { en: "Description", zh: "描述", ko: "설명" },
  describeDescriptionLimit: (limit: string) => ({
    en: `A short text of at most ${limit} characters`,
    zh: `简短文本，最多 ${limit} 个字符`,
    ko: `최대 ${limit}자의 짧은 텍스트`,
  }),
  superPackageLabel: { en: "Parent package", zh: "上级包", ko: "상위 패키지" },
  superPackageHint: {
    en: "An existing package; $TMP for a local one",
    zh: "一个已有的包；本地包用 $TMP",
    ko: "기존 패키지. 로컬 패키지는 $TMP",
  },
  dataTypeLabel: { en: "Data type", zh: "数据类型", ko: "데이터 타입" },
  lengthLabel: { en: "Length", zh: "长度", ko: "길이" },
  lengthHint: {
    en: "The number of characters or digits, decimals included",
    zh: "字符数或位数，含小数位",
    ko: "소수 자릿수를 포함한 문자 수 또는 자릿수",
  },
  domainLabel: { en: "Domain", zh: "域", ko: "도메인" },
  domainHint: {
    en: "An existing domain, which gives the type and length",
    zh: "一个已有的域，类型和长度取自该域",
    ko: "타입과 길이를 가져올 기존 도메인",
  },
  fieldsLabel: { en: "Fields", zh: "字段", ko: "필드" },
  fieldsHint: {
    en: "Each field needs a name and a type (a data element, or e.g. char(10)); key fields need key: true.",
    zh: "为每个字段指定 name 和 type（数据元素或 char(10) 等），主键字段加上 key: true。",
    ko: "각 필드에 name과 type(데이터 엘리먼트 또는 char(10) 등)을, 키 필드에는 key: true를 지정하세요.",
  },
  createDomainFirst: {
    en: "Create it with adt_create_domain, or name an existing one. Nothing was created.",
    zh: "请用 adt_create_domain 创建该域，或指定已有的域。未创建任何对象。",
    ko: "adt_create_domain으로 만들거나 기존 도메인을 지정하세요. 아무것도 생성되지 않았습니다.",
  },
  useMasterLanguage: {
    en: "Check that SAP_LANGUAGE is the object's original language, then write these texts again.",
    zh: "请确认 SAP_LANGUAGE 是该对象的原始语言，然后重新写入这些文本。",
    ko: "SAP_LANGUAGE가 해당 객체의 원본 언어인지 확인한 뒤 이 텍스트를 다시 쓰세요.",
  },
  fixDefinition: {
    en:
      "Correct the JSON and call again. adt_read_source on an object of this type shows the format. An omitted key keeps its value.",
    zh: "请修正 JSON 后重新调用。用 adt_read_source 读取同类对象可查看格式。省略的键保持原值。",
    ko:
      "JSON을 고쳐 다시 호출하세요. 같은 유형의 오브젝트를 adt_read_source로 읽으면 형식을 볼 수 있습니다. 생략한 키는 값이 유지됩니다.",
  },
  useTableReference: (name: string) => ({
    en: `Name it as "TABLE ${name}". Where the release has no table service, use SE11.`,
    zh: `请以 "TABLE ${name}" 指定。若该版本没有表服务，请使用 SE11。`,
    ko: `"TABLE ${name}"(으)로 지정하세요. 테이블 서비스가 없는 릴리스에서는 SE11을 사용하세요.`,
  }),
  warnUnknownDependents: (object: string, losses: string) => ({
    en: `Not all tables built on ${object} could be found, and their data would be lost permanently: ${losses}.`,
    zh: `无法找出基于 ${object} 的所有表，其中的数据将永久丢失：${losses}。`,
    ko: `${object}을(를) 사용하는 테이블을 모두 찾지 못했으며 그 데이터가 영구히 손실됩니다: ${losses}.`,
  }),
  warnRowsInOtherClients: (table: string, clients: string, losses: string) => ({
    en:
      `Table ${table} is empty in this client, but its rows in client ${clients} cannot be counted, and their data would be lost permanently: ${losses}.`,
    zh: `表 ${table} 在当前集团为空，但无法统计集团 ${clients} 中的行数，其中的数据将永久丢失：${losses}。`,
    ko:
      `테이블 ${table}은(는) 현재 클라이언트에서 비어 있지만 클라이언트 ${clients}의 행 수는 셀 수 없으며 그 데이터가 영구히 손실됩니다: ${losses}.`,
  }),
} satisfies Messages;
