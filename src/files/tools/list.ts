import * as z from 'zod/mini';
import { asObsidianSpells, extensionOf, folderOf, isWithin } from '../../paths';
import { defineTool, described } from '../../tools/define';
import { textOutput, type Tool } from '../../tools/tool';
import { compileFilter, dateOf, needsMetadata, propertyOf, type NoteFacts } from '../../vault/note-filter';
import { isSealed, type Place } from '../../vault/place';
import type { FileInfo, Vault } from '../../vault/vault';
import { maskIfSealed, plural, shortList, needsConsent, notFound, refusedCall, locateAgain } from '../access';
import { filterFields } from '../filter-input';

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;
const MAX_CHARACTERS = 40_000;
const MAX_PROPERTY_CHARACTERS = 2000;

const input = z.object({
  ...filterFields,
  path: z.optional(described(z.string(), 'The same as folder.')),
  properties: z.optional(
    described(
      z.union([z.boolean(), z.array(z.string())]),
      'Names of properties to show beside each note, or true for all.',
    ),
  ),
  sort: z.optional(described(z.enum(['path', 'modified', 'created']), 'By path (the default), or newest first.')),
  offset: z.optional(described(z.int().check(z.gte(0)), 'How many entries to skip.')),
  limit: z.optional(
    described(z.int().check(z.gte(1)), `How many to return: ${DEFAULT_LIMIT} by default, at most ${MAX_LIMIT}.`),
  ),
});

type Input = z.output<typeof input>;
type Note = FileInfo & NoteFacts;

export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

/** The files that pass a filter, and a line for the model if that answer may be incomplete. */
export async function filtered(
  vault: Vault,
  filter: Parameters<typeof compileFilter>[0],
  withMetadata: boolean,
  signal: AbortSignal,
): Promise<{ notes: Note[]; caveat: string }> {
  const passes = compileFilter(filter);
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
  const caveat = unindexed
    ? `\n[Obsidian has not yet indexed ${plural(unindexed, 'note')}, whose tags and properties are missing here. Try again shortly.]`
    : '';
  return { notes: notes.filter(passes).sort(byPath), caveat };
}

export const listTool = (vault: Vault): Tool =>
  defineTool({
    name: 'list',
    description:
      'Lists the files of the vault or of a folder, at any depth. It can filter by name, tag, property and date and ' +
      'show properties, so "all draft notes from March" is one call. Use it for exact conditions, search for ' +
      'topics, and grep for exact text. A list that is cut short ends with the subfolders and their sizes, so limit: 1 ' +
      'gives a map of the vault. For a dot-folder or one outside the vault it gives only the names directly inside.',
    parallel: true,
    input,
    async prepare(request, { signal }) {
      const asked = (request.folder ?? request.path ?? '').replace(/^\/$/, '');
      const place = maskIfSealed(await vault.locate(asked), asked);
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
  const { notes, caveat } = await filtered(
    vault,
    { ...request, folder },
    Boolean(properties) || sort === 'created',
    signal,
  );
  const dates = new Map(sort === 'created' ? notes.map((note) => [note, dateOf(note, 'created') ?? '']) : []);
  if (sort === 'modified') notes.sort((a, b) => b.mtime - a.mtime);
  if (sort === 'created')
    notes.sort((a, b) => (dates.get(b) ?? '').localeCompare(dates.get(a) ?? '') || b.ctime - a.ctime);

  const { text, isPartial } = page(notes, (note) => entry(note, request), request);
  if (request.offset) return text + caveat;
  const isFiltered = Boolean(request.glob) || needsMetadata(request);
  const folders = isFiltered ? [] : (await vault.folders()).filter((path) => path !== folder && isWithin(path, folder));
  return text + overview(notes, folder, folders, isPartial) + caveat;
}

function entry(note: Note, { properties, sort, date_from, date_to, date_field = 'created' }: Input): string {
  const names = properties === true ? Object.keys(note.properties) : properties || [];
  const shown = JSON.stringify(Object.fromEntries(names.map((name) => [name, propertyOf(note, name)])));
  const date =
    date_from || date_to
      ? dateOf(note, date_field)
      : sort === 'created'
        ? dateOf(note, sort)
        : sort === 'modified' && dateOf({ ...note, properties: {} }, sort);
  return [
    note.path,
    extensionOf(note.path) !== 'md' && `${Math.ceil(note.size / 1024)} KB`,
    date,
    shown !== '{}' &&
      (shown.length > MAX_PROPERTY_CHARACTERS ? `${shown.slice(0, MAX_PROPERTY_CHARACTERS).toWellFormed()}…` : shown),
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
