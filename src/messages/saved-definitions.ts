import type { Messages } from "./localized-text.ts";

export const savedDefinitionMessages = {
  compareStoredDefinition: {
    en: "Read the object to see what SAP stored, and correct or omit these values.",
    zh: "请读取该对象以查看 SAP 实际保存的内容，然后更正或省略这些值。",
    ko: "오브젝트를 읽어 SAP가 저장한 내용을 확인한 뒤 이 값을 수정하거나 생략하세요.",
  },
  activateTableFirst: (table: string) => ({
    en: `Review the draft of ${table} and activate it first.`,
    zh: `请先检查并激活 ${table} 的未激活版本。`,
    ko: `먼저 ${table}의 비활성 버전을 검토하고 활성화하세요.`,
  }),
  warnUniqueIndex: (index: string, table: string, fields: string) => ({
    en:
      `Table ${table} has or may have rows. With index ${index}, ${fields} must be unique in every client, and a database conversion permanently deletes duplicate rows.`,
    zh:
      `表 ${table} 含有或可能含有数据行。有了索引 ${index} 后，${fields} 在每个集团中都必须唯一，数据库转换会永久删除重复行。`,
    ko:
      `테이블 ${table}에 행이 있거나 있을 수 있습니다. 인덱스 ${index}이(가) 있으면 ${fields}은(는) 모든 클라이언트에서 고유해야 하며, 데이터베이스 변환 시 중복 행이 영구적으로 삭제됩니다.`,
  }),
  removeDuplicates: {
    en: "Remove the duplicate rows in every client, add fields to the index, or set uniqueIndex to false.",
    zh: "请删除所有集团中的重复行、为索引添加字段，或将 uniqueIndex 设为 false。",
    ko: "모든 클라이언트에서 중복 행을 제거하거나, 인덱스에 필드를 추가하거나, uniqueIndex를 false로 설정하세요.",
  },
} satisfies Messages;
