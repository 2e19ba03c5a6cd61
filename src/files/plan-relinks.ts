import type { FileEdit } from '../diff/changes';
import { LinkSpelling } from '../markdown/link-spelling';
import { type PathAfter, pathsAfter } from '../markdown/moved-paths';
import { asObsidianSpells, isWithin } from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import type { Effect } from '../permissions/effects';
import { yieldToUi } from '../platform/yield-to-ui';
import type { Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { brokenLine, filesUnder, planRewrite, visitLinks } from './link-sources';

export interface Move {
  from: Place;
  to: Place;
}

export interface Relinks {
  effects: Effect[];
  /** To be applied after the moves. */
  edits: FileEdit[];
  /** The files whose links cannot be rewritten, private ones included. */
  unmended: string[];
  /** For the model, so none names a private note. */
  updated: { path: string; links: number }[];
  unwritable: string[];
  brokenPaths: string[];
}

/** The rewrites after which every link leads to the same file as before the moves. */
export async function planRelinks(vault: Vault, moves: readonly Move[], signal: AbortSignal): Promise<Relinks> {
  const roots = new Map(moves.map(({ from, to }) => [asObsidianSpells(from.path), asObsidianSpells(to.path)]));
  const moved = (path: string): string => {
    const top = [path, ...ancestorsOf(path)].find((each) => roots.has(each));
    return top === undefined ? path : roots.get(top) + path.slice(top.length);
  };
  const leaving = filesUnder(
    vault,
    moves.map(({ from }) => from),
  );
  const destinations = new Map(leaving.map((path) => [path, moved(path)]));
  const restored = moves.filter(({ from }) => from.hidden).map(({ to }) => asObsidianSpells(to.path));
  // The new names count too: a file that takes one could capture the links to another file of that name.
  const names = [...destinations.keys(), ...destinations.values(), ...restored];
  const sources = await vault.links.sources(names, signal, [...roots.keys(), ...leaving]);
  const shown = (await vault.files()).map(({ path }) => path);
  const pathAfter = pathsAfter(() => shown, moved);
  const spelling = new LinkSpelling(vault.links.targets(), (path) => destinations.get(path) ?? path, restored);
  const plan: Relinks = {
    effects: [],
    edits: [],
    unmended: [],
    updated: [],
    unwritable: [],
    brokenPaths: [],
  };

  for (const source of sources) {
    await yieldToUi();
    const { place } = source;
    let links = 0;
    const broken: string[] = [];
    const counted: PathAfter = (written, kind) => {
      const now = pathAfter(written, kind);
      if (now !== written) links++;
      return now;
    };
    const respell = (written: string, target: string, isPath: boolean): string => {
      const respelled = isPath ? (destinations.get(target) ?? written) : spelling.respell(written, source.path, target);
      if (respelled === null)
        throw new Error(`No link could lead to a file under these paths, as a name holds # or |. Choose other names.`);
      if (respelled !== written) links++;
      return respelled;
    };
    const onBroken = (written: string): void => void broken.push(written);
    const { before, after } = await visitLinks(vault, source, respell, { path: counted, onBroken });
    if (broken.length > 0) plan.unmended.push(source.path);
    if (broken.length > 0 && place.zone !== 'private')
      plan.brokenPaths.push(brokenLine(moved(source.path), new Set(broken)));
    if (after === before) continue;
    const move = moves.find(({ from }) => isWithin(place.path, from.path));
    const path = move ? move.to.path + place.path.slice(move.from.path.length) : place.path;
    const planned = await planRewrite(vault, source, path, after);
    if (planned) plan.edits.push(planned.edit);
    else plan.unmended.push(source.path);
    if (!planned && place.zone !== 'private') plan.unwritable.push(moved(source.path));
    if (!planned?.effect) continue;
    plan.effects.push(planned.effect);
    plan.updated.push({ path, links: links - broken.length });
  }
  return plan;
}
