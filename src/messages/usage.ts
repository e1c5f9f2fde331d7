import type { Messages } from "./localized-text.ts";

export const usageMessages = {
  pickMember: {
    en: "Pass one of the candidates. adt_get_object_structure lists the members.",
    zh: "请传入 candidates 之一。adt_get_object_structure 可列出成员。",
    ko: "candidates 중 하나를 전달하세요. adt_get_object_structure로 멤버를 나열할 수 있습니다.",
  },
  omitMember: {
    en: "Pass the object that declares the member, or omit member.",
    zh: "请传入声明该成员的对象，或省略 member。",
    ko: "멤버를 선언한 오브젝트를 전달하거나 member를 생략하세요.",
  },
  pickSymbol: {
    en: "Pass a name that occurs in the source, such as one of the candidates.",
    zh: "请传入源代码中出现的名称，例如 candidates 之一。",
    ko: "candidates 중 하나처럼 소스에 나오는 이름을 전달하세요.",
  },
} satisfies Messages;
