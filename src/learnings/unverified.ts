import type { FileEdit } from '../diff/changes';
import { filesUnder, planRewrite } from '../files/link-sources';
import { afterEdits } from '../files/virtual-vault';
import { frontMatterOf } from '../markdown/front-matter';
import { asLiteralPath, asVaultPath, extensionOf, isAbsolute } from '../paths';
import { bytesOf, textOf, versionOf } from '../text/file-text';
import type { CallContext, FileSeen, Prepared } from '../tools/tool';
import type { Vault } from '../vault/vault';
import { parseLearning } from './learning-note';

/** The note with these hosts among its `unverified`. */
export async function markUnverified(text: string, hosts: readonly string[]): Promise<string> {
  const { unverified } = await parseLearning(text);
  if (hosts.every((host) => unverified.includes(host))) return text;
  const { changeProperties } = await import('../markdown/properties');
  try {
    return changeProperties(text, { add_items: { unverified: [...hosts] } });
  } catch {
    // A page could ask for broken properties in order to go unmarked. `parseLearning` finds the line all the same.
    const line = `unverified: ${JSON.stringify(hosts)}`;
    if (!frontMatterOf(text)) return changeProperties('', { set: { unverified: hosts } }) + text;
    return unverified.length > 0 ? text : text.replace(/\r?\n/, (end) => end + line + end);
  }
}

/** A call whose writes to learnings bear the mark, so that the card shows it and no crash can part it from the text. */
export async function withUnverifiedMarks(
  vault: Vault,
  prepared: Prepared,
  hosts: readonly string[],
): Promise<Prepared> {
  const { edits = [], indivisible, saw } = prepared;
  const writes = edits
    .filter((edit) => edit.kind === 'write')
    .filter(({ path, follows }) => !follows && extensionOf(path) === 'md' && !isAbsolute(path));
  if (hosts.length === 0 || writes.length === 0) return prepared;

  const places = await vault.locateAll(writes.map(({ path }) => asVaultPath(path)));
  const marked = new Map<FileEdit, FileEdit>();
  const versions = new Map<string, string>();
  for (const write of writes.filter((_, at) => places[at]?.zone === 'learnings')) {
    const text = textOf(write.after);
    // A later edit of the call expects the bytes as they were planned.
    const isLast = edits.findLast((edit) => (edit.kind === 'move' ? edit.from : edit.path) === write.path) === write;
    if (text === null || !isLast) continue;
    const after = bytesOf(await markUnverified(text, hosts));
    marked.set(write, { ...write, after });
    versions.set(`${write.path}\n${await versionOf(write.after)}`, await versionOf(after));
  }
  if (marked.size === 0) return prepared;

  // The model may write the note again without reading the mark first.
  const asMarked = (file: FileSeen): FileSeen => {
    const version = versions.get(`${file.path}\n${file.version ?? ''}`);
    return version ? { ...file, version } : file;
  };
  return {
    ...prepared,
    edits: edits.map((edit) => marked.get(edit) ?? edit),
    saw: saw?.map(asMarked),
    indivisible: indivisible && {
      relinked: async (state) => withUnverifiedMarks(state, await indivisible.relinked(state), hosts),
    },
    async run(context) {
      const output = await prepared.run(context);
      return output.saw ? { ...output, saw: output.saw.map(asMarked) } : output;
    },
  };
}

/** A call that also marks the notes that it moves among the learnings. After a crash, both are rolled back. */
export async function withMovesMarked(vault: Vault, prepared: Prepared, context: CallContext): Promise<Prepared> {
  const { edits = [] } = prepared;
  const targets = edits.flatMap((edit) => (edit.kind === 'move' ? asLiteralPath(edit.to) : []));
  const hosts = targets.length > 0 ? context.webSources : [];
  if (hosts.length === 0) return prepared;

  const moved = afterEdits(vault, edits);
  const notes = filesUnder(moved, await moved.locateAll(targets)).filter((path) => extensionOf(path) === 'md');
  const marks: FileEdit[] = [];
  for (const place of await moved.locateAll(notes.map(asVaultPath))) {
    if (place.zone !== 'learnings') continue;
    const { path } = place;
    const bytes = await moved.read(path);
    const text = textOf(bytes);
    const marked = text === null ? null : await markUnverified(text, hosts);
    const planned =
      marked !== null && marked !== text && (await planRewrite(moved, { path, place, bytes }, path, marked));
    if (planned) marks.push(planned.edit);
  }
  return marks.length > 0 ? { ...prepared, edits: [...edits, ...marks] } : prepared;
}
