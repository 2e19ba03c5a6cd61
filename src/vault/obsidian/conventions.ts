/** Obsidian has no API for these settings, so they are read from its files. */
import { asObsidianSpells, foldPath, isWithin, nameOf, tidyFolder } from '../../paths';
import { isRecord } from '../../platform/is-record';
import { readConfigFiles } from '../config-files';
import type { Conventions, PeriodicNotes } from '../conventions';
import type { Files } from '../disk';
import { moment } from './moment';

const DAY = 'YYYY-MM-DD';

const FILES = [
  'app.json',
  'daily-notes.json',
  'templates.json',
  'types.json',
  'community-plugins.json',
  'plugins/periodic-notes/data.json',
  'plugins/templater-obsidian/data.json',
];

const field = (config: unknown, key: string): unknown => (isRecord(config) ? config[key] : undefined);

/** Obsidian saves a cleared setting as an empty text. */
function text(config: unknown, key: string): string | undefined {
  const value = field(config, key);
  return (typeof value === 'string' && value.trim()) || undefined;
}

const path = (config: unknown, key: string): string | undefined =>
  asObsidianSpells(tidyFolder(text(config, key) ?? '')) || undefined;

function periodicNotes(config: unknown, defaultFormat: string): PeriodicNotes {
  const folder = path(config, 'folder') ?? '';
  const format = text(config, 'format') ?? defaultFormat;
  const prefix = folder && `${folder}/`;
  return {
    folder,
    format,
    template: path(config, 'template')?.replace(/(\.md)?$/i, '.md'),
    pathOf: (day) => `${prefix}${moment(day, DAY).format(format)}.md`,
    dayOf(note) {
      if (!note.endsWith('.md') || !isWithin(foldPath(note), foldPath(folder))) return undefined;
      // Old notes are often moved into subfolders.
      const name = format.includes('/') ? note.slice(prefix.length) : nameOf(note);
      const date = /\d/.test(name) ? moment(name.slice(0, -'.md'.length), format, true) : undefined;
      return date?.isValid() ? date.locale('en').format(DAY) : undefined;
    },
  };
}

function newNoteFolder(app: unknown): string | null {
  const location = text(app, 'newFileLocation');
  if (location === 'current') return null;
  return (location === 'folder' && path(app, 'newFileFolderPath')) || '';
}

export async function readConventions(files: Files, configDir: string): Promise<Conventions> {
  const [app, daily, templates, types, enabled, periodic, templater] = await readConfigFiles(files, configDir, FILES);
  const isEnabled = (plugin: string): boolean => Array.isArray(enabled) && enabled.includes(plugin);
  const period = (name: string): unknown =>
    isEnabled('periodic-notes') && field(field(periodic, name), 'enabled') ? field(periodic, name) : undefined;
  const assigned = field(types, 'types');
  return {
    daily: periodicNotes(period('daily') ?? daily, DAY),
    weekly: period('weekly') ? periodicNotes(period('weekly'), 'gggg-[W]ww') : undefined,
    templates: {
      folder:
        path(templates, 'folder') ??
        (isEnabled('templater-obsidian') ? path(templater, 'templates_folder') : undefined),
      dateFormat: text(templates, 'dateFormat') ?? DAY,
      timeFormat: text(templates, 'timeFormat') ?? 'HH:mm',
    },
    newNoteFolder: newNoteFolder(app),
    propertyTypes: Object.fromEntries(
      Object.entries(isRecord(assigned) ? assigned : {}).filter(
        (entry): entry is [string, string] => typeof entry[1] === 'string',
      ),
    ),
  };
}
