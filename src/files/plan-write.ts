import type { FileEdit } from '../diff/changes';
import { extensionOf } from '../paths';
import type { Effect } from '../permissions/effects';
import { yieldToUi } from '../platform/yield-to-ui';
import { bytesOf, textOf } from '../text/file-text';
import type { Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { shortList, notFound } from './access';
import { hasVisibleType, checkNewNames } from './new-names';

type WriteEffect = Extract<Effect, { kind: 'write' }>;

export interface TextFile {
  bytes: Uint8Array;
  text: string;
}

export interface PlannedWrite {
  effect: WriteEffect;
  edit: Extract<FileEdit, { kind: 'write' }>;
}

/** The file that a tool is about to change. Throws a message for the model if it is not UTF-8 text. */
export async function readForChange(vault: Vault, place: Place): Promise<TextFile> {
  if (place.kind === 'absent') throw await notFound(vault, place);
  if (place.kind === 'folder') throw new Error(`${place.path || 'That'} is a folder. Name a file.`);
  const bytes = await vault.read(place.path);
  const text = textOf(bytes);
  if (text !== null) return { bytes, text };
  throw new Error(
    `${place.path} is not UTF-8 text, so changing it could ruin it. It was left untouched. ` +
      'Write to a new file, or ask the user to convert it.',
  );
}

/**
 * The effect of putting `text` in a place that is not sealed, in place of `before` (null for a new file). Checks the name
 * of a new file and the format of a canvas or base, and declares what the text would newly run or load.
 */
export async function writeEffect(
  vault: Vault,
  place: Place,
  before: TextFile | null,
  text: string,
  exactName = false,
): Promise<WriteEffect> {
  const { path } = place;
  if (!before) {
    await checkNewNames(vault, [{ place, isFolder: false }], exactName);
    if (hasVisibleType(path) && !/^(md|canvas|base|svg)$/.test(extensionOf(path)))
      throw new Error(`${path} is not a kind of file that holds text.`);
  }
  await yieldToUi();
  if (text.includes('\0')) throw new Error('The text holds a NUL character, which would make the file unreadable.');
  await assertFormat(path, before?.text ?? '', text);
  const adds = await addedContent(vault, before && { path, text: before.text }, { path, text });
  return { kind: 'write', place, ...(adds && { adds }) };
}

/** `writeEffect` with the edit that makes it. */
export async function planWrite(
  vault: Vault,
  place: Place,
  before: TextFile | null,
  text: string,
  exactName = false,
): Promise<PlannedWrite> {
  const effect = await writeEffect(vault, place, before, text, exactName);
  await yieldToUi();
  const after = bytesOf(text);
  await yieldToUi();
  return { effect, edit: { kind: 'write', path: place.path, before: before?.bytes ?? null, after } };
}

type Version = { path: string; text: string };

/** Whole files are compared, so it makes no difference how many edits it took to put a script or an embed together. */
export async function addedContent(vault: Vault, before: Version | null, after: Version): Promise<WriteEffect['adds']> {
  const now = await vault.activeContent(after.path, after.text);
  if (now.scripts.length + now.remotes.length === 0) return undefined;
  const old = before && (await vault.activeContent(before.path, before.text));
  const [scripts, remotes] = [new Set(old?.scripts), new Set(old?.remotes)];
  if (now.scripts.some((code) => !scripts.has(code))) return 'script';
  return now.remotes.some((address) => !remotes.has(address)) ? 'remote-embed' : undefined;
}

/** A problem that the file already had does not block other changes. */
export async function assertFormat(path: string, before: string, after: string): Promise<void> {
  const { formatProblems } = await import('../markdown/format-problems');
  const known = new Set(formatProblems(path, before));
  const problems = formatProblems(path, after).filter((problem) => !known.has(problem));
  if (problems.length > 0)
    throw new Error(`Obsidian could not open ${path} like this, so nothing was changed:\n${shortList(problems, 10)}`);
}

/** To append to a result, when a write left a note's properties broken or a canvas faulty. */
export async function writeWarning(vault: Vault, path: string, before: string, text: string): Promise<string> {
  if (extensionOf(path) === 'canvas') return (await import('./canvas-warning')).canvasWarning(vault, before, text);
  const problem = extensionOf(path) === 'md' && (await import('../markdown/properties')).propertiesProblem(text);
  return problem
    ? `\nObsidian will ignore this note's properties: ${problem}. Quote values that hold ": " or "[[".`
    : '';
}
