import { homedir } from 'node:os';
import { join } from 'node:path';

/** Device-local storage, outside the synced vault: checkpoints, caches and the screen helper. */
export function appDataDir(): string {
  const { CONSILIENCE_DATA_DIR, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (CONSILIENCE_DATA_DIR) return CONSILIENCE_DATA_DIR;
  if (process.platform === 'win32') return join(LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Consilience');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Consilience');
  return join(XDG_DATA_HOME ?? join(homedir(), '.local', 'share'), 'consilience');
}

/** The data folders of the plugin and of Obsidian, which hold secrets and local storage. */
export function deviceFolders(): string[] {
  const home = homedir();
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const parents = [
    APPDATA,
    XDG_CONFIG_HOME,
    ...['.config', 'Library/Application Support', 'snap'].map((name) => join(home, name)),
  ];
  return [
    appDataDir(),
    join(home, '.var/app/md.obsidian.Obsidian'),
    ...parents.flatMap((parent) => (parent ? [join(parent, 'obsidian')] : [])),
  ];
}
