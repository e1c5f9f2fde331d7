import type { Messages } from "./localized-text.ts";

interface ReleaseSummary {
  request: string;
  target: string;
  tasks: string;
  count: number;
  objects: string;
}

export const transportMessages = {
  describeRelease: ({ request, target, tasks, count, objects }: ReleaseSummary) => ({
    en: `Request ${request} would be released ${target ? `to ${target}` : "without a target system"}, ` +
      `which cannot be undone. Tasks released first: ${tasks || "none"}. Objects (${count}): ${objects || "none"}.`,
    zh: `将释放请求 ${request}（${target ? `目标系统 ${target}` : "无目标系统"}），此操作无法撤销。` +
      `先释放的任务：${tasks || "无"}。对象（${count} 个）：${objects || "无"}。`,
    ko:
      `요청 ${request}이(가) 릴리스되며(${
        target ? `대상 시스템 ${target}` : "대상 시스템 없음"
      }) 되돌릴 수 없습니다. ` +
      `먼저 릴리스되는 태스크: ${tasks || "없음"}. 오브젝트(${count}개): ${objects || "없음"}.`,
  }),
  describeImportRisks: (count: number, risks: string) => ({
    en: `Import risks (${count}): ${risks}.`,
    zh: `导入风险（${count} 项）：${risks}。`,
    ko: `임포트 위험(${count}건): ${risks}.`,
  }),
  describeNotChecked: (count: number, reasons: string) => ({
    en: `Not checked (${count}): ${reasons}.`,
    zh: `未检查（${count} 项）：${reasons}。`,
    ko: `점검하지 못한 항목(${count}건): ${reasons}.`,
  }),
  inactiveObjectsUnknown: {
    en: "The request could not be checked for inactive objects, on which a release fails or hangs.",
    zh: "无法检查该请求中是否有未激活的对象；若有，释放会失败或无响应。",
    ko: "요청에 비활성 오브젝트가 있는지 확인하지 못했습니다. 있으면 릴리스가 실패하거나 응답하지 않습니다.",
  },
  activateBeforeRelease: {
    en: "Activate them with adt_activate_object, then release again. Nothing was released.",
    zh: "请用 adt_activate_object 激活这些对象后再次释放。未释放任何内容。",
    ko: "adt_activate_object로 활성화한 뒤 다시 릴리스하세요. 아무것도 릴리스되지 않았습니다.",
  },
  repeatRelease: {
    en: "Repeat the call, which asks about the current objects. Tasks that were released stay released.",
    zh: "请重复调用，届时会就当前对象再次询问。已释放的任务保持已释放状态。",
    ko: "호출을 반복하면 현재 오브젝트에 대해 다시 묻습니다. 이미 릴리스된 태스크는 그대로 유지됩니다.",
  },
  askOwnersToRelease: (owners: string) => ({
    en: `Ask ${owners} to release what they own. Nothing was released.`,
    zh: `请让 ${owners} 自行释放其请求或任务。未释放任何内容。`,
    ko: `${owners}에게 본인의 요청이나 태스크를 릴리스해 달라고 하세요. 아무것도 릴리스되지 않았습니다.`,
  }),
  releaseInSe09: {
    en: "The user can release it in transaction SE09.",
    zh: "用户可以在事务 SE09 中释放它。",
    ko: "사용자가 트랜잭션 SE09에서 릴리스할 수 있습니다.",
  },
  fixReleaseFindings: {
    en: "Fix the findings, then release again. Tasks that were released stay released.",
    zh: "请修正检查结果指出的问题后再次释放。已释放的任务保持已释放状态。",
    ko: "점검 결과의 문제를 고친 뒤 다시 릴리스하세요. 이미 릴리스된 태스크는 그대로 유지됩니다.",
  },
  checkRequestState: {
    en: "adt_get_transports shows the request's state.",
    zh: "adt_get_transports 可显示该请求的状态。",
    ko: "adt_get_transports로 요청의 상태를 볼 수 있습니다.",
  },
  checkRequestBeforeRetry: {
    en: "Check adt_get_transports or SE09 before you repeat the call.",
    zh: "重复调用之前，请先用 adt_get_transports 或在 SE09 中查看。",
    ko: "호출을 반복하기 전에 adt_get_transports나 SE09에서 확인하세요.",
  },
  writeWithoutRequest: {
    en: "Make the change without a transport.",
    zh: "请直接修改，无需指定传输请求。",
    ko: "전송 요청 없이 변경하세요.",
  },
} satisfies Messages;
