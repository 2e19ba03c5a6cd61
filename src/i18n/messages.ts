export type Language = 'en' | 'ja';

type Placeholders<Text> = Text extends `${string}{{${infer Name}}}${infer Rest}` ? Name | Placeholders<Rest> : never;
type Message<Text> = [Placeholders<Text>] extends [never]
  ? () => string
  : (values: Record<Placeholders<Text>, string | number>) => string;
type Table = Record<string, readonly [english: string, japanese: string, englishForOne?: string]>;

let current: Language = 'en';

/** Obsidian restarts to change its language, so this is set once, at load. */
export function setLanguage(code: string): void {
  current = code === 'ja' ? 'ja' : 'en';
}

export const language = (): Language => current;

/**
 * Turns a table of `[English, Japanese]` texts into functions whose `{{placeholders}}` the compiler checks. A third
 * text is the English for a `count` of one.
 */
export function messages<const T extends Table>(table: T): { [Key in keyof T]: Message<T[Key][0]> } {
  const entries = Object.entries(table).map(([key, [english, japanese, forOne = english]]) => [
    key,
    (values: Record<string, string | number> = {}): string =>
      (current === 'ja' ? japanese : String(values.count) === '1' ? forOne : english).replace(
        /\{\{(\w+)\}\}/g,
        (_, name: string) => String(values[name]),
      ),
  ]);
  return Object.fromEntries(entries) as { [Key in keyof T]: Message<T[Key][0]> };
}

/** Names in a row, as the language separates them. */
export const listOf = (items: readonly string[]): string => items.join(current === 'ja' ? '、' : ', ');

export const labelled = (label: string, text: string): string => label + (current === 'ja' ? '：' : ': ') + text;
