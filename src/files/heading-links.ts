/** Mends the links to the headings that a call renames, and reports those to the headings and blocks that it removes. */
import type { FileEdit } from '../diff/changes';
import type { AnchorChanges } from '../markdown/anchors';
import { asObsidianSpells, extensionOf } from '../paths';
import type { Effect } from '../permissions/effects';
import { yieldToUi } from '../platform/yield-to-ui';
import { decodeText, textOf, textOrEmpty } from '../text/file-text';
import type { Prepared } from '../tools/tool';
import type { LinkSource, Vault } from '../vault/vault';
import { plural, shortList } from './access';
import { isWritable, planRewrite } from './link-sources';

/** By path, as Obsidian spells it. */
type Written = Map<string, { before: Uint8Array | null; after: Uint8Array }>;

interface Mends {
  edits: FileEdit[];
  effects: Effect[];
  /** For the model, so neither names a private note. */
  updated: string[];
  broken: string[];
  /** Files that cannot be written, private ones included. */
  unmended: Set<string>;
}

function writtenBy(edits: readonly FileEdit[]): Written {
  const written: Written = new Map();
  for (const edit of edits) {
    if (edit.kind !== 'write') continue;
    const path = asObsidianSpells(edit.path);
    written.set(path, { before: (written.get(path) ?? edit).before, after: edit.after });
  }
  return written;
}

async function changedAnchors(written: Written): Promise<Map<string, AnchorChanges>> {
  const { anchorChanges } = await import('../markdown/anchors');
  const anchors = new Map<string, AnchorChanges>();
  for (const [path, { before, after }] of written) {
    if (!before || extensionOf(path) !== 'md') continue;
    await yieldToUi();
    const changes = anchorChanges(textOrEmpty(before), textOrEmpty(after));
    if (changes.size > 0) anchors.set(path, changes);
  }
  return anchors;
}

async function planMends(
  vault: Vault,
  sources: LinkSource[],
  written: Written,
  anchors: Map<string, AnchorChanges>,
): Promise<Mends> {
  const [{ subpathAfter }, { rewriteLinks }] = await Promise.all([
    import('../markdown/anchors'),
    import('../markdown/link-rewrites'),
  ]);
  const mends: Mends = { edits: [], effects: [], updated: [], broken: [], unmended: new Set() };
  for (const { path, place, bytes: stored, codeLines, readOnly } of sources) {
    await yieldToUi();
    const bytes = written.get(path)?.after ?? stored;
    const before = textOf(bytes) ?? decodeText(bytes);
    const canMend = isWritable({ place, bytes, readOnly });
    const broken = new Set<string>();
    const subpath = (anchor: string, link: string): string => {
      const changes = anchors.get(link === '' ? path : (vault.links.resolve(link, path) ?? ''));
      const mended = changes ? subpathAfter(anchor, changes) : anchor;
      if (mended !== null && (canMend || mended === anchor)) return mended;
      if (mended !== null) mends.unmended.add(path);
      broken.add(link + anchor);
      return anchor;
    };
    const onBroken = (link: string): void => {
      broken.add(link);
      mends.unmended.add(path);
    };
    const after = rewriteLinks(path, before, { subpath, onBroken }, written.has(path) ? undefined : codeLines);
    const isPrivate = place.zone === 'private';
    if (broken.size > 0 && !isPrivate) mends.broken.push(`${path}: ${[...broken].join(', ')}`);
    const planned = after === before ? null : await planRewrite(vault, { path, place, bytes }, place.path, after);
    if (planned) mends.edits.push(planned.edit);
    if (!planned?.effect) continue;
    mends.effects.push(planned.effect);
    mends.updated.push(path);
  }
  return mends;
}

const report = ({ updated, broken }: Mends): string =>
  [
    updated.length > 0 &&
      `\nRewrote the links to renamed headings in ${plural(updated.length, 'file')}:\n${shortList(updated)}`,
    broken.length > 0 &&
      `\nThese links no longer find their heading or block. Mend them, or tell the user:\n${shortList(broken)}`,
  ]
    .filter(Boolean)
    .join('');

/** The call with the rewrites after its own edits, and the report after its own output. */
export async function withHeadingLinks(vault: Vault, prepared: Prepared, signal: AbortSignal): Promise<Prepared> {
  const { edits = [] } = prepared;
  // The writes of a move only rewrite links, and name files by paths that the vault does not have yet.
  if (edits.some(({ kind }) => kind === 'move')) return prepared;
  const written = writtenBy(edits);
  const anchors = await changedAnchors(written);
  if (anchors.size === 0) return prepared;
  const deleted = new Set(edits.flatMap((edit) => (edit.kind === 'delete' ? edit.path : [])));
  const sources = (await vault.links.sources([...anchors.keys()], signal)).filter(
    ({ place }) => !deleted.has(place.path),
  );
  const mends = await planMends(vault, sources, written, anchors);
  return {
    ...prepared,
    effects: [...prepared.effects, ...mends.effects],
    edits: [...edits, ...mends.edits],
    unmended: [...(prepared.unmended ?? []), ...mends.unmended],
    async run(context) {
      const output = await prepared.run(context);
      const [first] = output.content;
      return first?.type === 'text'
        ? { ...output, content: output.content.with(0, { ...first, text: first.text + report(mends) }) }
        : output;
    },
  };
}
