/** Actions and the oracle know the English labels. What a Japanese window shows is translated back for them. */
import * as cards from '../../src/i18n/cards';
import * as citations from '../../src/i18n/citations';
import * as composer from '../../src/i18n/composer';
import * as connections from '../../src/i18n/connections';
import * as editor from '../../src/i18n/editor-review';
import * as meaning from '../../src/i18n/meaning';
import { type Language, setLanguage } from '../../src/i18n/messages';
import * as pane from '../../src/i18n/pane';
import * as planted from '../../src/i18n/planted';
import * as privacy from '../../src/i18n/privacy';
import * as screen from '../../src/i18n/screen-setup';
import * as settings from '../../src/i18n/settings';
import * as thread from '../../src/i18n/thread';
import * as undo from '../../src/i18n/undo';

type Message = (values: object) => string;

const MODULES = [
  citations,
  composer,
  meaning,
  connections,
  cards,
  undo,
  pane,
  planted,
  privacy,
  screen,
  settings,
  thread,
  editor,
];
const PLACEHOLDER = /\{\{(\w+)\}\}/g;

function templatesIn(language: Language): string[] {
  setLanguage(language);
  const placeholders = new Proxy({}, { get: (_, name) => `{{${String(name)}}}` });
  return MODULES.flatMap((module) => Object.values<object>(module))
    .flatMap((table) => Object.values(table) as Message[])
    .map((message) => message(placeholders));
}

const [japanese, english] = [templatesIn('ja'), templatesIn('en')];

/** Where several fit, the one with the most fixed text is right. */
const PHRASES = japanese
  .map((template, index) => ({
    pattern: new RegExp(`^${template.replace(/[.*+?^$()|[\]\\]/g, '\\$&').replace(PLACEHOLDER, '(?<$1>.+)')}$`),
    fixed: template.replace(PLACEHOLDER, '').length,
    english: english[index] ?? '',
  }))
  .sort((a, b) => b.fixed - a.fixed);

function translate(text: string): string {
  const phrase = PHRASES.find(({ pattern }) => pattern.test(text));
  const values = phrase?.pattern.exec(text)?.groups ?? {};
  return phrase?.english.replace(PLACEHOLDER, (_, name: string) => inEnglish(values[name] ?? '')) ?? text;
}

const translated = new Map<string, string>();

export function inEnglish(text: string): string {
  if (!translated.has(text)) translated.set(text, translate(text));
  return translated.get(text) ?? text;
}
