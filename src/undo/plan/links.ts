/**
 * Keeps links whole through an undo. Each link is read as of the time when it was written, and is then spelled for the
 * vault as the undo leaves it. So undoing all that came since changes no link, and restores the very bytes.
 */
import { type Retarget, rewriteLinks, UNCHANGED } from '../../markdown/link-rewrites';
import { asObsidianSpells, extensionOf, nameOf } from '../../paths';
import { mapYielding } from '../../platform/yield-to-ui';
import { decodeText, textOf } from '../../text/file-text';
import type { LinkSource } from '../../vault/vault';
import type { LinkEffects } from '../checkpoints';
import { type Delta, sameContent } from '../store';
import { type Layout, type LinkDeps, pastLayout, presentLayout, returning } from './layouts';
import { folderChangesOf } from './moved-folders';
import { exists, isHidden, isNoOp, type UndoPreview } from './preview';
import { type FileTrack, isRelink, newTrack, readText, withText } from './tracks';

/** File times lag the clock a little. */
const CLOCK_SLACK_MS = 50;
const OWNER_WRITE = 0o200;

/** For a merged text: the links that `current` holds too are of the present, and the others of the past. */
function byAge(path: string, current: string, present: Required<Retarget>, past: Required<Retarget>): Retarget {
  const held = new Set<string>();
  const hold = (written: string, link = ''): string => (held.add(link + written), written);
  rewriteLinks(path, current, { link: hold, file: hold, path: (written) => hold(written), subpath: hold });
  const ageOf = (written: string): Required<Retarget> => (held.has(written) ? present : past);
  return {
    link: (written) => ageOf(written).link(written),
    file: (written) => ageOf(written).file(written),
    path: (written, kind) => ageOf(written).path(written, kind),
    subpath: (subpath, link) => ageOf(link + subpath).subpath(subpath, link),
  };
}

interface Context extends LinkDeps {
  present: Layout;
  /** Whether the undo can break a link that works now. */
  isAffected: boolean;
  /** The layout before the operation that holds the delta; by default before the first. */
  pastOf(delta?: Delta): Promise<Layout | null>;
  /** The last recorded change at each path since `startedAt`, the time of the first operation. */
  newest: Map<string, Delta>;
  startedAt: number;
  effects: LinkEffects;
}

/** The tracks with their links mended, and further ones for the files that change only in their links. */
export async function withLinksMended(
  deps: LinkDeps,
  preview: UndoPreview,
  tracks: FileTrack[],
): Promise<{ tracks: FileTrack[]; effects: LinkEffects }> {
  const { links } = deps.vault;
  const { operations } = preview;
  const folders = folderChangesOf(preview, tracks);
  const present = await presentLayout(deps, tracks, folders);
  // A file that comes back can capture the links to another of its name.
  const namesakes = returning(tracks).filter((path) => links.resolve(nameOf(path), path) !== null);
  const affected = [...present.moves.keys(), ...present.moves.values(), ...present.anchors.keys(), ...namesakes];
  const placeOf = new Map(operations.flatMap(({ deltas }, at) => deltas.map((delta) => [delta, at])));
  const pasts: Promise<Layout | null>[] = [];
  const context: Context = {
    ...deps,
    present,
    isAffected: affected.length > 0,
    pastOf(delta) {
      const at = (delta && placeOf.get(delta)) ?? 0;
      return (pasts[at] ??= pastLayout(deps, tracks, folders, operations.slice(at)));
    },
    newest: new Map([...placeOf.keys()].map((delta) => [delta.path, delta])),
    startedAt: operations[0]?.time ?? 0,
    effects: { updated: [], kept: [], broken: [] },
  };

  const undone = new Set(tracks.flatMap(({ now }) => (exists(now.state) ? now.path : [])));
  const moving = [...present.moves.keys()];
  const sources = context.isAffected ? await links.sources(affected, new AbortController().signal, moving) : [];
  const others = sources.filter(({ place }) => !undone.has(place.path));
  const mended = [
    ...(await mapYielding(tracks, (track) => mendUndone(context, track))),
    ...(await mapYielding(others, (source) => mendOther(context, source))),
  ];
  const effects = { ...context.effects, broken: [...new Set(context.effects.broken)] };
  return { tracks: mended.filter((track) => track !== null), effects };
}

/** A file that the undo changes anyway. Null when all that it would take back is links that would then be broken. */
async function mendUndone(context: Context, track: FileTrack): Promise<FileTrack | null> {
  const { store, present, isAffected, effects } = context;
  const { now, undone, deltas } = track;
  const oldest = deltas.at(-1);
  if (!oldest || isHidden(track) || !['md', 'canvas', 'base'].includes(extensionOf(undone.path))) return track;
  const past = (await context.pastOf(oldest))?.retarget(asObsidianSpells(oldest.from ?? oldest.path));
  const isExact = sameContent(undone.state, oldest.before);
  const text = past || (isAffected && !isExact) ? await readText(store, undone.state) : null;
  if (text === null) return track;
  const current = isExact ? '' : ((await readText(store, now.state)) ?? '');
  const retarget = byAge(now.path, current, present.retarget(asObsidianSpells(now.path)), past ?? UNCHANGED);
  const relinked = rewriteLinks(undone.path, text, { ...retarget, onBroken: () => void effects.broken.push(now.path) });
  if (relinked === text) return track;
  const mended = { ...track, undone: await withText(store, undone, relinked) };
  if (!isNoOp(mended)) return mended;
  effects.kept.push(now.path);
  return null;
}

/** A file that changes only in its links. Null when it does not. */
async function mendOther(context: Context, source: LinkSource): Promise<FileTrack | null> {
  const { store, present, effects } = context;
  const { path } = source.place;
  const text = textOf(source.bytes) ?? decodeText(source.bytes);
  const relinkedFor = (layout: Layout | null, base = text, onBroken?: () => void): string =>
    layout ? rewriteLinks(path, base, { ...layout.retarget(source.path), onBroken }, source.codeLines) : base;
  let relinked = relinkedFor(present, text, () => void effects.broken.push(path));
  // Only now, since a snapshot copies the file and it may be private.
  const state = relinked === text ? undefined : (await store.snapshot([path]))[0]?.state;
  if (state?.kind !== 'file') return null;
  const newest = context.newest.get(path);
  if (!newest && state.mtime < context.startedAt - CLOCK_SLACK_MS) relinked = relinkedFor(await context.pastOf());
  // Starting from before an earlier undo's rewrite keeps the style in which the links were first written.
  if (newest && isRelink(newest) && sameContent(newest.after, state))
    relinked = relinkedFor(await context.pastOf(newest), (await readText(store, newest.before)) ?? relinked);
  if (relinked === text) return null;

  const isWritable = (state.mode & OWNER_WRITE) !== 0 && (await readText(store, state)) === text;
  effects[isWritable ? 'updated' : 'broken'].push(path);
  if (!isWritable) return null;
  const undone = await withText(store, { path, state }, relinked);
  // It often takes back exactly the rewrite that came with the move.
  const deltas = [newest ?? []]
    .flat()
    .filter(({ from, before, after }) => !from && sameContent(after, state) && sameContent(before, undone.state));
  return { ...newTrack({ path, state }), undone, deltas, relinked: true };
}
