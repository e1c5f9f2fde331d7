export const LANGUAGES = ["en", "zh", "ko"] as const;
export type Language = typeof LANGUAGES[number];

/** One text in every supported language. A missing language is a type error. */
export type LocalizedText = Readonly<Record<Language, string>>;

/** The messages of one topic: constant texts, and functions that format a text from their arguments. */
export type Messages = Record<string, LocalizedText | ((...values: never[]) => LocalizedText)>;

export function createLocalizedText(getText: (language: Language) => string): LocalizedText {
  return { en: getText("en"), zh: getText("zh"), ko: getText("ko") };
}
