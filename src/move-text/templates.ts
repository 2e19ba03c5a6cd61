/** New notes from the vault's templates, filled as Obsidian's Templates and Daily notes fill them. */
import { maskIfSealed, needsConsent } from '../files/access';
import { readForChange } from '../files/plan-write';
import { splitNote } from '../markdown/front-matter';
import { parseProperties } from '../markdown/yaml';
import { asVaultPath, extensionOf, titleOf } from '../paths';
import { withoutBom } from '../text/bom';
import { optionalText } from '../tools/define';
import type { Conventions } from '../vault/conventions';
import { moment } from '../vault/obsidian/moment';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { locateNote } from './notes';

const DAY = 'YYYY-MM-DD';
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const VARIABLE = new RegExp(
  String.raw`\{\{\s*(title|date|time|yesterday|tomorrow|${WEEKDAYS.join('|')})\s*(?:([+-]\d+)([dwMy]))?\s*(?::([^{}\n]+))?\}\}`,
  'gi',
);
/** A property or an item of one: all before the value, the value's quote if it has one, and what stands inside. */
const PROPERTY_LINE = /^([ \t]*-[ \t]+|[^\s#:][^:\r\n]*:[ \t]+)(["']?)(.*\{\{.*?)\2[ \t]*$/gm;
const DAYS_OFF: Record<string, number> = { yesterday: -1, tomorrow: 1 };

export const dayField = optionalText('For a daily note, in place of path: "today" or YYYY-MM-DD.');

/** A note that may have to be made first. */
export interface NewNote {
  place: Place;
  /** Its text, were it made now, and the template that gave it. */
  start(): Promise<{ text: string; template?: string }>;
}

/** From a day to the given day of its week. A format with `W` counts ISO weeks, and any other those of the language. */
function daysTo(weekday: number, day: string, weekFormat = ''): number {
  const start = weekFormat.replace(/\[.*?\]/g, '').includes('W') ? 1 : moment.localeData().firstDayOfWeek();
  return ((weekday - start + 7) % 7) - ((moment(day, DAY).day() - start + 7) % 7);
}

/** Days that go by a name are written as daily notes are named, so that they make links. */
function filled(template: string, path: string, day: string, { templates, daily, weekly }: Conventions): string {
  return template.replace(VARIABLE, (_, word: string, count?: string, unit?: 'd', format?: string) => {
    const name = word.toLowerCase();
    if (name === 'title') return titleOf(path);
    const usual = name === 'time' ? templates.timeFormat : name === 'date' ? templates.dateFormat : daily.format;
    return moment(`${day} ${moment().format('HH:mm:ss')}`, `${DAY} HH:mm:ss`)
      .add(WEEKDAYS.includes(name) ? daysTo(WEEKDAYS.indexOf(name), day, weekly?.format) : (DAYS_OFF[name] ?? 0), 'd')
      .add(Number(count ?? 0), unit ?? 'd')
      .format(format?.trim() ?? usual);
  });
}

/** A title such as `Ann's` or `@home` would make all the properties invalid, so such a value is quoted. */
function filledNote(template: string, fill: (text: string) => string): string {
  const { head, body } = splitNote(template);
  const quoted = head.replace(PROPERTY_LINE, (line, lead: string, _, value: string) =>
    parseProperties(`key: ${fill(line.slice(lead.length))}`) ? line : lead + JSON.stringify(fill(value)),
  );
  return (parseProperties(splitNote(fill(head)).yaml) ? fill(head) : fill(quoted)) + fill(body);
}

async function startFrom(vault: Vault, template: Place, path: string, day: string): ReturnType<NewNote['start']> {
  if (isSealed(template)) throw new Error('The template is private, so no note can be made from it. Tell the user.');
  if (needsConsent(template) || extensionOf(template.path) !== 'md')
    throw new Error('A template must be a Markdown note that Obsidian shows.');
  const { text } = await readForChange(vault, template);
  const conventions = await vault.conventions();
  const fill = (part: string): string => filled(part, path, day, conventions);
  return { text: filledNote(withoutBom(text), fill), template: template.path };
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
  // A weekly note is the same whichever of its days was asked for.
  const first = notes.dayOf(notes.pathOf(day)) ?? day;
  return {
    place,
    start: async () =>
      notes.template
        ? startFrom(
            vault,
            await vault.locate(asVaultPath(notes.template)),
            place.path,
            period === 'weekly' ? first : day,
          )
        : { text: '' },
  };
}

/** To append to a result. */
export const templaterRemark = (text: string): string =>
  text.includes('<%')
    ? "\nTemplater's <% %> commands in it were not run. Fill them in with edit, or tell the user."
    : '';
