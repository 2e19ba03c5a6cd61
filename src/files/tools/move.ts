import * as z from 'zod/mini';
import { isAbsolute, asObsidianSpells, extensionOf, folderOf, foldPath, isWithin, nameOf } from '../../paths';
import { ancestorsOf } from '../../paths/ancestors';
import type { Effect } from '../../permissions/effects';
import { mapYielding } from '../../platform/yield-to-ui';
import { defineTool, described } from '../../tools/define';
import { textOutput, type Prepared, type Tool } from '../../tools/tool';
import { isSealed, type Place } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { maskIfSealed, assertVaultEntry, plural, prepareWithConsent, shortList, refusedCall } from '../access';
import { brokenPathsReport } from '../link-sources';
import { exactNameField, checkNewNames } from '../new-names';
import { planRelinks, type Move, type Relinks } from '../plan-relinks';
import { addedContent, assertFormat } from '../plan-write';

const MAX_MOVES = 1000;

const path = (description: string): z.ZodMiniString<string> => described(z.string().check(z.minLength(1)), description);
const from = path('The file or folder to move, relative to the vault.');
const to = path('Its new path, name and extension included. End with "/" to keep its name and put it in that folder.');

type Request = { from: string; to: string };

export const moveTool = (vault: Vault): Tool =>
  defineTool({
    name: 'move',
    description:
      'Moves or renames a file or a folder, creating folders as needed, and rewrites every link so that it still ' +
      'leads where it did: in notes, properties, canvases and bases. Never mend those links yourself. ' +
      'Give from and to, or moves to do many at once. It never overwrites.',
    input: z.object({
      from: z.optional(from),
      to: z.optional(to),
      moves: z.optional(
        described(
          z.array(z.object({ from, to })).check(z.maxLength(MAX_MOVES)),
          'Several moves, planned and approved together.',
        ),
      ),
      exact_name: exactNameField,
    }),
    async prepare(input, { signal }) {
      const requests = [
        ...(input.from && input.to ? [{ from: input.from, to: input.to }] : []),
        ...(input.moves ?? []),
      ];
      if (requests.length === 0 || !input.from !== !input.to)
        throw new Error('Give both from and to, or a list of moves.');
      const moves = await locateMoves(vault, requests);
      const summary = moves.slice(0, 3).map(arrow).join(', ') + (moves.length > 3 ? `, … (${moves.length})` : '');
      const wholes = await Promise.all(moves.map((move) => withContents(vault, move)));
      const effects = wholes.map((move): Effect => ({ kind: 'move', ...move }));
      if (wholes.some((move) => isSealed(move.from) || isSealed(move.to))) return refusedCall(summary, effects);
      return prepareWithConsent(
        moves.flatMap((move) => [move.from, move.to]),
        summary,
        effects,
        async () => {
          await assertPossible(vault, moves, requests, input.exact_name);
          const awakened = await Promise.all(moves.map((move) => activatedContent(vault, move)));
          return prepared(summary, [...effects, ...awakened.flat()], moves, await planRelinks(vault, moves, signal));
        },
      );
    },
  });

const arrow = (move: Move): string => `${move.from.path} → ${move.to.path}`;

async function locateMoves(vault: Vault, requests: Request[]): Promise<Move[]> {
  const locate = async (paths: string[]): Promise<Place[]> =>
    (await vault.locateAll(paths)).map((place, at) => maskIfSealed(place, paths[at] ?? ''));
  const sources = await locate(requests.map(({ from }) => from));
  const resolved = requests.map(({ from, to }, at) => ({
    from,
    to: /[\\/]$/.test(to) ? to.replace(/^\/$/, './') + nameOf(sources[at]?.path ?? '') : to,
  }));
  const targets = await locate(resolved.map(({ to }) => to));
  return mapYielding([...resolved.entries()], ([at, request]) =>
    toMove(vault, request, sources[at] as Place, targets[at] as Place),
  );
}

async function toMove(vault: Vault, request: Request, source: Place, target: Place): Promise<Move> {
  const asked = request.to;
  if (!isSealed(source) && !isSealed(target)) {
    if (isAbsolute(source.path) || source.path === '') await assertVaultEntry(vault, source, request.from);
    if (isAbsolute(target.path)) await assertVaultEntry(vault, target, asked);
  }
  // Any other case of a name leads to the same file, so a change of case alone has to be taken from what was asked.
  const name = asObsidianSpells(nameOf(asked));
  const isRespelled =
    target.path === source.path &&
    name !== asObsidianSpells(nameOf(source.path)) &&
    foldPath(name) === foldPath(nameOf(source.path));
  const respelled = [folderOf(source.path), name].filter(Boolean).join('/');
  return { from: source, to: isRespelled ? { ...target, path: respelled, kind: 'absent' } : target };
}

/** A folder is as strict as the strictest thing in it, where it is and where it would be. */
async function withContents(vault: Vault, move: Move): Promise<Move> {
  if (move.from.kind !== 'folder') return move;
  const [before, after] = await Promise.all([vault.strictestZone(move.from), vault.strictestZone(move.from, move.to)]);
  return { from: { ...move.from, zone: before }, to: { ...move.to, zone: after } };
}

async function assertPossible(vault: Vault, moves: Move[], requests: Request[], exact = false): Promise<void> {
  for (const [index, move] of moves.entries()) {
    const { from: source, to: target } = move;
    await assertVaultEntry(vault, source, requests[index]?.from ?? source.path);
    if (target.path === source.path) throw new Error(`${source.path} is already there.`);
    if (isWithin(target.path, source.path)) throw new Error(`${source.path} cannot be moved into itself.`);
    if (target.kind === 'folder')
      throw new Error(`The folder ${target.path || '/'} already exists. To move something into it, end "to" with "/".`);
    if (target.kind === 'file' || target.symlink)
      throw new Error(
        `${requests[index]?.to} already exists, and move never overwrites. Choose another name, or merge the two and delete one.`,
      );
    if (target.hidden && !source.hidden)
      throw new Error(
        `Obsidian would hide ${target.path}, and links to it would break. To discard something, use delete.`,
      );
  }
  assertApart(moves);
  const names = moves.map(({ from, to }) => ({ place: to, isFolder: from.kind === 'folder', from: from.path }));
  await checkNewNames(vault, names, exact);
}

function assertApart(moves: Move[]): void {
  const ends = moves.flatMap((move) => [move.from, move.to].map(({ path }) => ({ path: foldPath(path), move })));
  const byPath = new Map(ends.toReversed().map(({ path, move }) => [path, move]));
  for (const { path, move } of ends) {
    const other = [path, ...ancestorsOf(path)].map((each) => byPath.get(each)).find((each) => each && each !== move);
    if (other) throw new Error(`These moves overlap, so make them in separate calls:\n${arrow(other)}\n${arrow(move)}`);
  }
}

/** Text that did nothing as a `.txt` file can run, or load an address, as a note. */
async function activatedContent(vault: Vault, move: Move): Promise<Effect[]> {
  if (move.from.kind !== 'file' || extensionOf(move.from.path) === extensionOf(move.to.path)) return [];
  const text = new TextDecoder().decode(await vault.read(move.from.path));
  await assertFormat(move.to.path, '', text);
  const adds = await addedContent(vault, { path: move.from.path, text }, { path: move.to.path, text });
  return adds ? [{ kind: 'write', place: move.to, adds }] : [];
}

function prepared(summary: string, effects: Effect[], moves: Move[], relinks: Relinks): Prepared {
  return {
    summary,
    effects: [...effects, ...relinks.effects],
    edits: [
      ...moves.map((move) => ({ kind: 'move' as const, from: move.from.path, to: move.to.path })),
      ...relinks.edits,
    ],
    unmended: relinks.unmended,
    run: () => Promise.resolve(textOutput(report(moves, relinks))),
  };
}

function report(moves: Move[], { updated, unwritable, brokenPaths }: Relinks): string {
  const links = plural(
    updated.reduce((sum, file) => sum + file.links, 0),
    'link',
  );
  const files = shortList(updated.map((file) => file.path));
  return [
    `Moved:\n${shortList(moves.map(arrow))}`,
    updated.length > 0 && `Rewrote ${links} in ${plural(updated.length, 'file')}:\n${files}`,
    unwritable.length > 0 &&
      `Tell the user that links in these files were not rewritten, as they are read-only, are not UTF-8 or lie outside the vault:\n${shortList(unwritable)}`,
    brokenPathsReport(brokenPaths),
    unwritable.length + brokenPaths.length === 0 && 'All links still lead where they did.',
  ]
    .filter(Boolean)
    .join('\n');
}
