/** The vault as it would be after some edits, for planning the calls that come after them. It changes nothing. */
import type { FileEdit } from '../diff/changes';
import { LinkSpelling } from '../markdown/link-spelling';
import { linkKey } from '../markdown/link-syntax';
import { mayReferTo } from '../markdown/named-paths';
import {
  asObsidianSpells,
  asVaultPath,
  extensionOf,
  folderOf,
  hasDotName,
  isAbsolute,
  isWithin,
  nameOf,
  zoneKey,
} from '../paths';
import { ancestorsOf } from '../paths/ancestors';
import { getOrSet } from '../platform/collections';
import { once } from '../platform/once';
import { mapYielding } from '../platform/yield-to-ui';
import { hasPrivateMark } from '../privacy/private-mark';
import { STRICTEST_FIRST } from '../privacy/zones';
import { textOrEmpty } from '../text/file-text';
import { isOpen, isSealed, type Place, type Zone } from '../vault/place';
import type { FileInfo, Links, LinkSource, Vault } from '../vault/vault';

export type EditOf<Kind extends FileEdit['kind']> = Extract<FileEdit, { kind: Kind }>;

/** Neighbouring edits of one kind. Those of one call do not depend on each other, but for two writes to a file. */
export function runsOf(edits: readonly FileEdit[]): FileEdit[][] {
  const runs: FileEdit[][] = [];
  for (const edit of edits) {
    if (runs.at(-1)?.[0]?.kind === edit.kind) runs.at(-1)?.push(edit);
    else runs.push([edit]);
  }
  return runs;
}

/** The text search and Obsidian's index of tags and properties follow moves and deletions, but do not see writes. */
export const afterEdits = (vault: Vault, edits: readonly FileEdit[]): Vault =>
  runsOf(edits).reduce((below, run) => {
    const writes = run.filter((edit) => edit.kind === 'write');
    if (writes.length > 0) return afterWrites(below, writes);
    const ends = run.map((edit): Ends => (edit.kind === 'move' ? [edit.from, edit.to] : [edit.path, null]));
    return afterMoves(below, ends);
  }, vault);

/** Gives null for a path that lies under none of the sources, and `[null]` for one that goes nowhere. */
function pathMap(pairs: readonly Ends[]): (path: string) => [string | null] | null {
  const targets = new Map(pairs.map(([from, to]) => [zoneKey(from), to]));
  // Every file of the vault is asked about, and they share few folders.
  const folderTops = new Map<string, string | null>([['', null]]);
  const topOf = (path: string): string | null =>
    targets.has(zoneKey(path)) ? path : getOrSet(folderTops, folderOf(path), () => topOf(folderOf(path)));
  return (path) => {
    const top = topOf(path);
    if (top === null) return null;
    const to = targets.get(zoneKey(top)) ?? null;
    return [to === null ? null : to + path.slice(top.length)];
  };
}

/** A deletion is a move to nowhere. */
type Ends = [from: string, to: string | null];

/** What the two kinds of layer differ in. */
interface Layer {
  /** Files and folders that were not at these paths before. */
  arrivals: string[];
  /** Revises what the vault below says of a place that is not sealed. */
  place(found: Place): Place | Promise<Place>;
  /** Where a path was, and where it goes. */
  origin: (path: string) => string;
  destination: (path: string) => string | null;
  read: Vault['read'];
  files: Vault['files'];
  /** The files that Obsidian would list, which come on top of those that it lists now. */
  newTargets: string[];
  sources: Links['sources'];
}

function afterMoves(below: Vault, ends: readonly Ends[]): Vault {
  const moves = ends.flatMap(([from, to]): [string, string][] => (to === null ? [] : [[from, to]]));
  const [forward, backward] = [pathMap(ends), pathMap(moves.map(([from, to]) => [to, from]))];
  const origin = (path: string): string => backward(path)?.[0] ?? path;
  const destination = (path: string): string | null => (forward(path) ?? [path])[0];
  return withLayer(below, {
    arrivals: moves.map(([, to]) => to),
    origin,
    destination,
    async place(found) {
      if (!backward(found.path)) return forward(found.path) ? { ...found, kind: 'absent' } : found;
      const was = await below.locate(asVaultPath(origin(found.path)));
      const path = forward(was.path)?.[0];
      // Without a path it is a symlink, and leads where it did.
      return path ? { ...found, path, kind: was.kind, ...(isSealed(was) && { zone: was.zone }) } : was;
    },
    read: (path) =>
      forward(path) && !backward(path)
        ? Promise.reject(new Error(`${path} does not exist.`))
        : below.read(origin(path)),
    files: once(async () => relocated(await below.files(), destination)),
    newTargets: moves.flatMap(([from, to]) => (hasDotName(from) && extensionOf(to) ? to : [])),
    async sources(paths, signal, moving = []) {
      // Each once, or the list would double with every move of a reply.
      const withOrigins = (some: string[]): string[] => [...new Set([...some, ...some.map(origin)])];
      const found = await below.links.sources(withOrigins(paths), signal, withOrigins(moving));
      return relocated(found, destination).map((source) => ({
        ...source,
        place: { ...source.place, path: destination(source.place.path) ?? source.place.path },
      }));
    },
  });
}

const relocated = <T extends { path: string }>(items: readonly T[], destination: Layer['destination']): T[] =>
  items.flatMap((item) => {
    const path = destination(item.path);
    return path === null ? [] : path === item.path ? item : { ...item, path: asObsidianSpells(path) };
  });

function afterWrites(below: Vault, writes: readonly EditOf<'write'>[]): Vault {
  const written = new Map(writes.map((write) => [zoneKey(write.path), write]));
  const created = writes.filter(({ before }) => !before).map(({ path }) => path);
  const placesOf = (paths: string[]): Promise<Place[]> => vault.locateAll(paths.map(asVaultPath));

  async function sources(paths: string[], signal: AbortSignal, moving: string[] = []): Promise<LinkSource[]> {
    const { codeLinesOf } = await import('../markdown/code-lines');
    const found = await below.links.sources(paths, signal, moving);
    const wanted = new Set(paths.map(linkKey));
    const mayRefer = mayReferTo(paths, moving);
    const linking = await mapYielding([...written.values()], ({ path, after }) =>
      extensionOf(path) !== 'md' || wanted.has(linkKey(path)) || mayRefer(textOrEmpty(after)) ? [path] : [],
    );
    const again = found.flatMap(({ place }) => written.get(zoneKey(place.path))?.path ?? []);
    const places = await placesOf([...new Set([...again, ...linking.flat()])]);
    const rewritten = await mapYielding(places, (place): LinkSource[] => {
      const bytes = written.get(zoneKey(place.path))?.after;
      if (!bytes || place.hidden || place.zone === 'outside' || !/^(md|canvas|base)$/.test(extensionOf(place.path)))
        return [];
      const codeLines = extensionOf(place.path) === 'md' ? codeLinesOf(textOrEmpty(bytes), []) : [];
      return [{ path: asObsidianSpells(place.path), place, bytes, codeLines }];
    });
    return [...found.filter(({ place }) => !written.has(zoneKey(place.path))), ...rewritten.flat()];
  }

  const vault = withLayer(below, {
    arrivals: created,
    origin: (path) => path,
    destination: (path) => path,
    async place(found) {
      const write = written.get(zoneKey(found.path));
      if (!write) return found;
      const isMarked = await hasPrivateMark(textOrEmpty(write.after));
      return { ...found, path: write.path, kind: 'file', ...(isMarked && { zone: 'private' }) };
    },
    read: async (path) => written.get(zoneKey(path))?.after ?? below.read(path),
    files: once(async () => {
      const now = Date.now();
      const added = (await placesOf(created)).filter(isOpen).map(({ path }): FileInfo => {
        const size = written.get(zoneKey(path))?.after.length ?? 0;
        return { path: asObsidianSpells(path), size, ctime: now, mtime: now };
      });
      return [...(await below.files()), ...added];
    }),
    newTargets: created.filter((path) => !hasDotName(path) && !isAbsolute(path)),
    sources,
  });
  return vault;
}

const strictest = (zones: Zone[]): Zone => STRICTEST_FIRST.find((zone) => zones.includes(zone)) ?? 'notes';

function withLayer(below: Vault, layer: Layer): Vault {
  const { arrivals, origin, destination } = layer;
  const parents = new Map(arrivals.flatMap(ancestorsOf).map((path) => [zoneKey(path), path]));
  const listed = (paths: string[]): string[] =>
    relocated(
      paths.map((path) => ({ path })),
      destination,
    ).map(({ path }) => path);

  async function locateAll(paths: string[]): Promise<Place[]> {
    return mapYielding(await below.locateAll(paths), async (found): Promise<Place> => {
      if (isSealed(found)) return found;
      const place = await layer.place(found);
      const parent = place.kind === 'absent' ? parents.get(zoneKey(place.path)) : undefined;
      return parent === undefined ? place : { ...place, path: parent, kind: 'folder' };
    });
  }

  const vault: Vault = {
    ...below,
    locateAll,
    locate: async (path) => (await locateAll([path]))[0] as Place,
    read: layer.read,
    files: layer.files,
    folders: async () => [...new Set([...listed(await below.folders()), ...parents.values()])],
    async children(folder, wanted = () => true) {
      const earlier = (await below.children(origin(folder), wanted)).map(({ path }) => nameOf(path));
      const arrived = [...arrivals, ...parents.values()].filter((path) => folderOf(path) === folder).map(nameOf);
      const paths = [...new Set([...earlier, ...arrived.filter(wanted)])].map((name) =>
        folder ? `${folder}/${name}` : name,
      );
      const places = await locateAll(paths.map((path) => (folder ? path : asVaultPath(path))));
      return places.flatMap((place, at) =>
        place.kind === 'absent' || isSealed(place) ? [] : { ...place, path: paths[at] ?? place.path },
      );
    },
    async strictestZone(place, to = place) {
      if (place.kind !== 'folder') return to.zone;
      const was = await below.locate(asVaultPath(origin(place.path)));
      const inside = arrivals.filter((path) => path !== place.path && isWithin(path, place.path));
      const arrived = await locateAll(inside.map((path) => asVaultPath(to.path + path.slice(place.path.length))));
      return strictest([await below.strictestZone(was, to), ...arrived.map(({ zone }) => zone)]);
    },
    async notes(signal) {
      const found = await below.notes(signal);
      return { ...found, notes: relocated(found.notes, destination) };
    },
    async grep(paths, query, signal) {
      const found = await below.grep(paths.map(origin), query, signal);
      return { ...found, files: relocated(found.files, destination), skipped: listed(found.skipped) };
    },
    links: linksAfter(
      below.links,
      layer,
      once(() => [...listed(below.links.targets()), ...layer.newTargets.map(asObsidianSpells)]),
    ),
    apply: () => Promise.reject(new Error('A virtual vault cannot be changed.')),
  };
  return vault;
}

function linksAfter(below: Links, { arrivals, origin, destination, sources }: Layer, targets: () => string[]): Links {
  const names = new Set(arrivals.map(linkKey));
  const index = once(() => ({
    spelling: new LinkSpelling(targets(), (path) => path),
    byKey: new Map(targets().map((path) => [zoneKey(path), path])),
  }));
  return {
    ...below,
    targets,
    sources,
    // Obsidian decides wherever the layer makes no difference, as only it knows how it chooses among namesakes.
    resolve(linkpath, sourcePath) {
      const was = below.resolve(linkpath, origin(sourcePath));
      const now = was && destination(was);
      const mayLeadElsewhere =
        was === null ? linkpath.includes('/') && arrivals.length > 0 : now !== was || origin(sourcePath) !== sourcePath;
      if (!mayLeadElsewhere && !names.has(linkKey(linkpath))) return was;
      const { spelling, byKey } = index();
      const only = spelling.unambiguousTarget(linkpath, sourcePath);
      if (only !== undefined) return byKey.get(zoneKey(only)) ?? null;
      return now !== null && !linkpath.includes('/') && linkKey(now) === linkKey(linkpath) ? now : null;
    },
  };
}
