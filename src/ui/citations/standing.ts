import type { TFile } from 'obsidian';
import { findAnchor } from '../../citations/find';
import type { Source } from '../../citations/anchor';
import { presentPath } from '../../citations/present';
import { documentKind } from '../../media/media';
import type { Span } from '../../text/span';
import { editorOf } from '../../vault/obsidian/editors';
import type { Services } from '../services';

/** How a source stands now. */
export type Standing =
  | { kind: 'gone' }
  | { kind: 'changed'; file: TFile }
  /** `spans` are the anchors in `text`. There are none for a PDF or a canvas, whose passages have no lines. */
  | { kind: 'found'; file: TFile; text: string; spans: Span[] };

async function textOf({ app, vault, media }: Services, file: TFile): Promise<string> {
  const kind = documentKind(file.path);
  if (kind) return media.documentText(await vault.read(file.path), kind);
  // A highlight counts in the editor's text, which has unsaved typing, and one character for a line ending.
  const typed = editorOf(app, file.path)?.editor.getValue();
  return (typed ?? (await app.vault.cachedRead(file))).replace(/\r\n/g, '\n');
}

export async function standingOf(services: Services, { reading, anchors }: Source): Promise<Standing> {
  const path = await presentPath(services.vault, reading);
  const file = path === null ? null : services.app.vault.getFileByPath(path);
  if (!file) return { kind: 'gone' };
  const sought = anchors.filter(({ lines }) => lines);
  const text = sought.length > 0 ? await textOf(services, file) : '';
  const spans = sought.map((anchor) => findAnchor(text, anchor));
  return spans.every((span) => span !== undefined) ? { kind: 'found', file, text, spans } : { kind: 'changed', file };
}
