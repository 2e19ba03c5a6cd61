/** What a filter could not read, so that the model does not take its answer for the whole. */
import { extensionOf } from '../paths';
import { filterYielding } from '../platform/yield-to-ui';
import { escapeRegExp } from '../text/escape-regexp';
import { compileFilter, datesCompared, hasAmbiguousDate, type NoteFilter } from '../vault/note-filter';
import type { Note, Vault } from '../vault/vault';
import { plural } from './access';

const NAMED = 5;

export const someNotes = (notes: { path: string }[], total = notes.length): string =>
  `${plural(total, 'note')} (${notes
    .slice(0, NAMED)
    .map(({ path }) => path)
    .join(', ')}${total > NAMED ? ', …' : ''})`;

/** Obsidian does not count Dataview's `key:: value` among a note's properties. */
export async function inlineFieldRemarks(
  vault: Vault,
  notes: Note[],
  names: ReadonlySet<string>,
  signal: AbortSignal,
): Promise<string[]> {
  const withFields = new Set(names.size > 0 ? await vault.notesContaining('::') : []);
  const paths = notes.flatMap(({ path }) => (withFields.has(path) && extensionOf(path) === 'md' ? path : []));
  const remarks: string[] = [];
  for (const name of paths.length > 0 ? names : []) {
    // Dataview also knows "Due Date" as due-date, and ignores emphasis around a key.
    const key = escapeRegExp(name.normalize('NFC')).replace(/[ -]/g, '[ -]');
    const source = String.raw`(^[\s>*+_-]*|[[(][ *_]*)${key}[ *_]*::`;
    const query = { source, flags: 'i', offset: 0, limit: NAMED, context: 0, filesOnly: true };
    const { files, total } = await vault.grep(paths, query, signal);
    if (total.files > 0)
      remarks.push(
        `May be incomplete: "${name}" is written as a Dataview field (${name}:: value), which is not read as a ` +
          `property, in ${someNotes(files, total.files)}. Use grep for those.`,
      );
  }
  return remarks;
}

/** `sortedBy` is a date that orders the answer. `notes` must lack the private ones. Only those that the filter's folder, glob and tag let through are named. */
export async function filterRemarks(
  vault: Vault,
  notes: Note[],
  filter: NoteFilter,
  signal: AbortSignal,
  sortedBy?: string,
): Promise<string[]> {
  const { folder, glob, tag, where = {}, days } = filter;
  const dates = new Set([...datesCompared(filter), ...(sortedBy ? [sortedBy] : [])]);
  const names = new Set([...Object.keys(where), ...dates]);
  if (names.size === 0) return [];
  const candidates = await filterYielding(notes, compileFilter({ folder, glob, tag }));
  const remarks = await inlineFieldRemarks(vault, candidates, names, signal);
  for (const field of dates) {
    const unread = await filterYielding(candidates, (note) => hasAmbiguousDate(note, field, days));
    if (unread.length > 0)
      remarks.push(
        `May be wrong: the "${field}" date could be day or month first, like 01/02/2026, in ${someNotes(unread)}. ` +
          `It was not read, so they were left out or judged by another date, such as the file's. Check them.`,
      );
  }
  return remarks;
}
