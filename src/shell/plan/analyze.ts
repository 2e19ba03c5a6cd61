/** Resolves the places that a command names, and those that it must not reach. */
import { asVaultPath, folderOf, isWithin, nameOf } from '../../paths';
import type { WatchDeps } from '../../planted/watch-call';
import { distinctBy } from '../../platform/collections';
import type { Checkpoints } from '../../undo/checkpoints';
import { type Files } from '../../vault/disk';
import { isSealed, OWN_FOLDER, type Place, type Zone } from '../../vault/place';
import { type Web } from '../../web/web';
import type { Findings } from '../classifier/findings';
import { ANY, isLiteral, knownFolder, normalized } from '../classifier/text';
import type { ShellStatus, ShellSystem } from '../shell';
import { isChange, PathResolver, type Touch } from './places';

export interface ShellDeps extends WatchDeps {
  checkpoints: Pick<Checkpoints, 'versions' | 'notSavedAhead'>;
  system: { files: Files; shell: ShellSystem; web: Web };
}

export interface CommandAnalysis {
  status: ShellStatus;
  findings: Findings;
  resolver: PathResolver;
  touches: Touch[];
  /** Not for the model. */
  privatePaths: string[];
  /** Dot names that are themselves private, such as an editor's copy of a note. Not for the model. */
  privateDotNames: string[];
  /** Our folders in the vault: the chats, then the plugin's own. */
  ours: [string, string];
  /** Not for the model. */
  dotNamesAndLinks: string[];
  dotPlaces: Place[];
  /** The outermost protected places and the learnings folder, whether or not they exist. */
  guarded: Place[];
  /** The names under which we and Obsidian look for such places, if it writes. One may be a symlink. */
  guardedNames: string[];
  learnings: Place;
  /** Vault paths that it copies whole, and those whose history it prints. */
  copied: string[];
  history: string[];
  /** Those of its hosts that are, as written, this machine or its network. */
  localHosts: string[];
}

/** Settings with which a query of git runs a program. */
const GIT_HELPERS = /^\s*(\[\s*(filter|diff|include|submodule|gpg|extensions)|promisor|worktree)/im;

export const isGuarded = ({ zone }: Place): boolean => zone === 'protected' || zone === 'learnings';

/** Drops nested places, except where the zone differs from the enclosing one's. */
function outermost(places: Place[]): Place[] {
  const byPath = new Map(places.map((place) => [place.path, place]));
  const zoneAt = (folder: string): Zone | undefined =>
    folder === '' ? undefined : (byPath.get(folder)?.zone ?? zoneAt(folderOf(folder)));
  return [...byPath.values()].filter(({ path, zone }) => zoneAt(folderOf(path)) !== zone);
}

/** The classifier assumes that each `cd` succeeds, no file name looks like a flag, and git runs no helper. */
async function checkAssumptions(
  { vault }: ShellDeps,
  { findings, resolver, status }: Pick<CommandAnalysis, 'findings' | 'resolver' | 'status'>,
): Promise<void> {
  for (const pattern of new Set(findings.leadingGlobs)) {
    const start = knownFolder(pattern);
    const [first = ''] = pattern.slice(start.length + 1).split('/');
    const paths = pattern === ANY ? [] : await resolver.expand(`${start}/${first}`);
    if (pattern === ANY || paths.some((path) => nameOf(path).startsWith('-')))
      findings.unknown('a glob may match a name that looks like a flag; start it with ./');
  }
  const written = findings.accesses.filter(isChange).map(({ path }) => normalized(path));
  for (const { path } of findings.accesses.filter(({ mode }) => mode === 'enter')) {
    const { kind, path: real, zone } = await resolver.locate(isLiteral(path) ? path : knownFolder(path));
    const isPlain = normalized(zone === 'outside' ? real : `${status.vaultRoot}/${real}`) === normalized(path);
    if (isPlain && (kind === 'folder' || written.some((made) => isWithin(made, normalized(path))))) continue;
    findings.established = false;
    if (written.length > 0) findings.unknown('cd may fail or follow a symlink, so its changes could land elsewhere');
  }
  if (findings.usesGit && !status.sandbox) {
    const config = await vault.read('.git/config').then(
      (bytes) => new TextDecoder().decode(bytes),
      () => null,
    );
    // In another folder it may be another repository, with a configuration of its own.
    const moves = findings.accesses.some(({ mode }) => mode === 'enter');
    if (config === null || moves || GIT_HELPERS.test(config)) findings.established = false;
  }
}

export async function analyzeCommand(
  deps: ShellDeps,
  status: ShellStatus,
  findings: Findings,
): Promise<CommandAnalysis> {
  const { vault, system, settings } = deps;
  const resolver = new PathResolver(vault, system.shell, status.vaultRoot);
  await checkAssumptions(deps, { findings, resolver, status });
  const accesses = distinctBy(findings.accesses, JSON.stringify);
  const touches = (await Promise.all(accesses.map((access) => resolver.touches(access)))).flat();

  const locateAll = (paths: string[]): Promise<Place[]> => vault.locateAll(paths.map(asVaultPath));
  const inVault = async (paths: string[]): Promise<string[]> => {
    const places = await vault.locateAll(paths.map((path) => (path === ANY ? '.' : path)));
    return places.flatMap(({ path, zone }) =>
      zone !== 'outside' ? [path] : isWithin(status.vaultRoot, path) ? [''] : [],
    );
  };
  const writes = findings.unknownReasons.size > 0 || touches.some(isChange);
  const guardedNames = (writes ? ['.git', ...(await vault.guardedNames())] : [])
    .map((path) => normalized(path).slice(1))
    .filter(Boolean);
  const dotNamesAndLinks = await system.files.dotNamesAndLinks();
  const [privatePaths, dots, learnings, named, copied, history] = await Promise.all([
    vault.privatePaths(),
    locateAll(dotNamesAndLinks.filter((path) => nameOf(path).startsWith('.'))),
    vault.locate(asVaultPath(settings.get().learningsFolder)),
    locateAll(guardedNames),
    inVault(findings.copied),
    inVault(findings.history),
  ]);
  const dotPlaces = dots.filter((place) => place.hidden && !isSealed(place));
  const guarded = outermost([...named, ...dots].filter(isGuarded));
  const ours: CommandAnalysis['ours'] = [OWN_FOLDER, `${vault.configDir}/plugins/consilience`];
  const hosts = findings.contacts.flatMap(({ host }) => host ?? []);
  const isLocal = await Promise.all(hosts.map((host) => system.web.isLocal(`http://${host}/`).catch(() => false)));
  const localHosts = hosts.filter((_, index) => isLocal[index]);
  return {
    status,
    findings,
    resolver,
    touches,
    privatePaths,
    privateDotNames: dots.filter(({ zone, symlink }) => zone === 'private' && !symlink).map(({ path }) => path),
    ours,
    dotNamesAndLinks,
    dotPlaces,
    guarded,
    guardedNames,
    learnings,
    copied,
    history,
    localHosts,
  };
}
