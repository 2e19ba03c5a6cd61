/** Finds code and remote embeds that a process added to notes, since Obsidian runs or loads them on opening. */
import type { Change } from '../diff/changes';
import { hasDotName } from '../paths';
import type { Checkpoints } from '../undo/checkpoints';
import type { PlantedFile } from './planted';
import type { ActiveNote } from './record';
import type { PlantedDeps } from './versions';

const SHOWN = /\.(md|canvas|base|svg)$/i;
const MAX_BYTES = 20 * 2 ** 20;

async function activeIn({ vault }: PlantedDeps, path: string, text: string): Promise<string[]> {
  const { scripts, remotes } = await vault.activeContent(path, text);
  return [...new Set([...scripts, ...remotes].map((each) => each.replace(/^quoted /, '')))];
}

async function activeOnDisk(deps: PlantedDeps, path: string): Promise<string[]> {
  const [file] = await deps.system.files.readTexts([path], MAX_BYTES);
  // Obsidian also shows a note that holds a NUL.
  const bytes = file ? null : await deps.system.files.read(path).catch(() => null);
  return activeIn(deps, path, file?.text ?? new TextDecoder().decode(bytes ?? undefined));
}

export async function activeNotesAmong(
  deps: PlantedDeps,
  checkpoints: Pick<Checkpoints, 'versions'>,
  changes: readonly Change[],
): Promise<ActiveNote[]> {
  const notes: ActiveNote[] = [];
  for (const { id, path, from = path, kind, opaque } of changes) {
    if (kind === 'deleted' || !SHOWN.test(path) || hasDotName(path) || path.startsWith('/')) continue;
    if (opaque && (opaque !== 'binary' || kind === 'moved')) continue;
    const now = await activeOnDisk(deps, path);
    // With no text to compare, all of it may be new.
    if (opaque && now.length > 0) notes.push({ path, at: Date.now(), added: now });
    const versions = !opaque && now.length > 0 ? await checkpoints.versions([id], path) : null;
    if (!versions) continue;
    const before = await activeIn(deps, from, versions.before);
    const added = (await activeIn(deps, path, versions.after)).filter((each) => !before.includes(each));
    if (added.length > 0) notes.push({ path, at: Date.now(), added });
  }
  return notes;
}

/** Null while the note is gone, or holds none of what was added. */
export async function stillActive(deps: PlantedDeps, { path, at, added }: ActiveNote): Promise<PlantedFile | null> {
  const now = await deps.vault.follow(path, at);
  if (now === null || now.startsWith('.')) return null;
  const active = (await activeOnDisk(deps, now)).filter((each) => added.includes(each));
  return active.length > 0 ? { path: now, version: active.join('\n'), active } : null;
}
