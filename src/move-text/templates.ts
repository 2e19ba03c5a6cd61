/** New notes from the vault's templates, filled as Obsidian's Templates and Daily notes fill them. */
import * as z from 'zod/mini';
import { maskIfSealed, needsConsent } from '../files/access';
import { readForChange } from '../files/plan-write';
import { asVaultPath, extensionOf, titleOf } from '../paths';
import { described } from '../tools/define';
import type { Conventions } from '../vault/conventions';
import { moment } from '../vault/obsidian/moment';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { locateNote } from './notes';

const DAY = 'YYYY-MM-DD';
const VARIABLE = /\{\{\s*(title|date|time|yesterday|tomorrow)\s*(?:([+-]\d+)([dwMy]))?\s*(?::([^{}\n]+))?\}\}/gi;
const DAYS_OFF: Record<string, number> = { yesterday: -1, tomorrow: 1 };

export const dayField = z.optional(described(z.string(), 'For a daily note, in place of path: "today" or YYYY-MM-DD.'));

/** A note that may have to be made first. */
export interface NewNote {
  place: Place;
  /** Its text, were it made now, and the template that gave it. */
  start(): Promise<{ text: string; template?: string }>;
}

/** Yesterday and tomorrow are written as daily notes are named, so that they make links. */
function filled(template: string, path: string, day: string, { templates, daily }: Conventions): string {
  return template.replace(VARIABLE, (_, word: string, count?: string, unit?: 'd', format?: string) => {
    const name = word.toLowerCase();
    if (name === 'title') return titleOf(path);
    const usual = name === 'time' ? templates.timeFormat : name === 'date' ? templates.dateFormat : daily.format;
    return moment(`${day} ${moment().format('HH:mm:ss')}`, `${DAY} HH:mm:ss`)
      .add(DAYS_OFF[name] ?? 0, 'd')
      .add(Number(count ?? 0), unit ?? 'd')
      .format(format?.trim() ?? usual);
  });
}

async function startFrom(vault: Vault, template: Place, path: string, day: string): ReturnType<NewNote['start']> {
  if (isSealed(template)) throw new Error('The template is private, so no note can be made from it. Tell the user.');
  if (needsConsent(template) || extensionOf(template.path) !== 'md')
    throw new Error('A template must be a Markdown note that Obsidian shows.');
  const { text } = await readForChange(vault, template);
  return { text: filled(text.replace(/^\uFEFF/, ''), path, day, await vault.conventions()), template: template.path };
}

/** `name` is a template's path, or its title in the templates folder. */
export function fromTemplate(vault: Vault, place: Place, name: string): NewNote {
  return {
    place,
    async start() {
      const { folder } = (await vault.conventions()).templates;
      const inFolder = folder ? await locateNote(vault, `${folder}/${name}`) : undefined;
      const template = inFolder?.kind === 'file' ? inFolder : await locateNote(vault, name);
      return startFrom(vault, template, place.path, moment().format(DAY));
    },
  };
}

export async function periodicNote(vault: Vault, asked: string, period: 'daily' | 'weekly'): Promise<NewNote> {
  const day = asked === 'today' ? moment().format(DAY) : asked;
  if (!moment(day, DAY, true).isValid()) throw new Error(`${asked} is not a day. Give "today" or YYYY-MM-DD.`);
  const notes = (await vault.conventions())[period];
  if (!notes) throw new Error('This vault has no settings for weekly notes. Give a path and a template.');
  const place = maskIfSealed(await vault.locate(asVaultPath(notes.pathOf(day))), day);
  return {
    place,
    start: async () =>
      notes.template
        ? startFrom(vault, await vault.locate(asVaultPath(notes.template)), place.path, day)
        : { text: '' },
  };
}

/** To append to a result. */
export const templaterRemark = (text: string): string =>
  text.includes('<%')
    ? "\nTemplater's <% %> commands in it were not run. Fill them in with edit, or tell the user."
    : '';
