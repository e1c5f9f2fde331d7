// A short dump as transaction ST22 lists it.
import { Buffer } from "node:buffer";
import { type LocalizedText, localizeText } from "../sap-error.ts";
import { type Dump, INSTANCE } from "../state/dumps.ts";
import { formatTimestamp } from "../state/objects.ts";
import { escapeXml } from "../xml.ts";

const WIDTH = 98;
const SEPARATOR_LINE = "-".repeat(WIDTH + 2);
const SYSTEM_CATEGORY = { order: 1, EN: "System Environment", DE: "Systemumgebung" };
const USER_CATEGORY = { order: 2, EN: "User View", DE: "Anwendersicht" };
const DEVELOPER_CATEGORY = { order: 3, EN: "ABAP Developer View", DE: "ABAP-Entwicklersicht" };

export function formatDumpTime({ at }: Dump): { date: string; time: string } {
  return { date: at.toISOString().slice(0, 10).split("-").reverse().join("."), time: at.toISOString().slice(11, 19) };
}

function renderSourceExtract({ lines, line }: Dump): string[] {
  const firstLine = Math.max(1, line - 30);
  const extract = lines.slice(firstLine - 1, line + 19).map((text, index) =>
    `${firstLine + index === line ? ">>>>>" : String(firstLine + index).padStart(5)}|${text}`
  );
  return ["Line |SourceCde", SEPARATOR_LINE, ...extract];
}

function renderSystemFields(dump: Dump): string[] {
  const [date, time] = [formatTimestamp(dump.at).slice(0, 8), formatTimestamp(dump.at).slice(8)];
  const fields = {
    "SY-SUBRC": "0",
    "SY-TABIX": "1",
    "SY-MSGV1": "",
    "SY-DATUM": date,
    "SY-UZEIT": time,
    ...dump.systemFields,
  };
  return [
    "Name    |Val.",
    SEPARATOR_LINE,
    ...Object.entries(fields).map(([name, value]) => `${name.padEnd(8)}|${value}`),
  ];
}

function renderVariables({ variables: renderVariables, eventType, event }: Dump): string[] {
  const values = Object.entries(renderVariables).flatMap((
    [name, value],
  ) => [name, `    ${value}`, `    ${Buffer.from(value, "utf16le").toString("hex").toUpperCase()}`]);
  return [
    "Name",
    "    Val.",
    SEPARATOR_LINE,
    `No.       1 Ty.          ${eventType}`,
    `Name  ${event}`,
    SEPARATOR_LINE,
    ...values,
  ];
}

function renderCallStack({ eventType, program, includeName, line, event }: Dump): string[] {
  const formatRow = (...[number, type, main, include, lineNumber]: [string, string, string, string, string]) =>
    `${number.padStart(5)} ${type.padEnd(12)} ${main.padEnd(35)} ${include.padEnd(35)} ${lineNumber.padStart(5)}`;
  const headerLines = [formatRow("No.  ", "Ty.", "Program", "Include", "Line"), "      Name", SEPARATOR_LINE];
  return [...headerLines, formatRow("1", eventType, program, includeName, String(line)), `      ${event}`];
}

const indentParagraphs = (...paragraphs: string[]) =>
  paragraphs.flatMap((text) => text.split("\n")).map((line) => `    ${line}`);

interface Chapter {
  name: string;
  title: LocalizedText;
  category: typeof USER_CATEGORY;
  renderBody(dump: Dump): string[];
  inSummary?: true;
}

const chapters: Chapter[] = [{
  name: "kap0",
  title: { EN: "Short Text", DE: "Kurztext" },
  category: DEVELOPER_CATEGORY,
  renderBody: ({ shortText }) => indentParagraphs(shortText),
  inSummary: true,
}, {
  name: "kap1",
  title: { EN: "What happened?", DE: "Was ist passiert?" },
  category: USER_CATEGORY,
  renderBody: ({ program }) =>
    indentParagraphs(
      "Error in the ABAP application program.",
      "",
      `The current ABAP program "${program}" had to be terminated.`,
    ),
  inSummary: true,
}, {
  name: "kap2",
  title: { EN: "What can you do?", DE: "Was können Sie tun?" },
  category: USER_CATEGORY,
  renderBody: () =>
    indentParagraphs("Note which actions and entries caused the error, and contact your SAP administrator."),
}, {
  name: "kap3",
  title: { EN: "Error analysis", DE: "Fehleranalyse" },
  category: DEVELOPER_CATEGORY,
  renderBody: ({ exception, analysis }) =>
    indentParagraphs(
      ...exception ? [`An exception has occurred which is assigned to class '${exception}'.`] : [],
      analysis,
    ),
  inSummary: true,
}, {
  name: "kap4",
  title: { EN: "How to correct the error", DE: "Hinweise zur Fehlerbehebung" },
  category: DEVELOPER_CATEGORY,
  renderBody: ({ error, program }) =>
    indentParagraphs("Search for SAP Notes with these terms:", `"${error}" "${program}"`),
}, {
  name: "kap5",
  title: SYSTEM_CATEGORY,
  category: SYSTEM_CATEGORY,
  renderBody: () => indentParagraphs(`Application server... "${INSTANCE}"`),
}, {
  name: "kap6",
  title: { EN: "User and Transaction", DE: "Benutzer und Transaktion" },
  category: SYSTEM_CATEGORY,
  renderBody: ({ user }) => indentParagraphs("Client.............. 001", `User................ "${user}"`),
}, {
  name: "kap7",
  title: { EN: "Information on where terminated", DE: "Informationen zur Abbruchstelle" },
  category: DEVELOPER_CATEGORY,
  renderBody: ({ program, event, line, includeName }) =>
    indentParagraphs(
      `The termination occurred in ABAP program "${program}",\nin "${event}".\n`,
      `In the source code, the termination point is in line ${line} of (Include)\nprogram "${includeName}".`,
    ),
  inSummary: true,
}, {
  name: "kap8",
  title: { EN: "Source Code Extract", DE: "Ausschnitt Quelltext" },
  category: DEVELOPER_CATEGORY,
  renderBody: renderSourceExtract,
}, {
  name: "kap9",
  title: { EN: "Contents of system fields", DE: "Inhalt der Systemfelder" },
  category: DEVELOPER_CATEGORY,
  renderBody: renderSystemFields,
}, {
  name: "kap11",
  title: { EN: "Active Calls/Events", DE: "Aktive Aufrufe / Ereignisse" },
  category: DEVELOPER_CATEGORY,
  renderBody: renderCallStack,
  inSummary: true,
}, {
  name: "kap10",
  title: { EN: "Chosen variables", DE: "Ausgewählte Variablen" },
  category: DEVELOPER_CATEGORY,
  renderBody: renderVariables,
}];

function getHeaderRows(dump: Dump, language: string): string[][] {
  const { date, time } = formatDumpTime(dump);
  const rows: [LocalizedText, string][] = [
    [
      { EN: "Category", DE: "Kategorie" },
      localizeText({ EN: "ABAP programming error", DE: "ABAP Programmierfehler" }, language),
    ],
    [{ EN: "Runtime Errors", DE: "Laufzeitfehler" }, dump.error],
    [{ EN: "Except.", DE: "Ausnahme" }, dump.exception],
    [{ EN: "ABAP Program", DE: "ABAP Programm" }, dump.program],
    [{ EN: "Date and Time", DE: "Datum und Zeit" }, `${date} ${time}`],
  ];
  return rows.filter(([, value]) => value).map(([label, value]) => [localizeText(label, language), value]);
}

/** The text, and for each chapter the line of its title, from 1. */
export function renderDumpText(dump: Dump, language: string) {
  const addBorder = (line: string) => line === SEPARATOR_LINE ? SEPARATOR_LINE : `|${line.padEnd(WIDTH)}|`;
  const lines = [
    SEPARATOR_LINE,
    ...getHeaderRows(dump, language).map(([label = "", value]) => label.padEnd(23) + value),
    SEPARATOR_LINE,
  ];
  const contents = chapters.map(({ name, category, renderBody, ...chapter }, index) => {
    const title = localizeText(chapter.title, language);
    const line = lines.push("", SEPARATOR_LINE, addBorder(title));
    lines.push(...renderBody(dump).map(addBorder), SEPARATOR_LINE);
    return {
      name,
      title,
      category: localizeText(category, language),
      line,
      chapterOrder: index + 1,
      categoryOrder: category.order,
    };
  });
  return { text: lines.join("\n"), contents };
}

export function renderSummaryHtml(dump: Dump, language: string): string {
  const rows = getHeaderRows(dump, language).map((cells) =>
    `<tr><td>${cells.map(escapeXml).join("</td><td>")}</td></tr>`
  );
  const sections = chapters.filter(({ inSummary }) => inSummary).map(({ title, renderBody }) => {
    const lines = renderBody(dump).filter((line) => line !== SEPARATOR_LINE).map((line) => escapeXml(line.trim()));
    return `<h4>${localizeText(title, language)}</h4>${lines.join("<br>")}`;
  });
  return `<table>${rows.join("")}</table>${sections.join("")}`;
}
