import * as z from 'zod/mini';
import type { PropertyChanges } from '../../markdown/properties';
import { asObsidianSpells, asVaultPath, byPath, extensionOf, isWithin } from '../../paths';
import type { Effect } from '../../permissions/effects';
import { countsOf, distinctBy } from '../../platform/collections';
import { mapConcurrently } from '../../platform/map-concurrently';
import { yieldToUi } from '../../platform/yield-to-ui';
import { defineTool, described } from '../../tools/define';
import { textOutput, type Prepared, type Tool } from '../../tools/tool';
import { isSealed, type Place } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { maskIfSealed, plural, prepareWithConsent, shortList, needsConsent } from '../access';
import { planWrite, readForChange, type PlannedWrite } from '../plan-write';

const MAX_NOTES = 2000;
const TOO_MANY = `One call changes at most ${MAX_NOTES} notes. Go one subfolder at a time.`;

const DONE: Record<keyof PropertyChanges, string> = {
  rename: 'Renamed',
  set: 'Set',
  add_items: 'Added items to',
  remove_items: 'Took items out of',
  remove: 'Removed',
};

const name = z.string().check(z.minLength(1));
const items = z.record(name, z.array(z.union([z.string(), z.number(), z.boolean()])));

export const setPropertiesTool = (vault: Vault): Tool =>
  defineTool({
    name: 'set_properties',
    description:
      'Changes the properties (front matter) of one note or of many at once. Only the lines concerned change: ' +
      'comments, quoting and order stay. Name the notes or their folder; list can find them by tag, property or date.',
    input: z.object({
      paths: described(
        z.array(name).check(z.minLength(1), z.maxLength(MAX_NOTES)),
        'Notes, relative to the vault. A folder stands for every note under it.',
      ),
      set: z.optional(
        described(
          z.record(name, z.unknown()),
          'Values to set: text, numbers, booleans, lists, or null for empty. A link is "[[Note]]", a date "2026-03-31".',
        ),
      ),
      remove: z.optional(described(z.array(name), 'Properties to remove.')),
      rename: z.optional(described(z.record(name, name), 'Old name to new name; each note keeps its value.')),
      add_items: z.optional(described(items, 'Items to add to lists, keeping the others: {"tags": ["done"]}.')),
      remove_items: z.optional(described(items, 'Items to take out of lists.')),
    }),
    async prepare({ paths, ...changes }, { signal }) {
      if (Object.values(changes).every((change) => Object.keys(change ?? {}).length === 0)) {
        throw new Error('Give at least one of set, remove, rename, add_items and remove_items.');
      }
      const located = await Promise.all(
        (await vault.locateAll(paths)).map((place, at) => notesAt(vault, place, paths[at] ?? '')),
      );
      const places = distinctBy(located.flat(), ({ path }) => path);
      if (places.length > MAX_NOTES) throw new Error(TOO_MANY);
      const summary =
        places
          .slice(0, 3)
          .map(({ path }) => path)
          .join(', ') + (places.length > 3 ? `, … (${places.length})` : '');
      const effects = places.map((place): Effect => ({ kind: 'write', place }));
      return prepareWithConsent(places, summary, effects, async () => ({
        summary,
        ...(await plan(vault, places, changes, signal)),
      }));
    },
  });

/** A folder's private notes are skipped, as in `list`. */
async function notesAt(vault: Vault, found: Place, asked: string): Promise<Place[]> {
  const place = maskIfSealed(found, asked);
  if (place.kind !== 'folder' || isSealed(place) || needsConsent(place)) return [place];
  const folder = asObsidianSpells(place.path);
  const notes = (await vault.files()).filter(({ path }) => isWithin(path, folder) && extensionOf(path) === 'md');
  if (notes.length === 0) throw new Error(`There are no notes under ${asked}.`);
  if (notes.length > MAX_NOTES) throw new Error(TOO_MANY);
  return vault.locateAll(notes.sort(byPath).map(({ path }) => asVaultPath(path)));
}

/** A note that cannot be changed is reported, and does not hold up the rest. */
async function plan(
  vault: Vault,
  places: Place[],
  changes: PropertyChanges,
  signal: AbortSignal,
): Promise<Omit<Prepared, 'summary'>> {
  const { changeProperties } = await import('../../markdown/properties');
  type Outcome = { write?: PlannedWrite & { done: string[] }; failure?: string };
  const outcomes = await mapConcurrently(places, async (place): Promise<Outcome> => {
    signal.throwIfAborted();
    try {
      if (place.kind === 'file' && extensionOf(place.path) !== 'md')
        throw new Error('only Markdown notes have properties');
      const before = await readForChange(vault, place);
      await yieldToUi();
      const done: string[] = [];
      const text = changeProperties(before.text, changes, (kind, key) => done.push(`${DONE[kind]} "${key}"`));
      return text === before.text ? {} : { write: { ...(await planWrite(vault, place, before, text)), done } };
    } catch (error) {
      const { message } = error as Error;
      return { failure: message.startsWith(place.path) ? message : `${place.path}: ${message}.` };
    }
  });
  const writes = outcomes.flatMap(({ write }) => write ?? []);
  const failures = outcomes.flatMap(({ failure }) => failure ?? []);
  const failed =
    failures.length > 0 ? `Could not change ${plural(failures.length, 'note')}:\n${shortList(failures)}` : '';
  if (failures.length === places.length) throw new Error(failed);
  const unchanged = places.length - writes.length - failures.length;
  return {
    effects: writes.length > 0 ? writes.map(({ effect }) => effect) : places.map((place) => ({ kind: 'read', place })),
    edits: writes.map(({ edit }) => edit),
    run({ leftOut }) {
      const skipped = new Set(leftOut);
      const made = writes.filter(({ edit }) => !skipped.has(edit.path));
      const parts = [
        `Changed the properties of ${plural(made.length, 'note')}.`,
        tally(made.flatMap(({ done }) => done)),
        unchanged > 0 && `${plural(unchanged, 'note')} needed no change.`,
        failed,
      ];
      return Promise.resolve(textOutput(parts.filter(Boolean).join('\n')));
    },
  };
}

const tally = (actions: string[]): string =>
  shortList([...countsOf(actions)].map(([action, count]) => `${action} in ${plural(count, 'note')}.`));
