import { isFolderDelta } from '../changes/undo-lineage';
import { readText } from '../changes/undo-tracks';
import type { Keystroke, UserAct } from '../core/checkpoints';
import { asObsidianSpells, isWithin, nameOf } from '../core/place';
import { type CheckpointStore, type Delta, sameContent, sameState, TRASH } from '../core/system/checkpoints';
import { movedPath } from './deltas';
import { disputed } from './doubts';
import { withoutTyping } from './typing';

type Rename = Extract<UserAct, { kind: 'rename' }>;

/** A wikilink, the address of a Markdown link, or a canvas's reference to a file. */
const LINK = /(\[\[[^[\]\n]*\]\]|\]\([^()\n]*\)|"file": ?"[^"\n]*")/;

const isRename = (act: UserAct): act is Rename => act.kind === 'rename';

/** Leaves out what the user did in Obsidian while a command ran. Where that is only likely, undo will ask. */
export async function withoutUserActs(store: CheckpointStore, seen: Delta[], acts: UserAct[]): Promise<Delta[]> {
  const renames = acts.filter(isRename);
  const typing: Keystroke[] = [];
  const done = new Set<string>();
  const later = [...renames];
  for (const act of acts) {
    if (isRename(act)) later.shift();
    else if (act.kind === 'type') typing.push({ ...act, path: movedPath(act.path, later) });
    else done.add(`${act.kind}:${movedPath(act.path, later)}`);
  }
  const did = (kind: UserAct['kind'], path: string): boolean =>
    done.has(`${kind}:${movedPath(asObsidianSpells(path), renames)}`) || done.has(`${kind}:${asObsidianSpells(path)}`);

  const unmoved = seen
    .flatMap((delta) => withoutRename(delta, renames))
    .filter(({ path, from, before, uncertain }) => {
      if (!uncertain) return true;
      if (before.kind === 'absent') return !did('create', path);
      return !(from !== undefined && isWithin(path, TRASH) && did('delete', from));
    });
  const kept: Delta[] = [];
  for (const delta of await withoutTyping(store, unmoved, typing)) {
    const { path, from = path, before, after } = delta;
    if (await onlyFollowsRenames(store, delta, renames)) continue;
    const gone = after.kind === 'absent' || isWithin(path, TRASH);
    const changed = !sameContent(before, after) && (did('touch', path) || did('create', path));
    kept.push(!delta.hidden && (gone ? did('menu', from) && did('delete', from) : changed) ? disputed(delta) : delta);
  }
  return kept;
}

/** What else happened to a file that the user renamed stays, under its new name. */
function withoutRename(delta: Delta, renames: Rename[]): Delta[] {
  const { from, ...rest } = delta;
  const path = asObsidianSpells(delta.path);
  if (isFolderDelta(delta)) {
    const end = delta.after.kind === 'absent' ? 'from' : 'to';
    return renames.some((rename) => isWithin(path, rename[end])) ? [] : [delta];
  }
  if (from === undefined || movedPath(asObsidianSpells(from), renames) !== path) return [delta];
  return sameState(delta.before, delta.after) ? [] : [rest];
}

/** Whether all that differs is links to what the user renamed, which Obsidian rewrites. */
async function onlyFollowsRenames(store: CheckpointStore, delta: Delta, renames: Rename[]): Promise<boolean> {
  if (renames.length === 0 || delta.from !== undefined || sameContent(delta.before, delta.after)) return false;
  const [old, next] = [await readText(store, delta.before), await readText(store, delta.after)];
  if (!old || !next) return false;
  const [oldParts = [], nextParts = []] = [old, next].map((text) => text.replace(/^\uFEFF/, '').split(LINK));
  const names = (link: string, path: string): boolean =>
    link.replaceAll('%20', ' ').toLowerCase().includes(nameOf(path).replace(/\.md$/, '').toLowerCase());
  const follows = (was: string, is: string): boolean =>
    renames.some(({ from }) => names(was, from)) && renames.some(({ to }) => names(is, to));
  return (
    oldParts.length === nextParts.length &&
    oldParts.every((part, at) => part === nextParts[at] || (at % 2 === 1 && follows(part, nextParts[at] ?? '')))
  );
}
