import type { TFile } from 'obsidian';
import { findAnchor } from '../../citations/find';
import type { Anchor, Source } from '../../citations/anchor';
import { attachmentName } from '../../citations/attached';
import { presentPath } from '../../citations/present';
import { canvasText } from '../../markdown/canvas';
import { documentKind } from '../../media/media';
import { extensionOf } from '../../paths';
import { textOf as utf8Of } from '../../text/file-text';
import type { Span } from '../../text/span';
import { editorOf } from '../../vault/obsidian/editors';
import type { Services } from '../services';

/** How a source stands now. */
export type Standing =
  | { kind: 'gone' }
  | { kind: 'attached'; name: string }
  | { kind: 'changed'; file: TFile }
  /** `spans` are the anchors in `text`. A PDF or a canvas has none, but may have a `subpath`. */
  | { kind: 'found'; file: TFile; text: string; spans: Span[]; subpath?: string };

async function textOf({ app, vault, media }: Services, file: TFile): Promise<string> {
  const kind = documentKind(file.path);
  if (kind) return media.documentText(await vault.read(file.path), kind);
  // A highlight counts in the editor's text, which has unsaved typing, and one character for a line ending.
  const typed = editorOf(app, file.path)?.editor.getValue();
  return (typed ?? (await app.vault.cachedRead(file))).replace(/\r\n/g, '\n');
}

/** Null unless the file was read in another encoding and is still not UTF-8. */
async function decodedText({ vault }: Services, file: TFile, encoding?: string): Promise<string | null> {
  const bytes = encoding && (await vault.read(file.path));
  return bytes && utf8Of(bytes) === null ? new TextDecoder(encoding).decode(bytes).replace(/\r\n/g, '\n') : null;
}

/** Search gives the text of cards, which stand in no order and at no line. */
async function standsOnCanvas({ app }: Services, file: TFile, anchors: Anchor[]): Promise<boolean> {
  const cards = canvasText(await app.vault.cachedRead(file)).split('\n');
  const given = anchors.flatMap(({ text, lines }) => (lines ? [] : text.split('\n'))).filter((text) => text.trim());
  return given.every((text) => cards.some((line) => findAnchor(line, { text, lines: [1, 1] })));
}

/** Pages may have been added to a PDF that was saved since. */
async function standingInPdf({ vault, media }: Services, file: TFile, anchor: Anchor): Promise<Standing> {
  const packed = (text: string): string => text.replace(/\s/g, '');
  const { pages } = await media.pdfText(await vault.read(file.path));
  const holding = pages.flatMap(({ number, text }) =>
    packed(text ?? '').includes(packed(anchor.text)) ? `#page=${number}` : [],
  );
  const subpath = holding.length === 1 ? holding[0] : holding.find((page) => page === anchor.subpath);
  return subpath ? { kind: 'found', file, text: '', spans: [], subpath } : { kind: 'changed', file };
}

export async function standingOf(services: Services, { reading, anchors, subpath }: Source): Promise<Standing> {
  const name = attachmentName(reading.path);
  if (name) return { kind: 'attached', name };
  const path = await presentPath(services.vault, reading);
  const file = path === null ? null : services.app.vault.getFileByPath(path);
  if (!file) return { kind: 'gone' };
  const [first] = anchors;
  if (first && extensionOf(file.path) === 'pdf' && file.stat.mtime > first.at)
    return standingInPdf(services, file, first);
  if (file.extension === 'canvas' && !(await standsOnCanvas(services, file, anchors))) return { kind: 'changed', file };
  const sought = anchors.filter(({ lines }) => lines);
  const decoded = await decodedText(services, file, reading.encoding);
  // Obsidian shows such a file garbled, so nothing in it can be highlighted.
  if (decoded !== null && sought.every((anchor) => findAnchor(decoded, anchor)))
    return { kind: 'found', file, text: '', spans: [] };
  const text = sought.length > 0 ? await textOf(services, file) : '';
  const spans = sought.map((anchor) => findAnchor(text, anchor));
  return spans.every((span) => span !== undefined)
    ? { kind: 'found', file, text, spans, subpath: subpath ?? first?.subpath }
    : { kind: 'changed', file };
}
