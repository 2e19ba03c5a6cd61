import * as z from 'zod/mini';
import { asObsidianSpells, byPath, extensionOf, folderOf, isWithin } from '../../paths';
import { filterYielding, mapYielding, sortYielding } from '../../platform/yield-to-ui';
import { clipped } from '../../text/clipped';
import { defineTool, optionalText } from '../../tools/define';
import { textOutput, type Tool } from '../../tools/tool';
import { compileFilter, dateOf, needsMetadata, propertyOf, type NoteFilter } from '../../vault/note-filter';
import { isSealed, type Place } from '../../vault/place';
import type { Note, Vault } from '../../vault/vault';
import {
  locateAsked,
  plural,
  shortList,
  needsConsent,
  notFound,
  refusedCall,
  locateAgain,
  unindexedRemark,
} from '../access';
import { bareFilterFields, daysOf, filterFields, withDays } from '../filter-input';
import { filterRemarks } from '../filter-remarks';

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;
const MAX_CHARACTERS = 40_000;
const MAX_PROPERTY_CHARACTERS = 2000;

const input = z.object({
  folder: z.optional(z.string()),
  path: optionalText('The same as folder.'),
  glob: filterFields.glob,
  ...bareFilterFields,
  properties: z.optional(z.union([z.boolean(), z.array(z.string())])),
  sort: z.optional(
    z.enum(['path', 'modified', 'created'], 'Give path, modified or created. To sort by a property, use query.'),
  ),
  offset: z.optional(z.int().check(z.gte(0))),
  limit: z.optional(z.int().check(z.gte(1))),
});

type Input = z.output<typeof input>;

/** The files that pass a filter, and a line for the model if that answer may be incomplete. */
export async function filtered(
  vault: Vault,
  filter: NoteFilter,
  withMetadata: boolean,
  signal: AbortSignal,
  sortedBy?: string,
): Promise<{ notes: Note[]; caveat: string }> {
  const dated = await withDays(vault, filter);
  const passes = compileFilter(dated);
  await vault.saveEditors();
  const { notes, unindexed } =
    withMetadata || needsMetadata(filter)
      ? await vault.notes(signal)
      : {
          notes: (await vault.files()).map(({ path, size, ctime, mtime }) => ({
            path,
            size,
            ctime,
            mtime,
            tags: [],
            properties: {},
          })),
          unindexed: 0,
        };
  const remarks = [unindexedRemark(unindexed), ...(await filterRemarks(vault, notes, dated, signal, sortedBy))];
  return {
    notes: await sortYielding(await filterYielding(notes, passes), byPath),
    caveat: remarks.map((remark) => (remark ? `\n[${remark}]` : '')).join(''),
  };
}

export const listTool = (vault: Vault): Tool =>
  defineTool({
    name: 'list',
    description:
      'Lists the files of the vault or of a folder, at any depth, with the filters of search. To compare, sort or ' +
      'count properties, use query. For a dot-folder or one outside the vault it gives only the names directly inside.',
    parallel: true,
    input,
    async prepare(request, { signal }) {
      const asked = (request.folder ?? request.path ?? '').replace(/^\/$/, '');
      const place = await locateAsked(vault, asked);
      const { glob, tag, where, date_from: from, date_to: to } = request;
      const summary =
        [place.path, glob, tag, where && JSON.stringify(where), (from || to) && `${from ?? ''}…${to ?? ''}`]
          .filter(Boolean)
          .join(' ') || '/';
      if (isSealed(place)) return refusedCall(summary, [{ kind: 'read', place }]);
      return {
        summary,
        effects: [{ kind: 'read', place }],
        async run() {
          if ((await locateAgain(vault, asked, place)).kind === 'absent') throw await notFound(vault, place);
          return textOutput(
            await (needsConsent(place) ? listOnDisk(vault, place, request) : listNotes(vault, place, request, signal)),
          );
        },
      };
    },
  });

async function listOnDisk(vault: Vault, { path }: Place, request: Input): Promise<string> {
  if (needsMetadata(request) || request.properties)
    throw new Error(`Obsidian does not index ${path}, so only glob can filter it.`);
  const passes = compileFilter({ glob: request.glob });
  const entries = (await vault.children(path)).filter((place) =>
    passes({ ...place, ctime: 0, mtime: 0, tags: [], properties: {} }),
  );
  return page(entries.sort(byPath), (place) => place.path + (place.kind === 'folder' ? '/' : ''), request).text;
}

async function listNotes(vault: Vault, place: Place, request: Input, signal: AbortSignal): Promise<string> {
  const { sort = 'path', properties } = request;
  const folder = asObsidianSpells(place.path);
  const days = sort === 'created' || request.date_from || request.date_to ? await daysOf(vault) : undefined;
  const { notes: found, caveat } = await filtered(
    vault,
    { ...request, folder, days },
    Boolean(properties) || sort === 'created',
    signal,
    sort === 'created' ? sort : undefined,
  );
  if (found.length === 0 && request.where)
    return `No files found. where matches a whole value, or one comparison such as ">=9". For more, use query.${caveat}`;
  const notes = await sorted(found, sort, days);

  const { text, isPartial } = page(notes, (note) => entry(note, request, days), request);
  if (request.offset) return text + caveat;
  const isFiltered = Boolean(request.glob) || needsMetadata(request);
  const folders = isFiltered ? [] : (await vault.folders()).filter((path) => path !== folder && isWithin(path, folder));
  return text + overview(notes, folder, folders, isPartial) + caveat;
}

async function sorted(notes: Note[], by: Input['sort'], days: NoteFilter['days']): Promise<Note[]> {
  if (by === 'modified') return sortYielding(notes, (a, b) => b.mtime - a.mtime);
  if (by !== 'created') return notes;
  const dated = await mapYielding(notes, (note) => ({ note, day: Date.parse(dateOf(note, by, days) ?? '') }));
  return (await sortYielding(dated, (a, b) => b.day - a.day || b.note.ctime - a.note.ctime)).map(({ note }) => note);
}

function entry(
  note: Note,
  { properties, sort, date_from, date_to, date_field = 'created' }: Input,
  days: NoteFilter['days'],
): string {
  const names = properties === true ? Object.keys(note.properties) : properties || [];
  const shown = JSON.stringify(Object.fromEntries(names.map((name) => [name, propertyOf(note, name)])));
  const date =
    date_from || date_to
      ? dateOf(note, date_field, days)
      : sort === 'created'
        ? dateOf(note, sort, days)
        : sort === 'modified' && dateOf({ ...note, properties: {} }, sort);
  return [
    note.path,
    extensionOf(note.path) !== 'md' && `${Math.ceil(note.size / 1024)} KB`,
    date,
    shown !== '{}' && clipped(shown, MAX_PROPERTY_CHARACTERS),
  ]
    .filter(Boolean)
    .join('\t');
}

function page<Entry>(
  entries: Entry[],
  lineOf: (entry: Entry) => string,
  { offset = 0, limit = DEFAULT_LIMIT }: Input,
): { text: string; isPartial: boolean } {
  if (entries.length === 0) return { text: 'No files found.', isPartial: false };
  if (offset >= entries.length) throw new Error(`There are only ${entries.length} entries.`);
  let room = MAX_CHARACTERS;
  const lines = entries
    .slice(offset, offset + Math.min(limit, MAX_LIMIT))
    .map(lineOf)
    .filter((line) => (room -= line.length) >= 0);
  const end = offset + lines.length;
  const isPartial = end < entries.length;
  const footer = isPartial
    ? `Incomplete: ${offset + 1}-${end} of ${entries.length}. Narrow the filter, or continue with offset: ${end}.`
    : `${entries.length} in all.`;
  return { text: `${lines.join('\n')}\n\n[${footer}]`, isPartial };
}

/** What a list of files does not show: the shape of the rest when it is cut short, and otherwise the empty folders. */
function overview(notes: Note[], top: string, folders: string[], isPartial: boolean): string {
  const counts = new Map<string, number>();
  for (const { path } of notes) {
    for (let folder = folderOf(path); folder.length > top.length; folder = folderOf(folder))
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const lines = folders
    .filter((folder) => (isPartial ? folderOf(folder) === top : !counts.has(folder)))
    .sort()
    .map((folder) => `${folder}/\t${plural(counts.get(folder) ?? 0, 'file')}`);
  return lines.length > 0 ? `\n${isPartial ? 'Folders' : 'Empty folders'}:\n${shortList(lines, 100)}` : '';
}
