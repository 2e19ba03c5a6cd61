import type { App } from 'obsidian';
import { tidyFolder, zoneKey } from '../../paths';
import { tryOr } from '../../platform/errors';
import type { Settings } from '../../settings/settings';
import { readConfigFiles } from '../../vault/config-files';
import type { Files } from '../../vault/disk';
import type { ZoneRules } from '../zones';

export type ZoneSettings = Pick<Settings, 'privateFolders' | 'learningsFolder' | 'commandsFolder' | 'skillsFolder'> &
  Partial<Pick<Settings, 'keptPrivate' | 'heldBack'>>;

const PLUGIN_ID = 'consilience';
const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md'];

/** For each configuration file, the settings (at any depth) that name templates or scripts. */
const CODE_SETTINGS: Record<string, RegExp> = {
  'templates.json': /^folder$/,
  'daily-notes.json': /^template$/,
  'zk-prefixer.json': /^template$/,
  'plugins/templater-obsidian/data.json':
    /^(templates_folder|user_scripts_folder|template|startup_templates|enabled_templates_hotkeys)$/,
  'plugins/periodic-notes/data.json': /^template$/,
  'plugins/quickadd/data.json': /^(templateFolderPaths?|templatePath|path)$/,
  'plugins/customjs/data.json': /^(jsFolder|jsFiles)$/,
};

/** Read from disk each time, so that a setting counts from the moment it is saved. */
export async function loadZoneRules(app: App, files: Files, settings: ZoneSettings): Promise<ZoneRules> {
  const { configDir } = app.vault;
  const names = ['app.json', ...Object.keys(CODE_SETTINGS)];
  const [appConfig, ...configs] = await readConfigFiles(files, configDir, names);
  const code = Object.values(CODE_SETTINGS)
    .flatMap((keys, index) => stringsUnder(configs[index], keys))
    .flatMap((path) => (tidyFolder(path) ? [path, `${path}.md`] : []));

  const filters = excludedFilters(app, appConfig);
  const excludedFolders = filters.filter((filter) => filter.endsWith('/') && !filter.startsWith('/'));
  const protectedPaths = [configDir, ...INSTRUCTIONS, settings.commandsFolder, settings.skillsFolder, ...code];
  const [ours = [], hidden = [], guarded = [], learnings = []] = await spellings(files, [
    [`${configDir}/plugins/${PLUGIN_ID}`],
    [...settings.privateFolders, ...excludedFolders],
    protectedPaths,
    [settings.learningsFolder],
  ]);
  return {
    ours,
    private: hidden,
    kept: new Set(settings.keptPrivate?.map(zoneKey)),
    held: new Set(settings.heldBack?.map(zoneKey)),
    protected: guarded,
    learnings,
    guardedNames: [...protectedPaths, settings.learningsFolder].map(tidyFolder).filter(Boolean),
    excluded: filters.flatMap(compileFilter),
  };
}

/** For each group of folders, their keys as named and with symlinks resolved. */
async function spellings(files: Files, groups: string[][]): Promise<string[][]> {
  const named = (folders: string[]): string[] => folders.map(tidyFolder).filter(Boolean);
  // Accepts a folder that was entered as an absolute path.
  const asked = (folders: string[]): string[] => [
    ...named(folders),
    ...folders.filter((each) => /^\/.+\/./.test(each)),
  ];
  const real = (await files.resolve(groups.flatMap(asked))).map(({ path }) => path);
  return groups.map((folders) => [
    ...new Set([...named(folders), ...real.splice(0, asked(folders).length)].map(zoneKey)),
  ]);
}

/** Reads both: the undocumented `getConfig` has unsaved changes, and the file works if that call is missing. */
function excludedFilters(app: App, saved: unknown): string[] {
  const vault = app.vault as { getConfig?(key: string): unknown };
  const live = { userIgnoreFilters: vault.getConfig?.('userIgnoreFilters') };
  const filters = stringsUnder([live, saved], /^userIgnoreFilters$/).map((filter) => filter.trim());
  return [...new Set(filters)].filter(Boolean);
}

function compileFilter(filter: string): (string | RegExp)[] {
  if (!/^\/.+\/$/.test(filter)) return [zoneKey(filter)];
  return tryOr([], () => [new RegExp(filter.slice(1, -1).normalize('NFC'), 'i')]);
}

function stringsUnder(value: unknown, keys: RegExp): string[] {
  if (typeof value !== 'object' || !value) return [];
  return Object.entries(value).flatMap(([key, item]: [string, unknown]) => [
    ...(keys.test(key) ? [item].flat().filter((text) => typeof text === 'string') : []),
    ...stringsUnder(item, keys),
  ]);
}
