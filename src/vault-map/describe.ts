/** The map of the vault as the model reads it. Each line has a limit, so the whole has one at any size. */
import { bytesOf } from '../text/file-text';
import type { Conventions, PeriodicNotes } from '../vault/conventions';
import { typeKey, VALUE_TYPES, type Tally, type Topic } from './tally';

/** In UTF-8 bytes, which follow tokens better than characters do where notes are Japanese. */
const ROOM = { kinds: 70, folders: 300, subfolders: 200, tags: 280, properties: 440, languages: 110, names: 130 };
/** No line has room for more. */
const MOST_LISTED = 60;

/** These need no explaining. */
const STANDARD_PROPERTIES = ['tags', 'aliases', 'cssclasses'];

export interface MapFacts {
  tally: Tally;
  conventions: Conventions;
  /** The titles in the templates folder. */
  templates: string[];
  /** Whether a folder or template that the settings name may be named to the model. */
  mayName: (path: string) => boolean;
}

/** As many items as fit. One long name is passed over, and does not end the list. */
function line(label: string, room: number, items: string[], total = items.length): string[] {
  const shown = items.filter((item) => {
    const size = bytesOf(item).length + 2;
    if (size > room) return false;
    room -= size;
    return true;
  });
  if (shown.length === 0) return [];
  return [`${label}: ${shown.join(', ')}${total > shown.length ? ` and ${total - shown.length} more` : ''}`];
}

function settingsLines({ conventions, templates, mayName }: MapFacts): string[] {
  const periodic = (label: string, notes: PeriodicNotes | undefined): string[] => {
    if (!notes || !mayName(notes.folder)) return [];
    const template = notes.template && mayName(notes.template) ? [`from ${notes.template}`] : [];
    return line(label, ROOM.names, [`${notes.folder && `${notes.folder}/`}${notes.format}.md`, ...template]);
  };
  const { daily, weekly, newNoteFolder } = conventions;
  const { folder } = conventions.templates;
  const newNotes = newNoteFolder === null ? 'beside the open note' : `${newNoteFolder}/`;
  return [
    ...periodic('Daily notes, by the settings', daily),
    ...periodic('Weekly notes', weekly),
    ...(folder && mayName(folder) ? line('Templates', ROOM.names * 2, [`in ${folder}/`, ...templates]) : []),
    ...(newNoteFolder !== '' && mayName(newNoteFolder ?? '') ? line('New notes', ROOM.names, [newNotes]) : []),
  ];
}

export function describeVault(facts: MapFacts): string {
  const { tally, conventions } = facts;
  const counts = (
    label: string,
    topic: Topic,
    room: number,
    name: (key: string, count: number) => string,
  ): string[] => {
    const ranked = tally.ranked(topic).filter(({ key }) => topic !== 'property' || !STANDARD_PROPERTIES.includes(key));
    const items = ranked.slice(0, MOST_LISTED).map(({ key, count }) => name(key, count));
    return line(label, room, items, ranked.length);
  };
  const property = (name: string, count: number): string => {
    const uses = (type: string): number => tally.count('type', typeKey(name, type));
    const [usual] = VALUE_TYPES.filter(uses).sort((a, b) => uses(b) - uses(a));
    return `${name} (${usual ?? conventions.propertyTypes[name] ?? 'empty'}) ${count}`;
  };
  const lines = [
    ...counts(
      'Files',
      'kind',
      ROOM.kinds,
      (kind, count) => `${count} ${kind === 'md' ? 'notes' : kind ? `.${kind}` : 'other'}`,
    ),
    ...counts('Folders', 'folder', ROOM.folders, (folder, count) => `${folder}/ ${count}`),
    ...counts('Subfolders', 'subfolder', ROOM.subfolders, (folder, count) => `${folder}/ ${count}`),
    ...counts('Tags', 'tag', ROOM.tags, (tag, count) => `#${tag} ${count}`),
    ...counts('Properties', 'property', ROOM.properties, property),
    ...counts('Titles and headings', 'language', ROOM.languages, (language, count) => `${language} ${count}`),
    ...counts('Named by date', 'dated', ROOM.names, (pattern, count) => `${pattern} ${count}`),
    ...settingsLines(facts),
  ];
  // The names come from notes, so they must not be able to close the tag or start a line.
  const text = lines.map((each) => each.replaceAll('<', '&lt;').replace(/\s/g, ' ').toWellFormed()).join('\n');
  return `<vault_map>\n${text}\n</vault_map>`;
}
