/** Keeps links leading to the same text when part of a note, or all of it, goes into another. */
import type { FileEdit } from '../diff/changes';
import { shortList } from '../files/access';
import { brokenLine, brokenPathsReport, planRewrite } from '../files/link-sources';
import { anchorKey } from '../markdown/anchors';
import { headingSubpath } from '../markdown/blocks';
import { type Rewrite, rewriteLinks } from '../markdown/link-rewrites';
import { LinkSpelling } from '../markdown/link-spelling';
import { linkKey } from '../markdown/link-syntax';
import { type PathAfter, pathsAfter } from '../markdown/moved-paths';
import { linesOf, subpathFinder, subpathParts } from '../markdown/sections';
import { asObsidianSpells, folderOf } from '../paths';
import type { Effect } from '../permissions/effects';
import { yieldToUi } from '../platform/yield-to-ui';
import { decodeText, textOf } from '../text/file-text';
import type { Span } from '../text/span';
import { textOutput, type Prepared } from '../tools/tool';
import type { Vault } from '../vault/vault';

/** Paths are as Obsidian spells them. */
export interface TextMove {
  from: string;
  to: string;
  /** The text of `from` before the move. */
  text: string;
  /** The lines that go. Without it, the whole note does and is deleted. */
  span?: Span;
  /** The headings that are renamed on the way, by `anchorKey`. */
  renamed: ReadonlyMap<string, string>;
  /** The heading that a whole note stands under afterwards, to which the links to that note then lead. */
  heading?: string;
}

type Scan = { codeLines?: Span[] } & Pick<Rewrite, 'onBroken'>;

export class Relinker {
  private readonly spelling: LinkSpelling;
  private readonly isNew: boolean;
  private readonly pathAfter: PathAfter;
  private readonly linesAlong: (parts: string[]) => number[];

  constructor(
    private readonly vault: Vault,
    private readonly move: TextMove,
  ) {
    const targets = vault.links.targets().filter((path) => move.span ?? path !== move.from);
    // To whatever names it, a note that is merged away has moved.
    this.pathAfter = pathsAfter(
      () => vault.links.targets(),
      (path) => (!move.span && path === move.from ? move.to : path),
    );
    this.linesAlong = subpathFinder(move.text);
    this.isNew = !targets.includes(move.to);
    this.spelling = new LinkSpelling(this.isNew ? [...targets, move.to] : targets, (path) => path);
  }

  /** What to write in `source` to link to the note that gets the text. */
  linkFrom(source: string): string {
    const { to } = this.move;
    return this.spell('', { from: source, to: source }, { from: to, to });
  }

  /** A text that stood in the file `source`, for standing in `destination`. */
  rewrite(text: string, source: string, destination = source, { codeLines, onBroken }: Scan = {}): string {
    const { from, to, heading } = this.move;
    const targetOf = (written: string): string | null =>
      written === '' ? source : this.vault.links.resolve(written, source);
    const moved = (target: string | null, subpath: string): string | null =>
      target === from ? this.movedSubpath(subpath) : null;

    const link = (written: string, subpath: string): string => {
      const target = targetOf(written);
      if (target === null || (written === '' && subpath === '')) return written;
      const now = moved(target, subpath) === null ? target : to;
      if (now === destination && subpath !== '' && (written === '' || now !== target)) return '';
      // A new note could capture the links to another of its name.
      const isAtRisk = folderOf(source) !== folderOf(destination) || (this.isNew && linkKey(written) === linkKey(to));
      if (now === target && written !== '' && !isAtRisk) return written;
      return this.spell(written, { from: source, to: destination }, { from: target, to: now });
    };
    const file = (path: string, subpath: string): string =>
      moved(asObsidianSpells(path), subpath) === null ? path : to;
    const subpath = (anchor: string, written: string): string =>
      moved(asObsidianSpells(written) === from ? from : targetOf(written), anchor) ?? anchor;
    const narrowed = (written: string): string =>
      heading && targetOf(written) === from ? headingSubpath(heading) : '';
    const changes = { bySubpath: { link, file }, path: this.pathAfter, subpath, narrowed, onBroken };
    return rewriteLinks(source, text, changes, codeLines);
  }

  private spell(...link: Parameters<LinkSpelling['spell']>): string {
    const spelled = this.spelling.spell(...link);
    if (spelled === null) throw new Error('No link could lead to one of these notes, as its name holds # or |.');
    return spelled;
  }

  /** A subpath of the old note as one of the new. Null if what it leads to stays. */
  private movedSubpath(subpath: string): string | null {
    const { span, renamed } = this.move;
    const parts = subpathParts(subpath);
    const lines = this.linesAlong(parts);
    const goes = (at: number): boolean => !span || ((lines[at] ?? -1) >= span[0] && (lines[at] ?? -1) < span[1]);
    const spelled = (part: string): string => {
      const heading = renamed.get(anchorKey(part));
      return heading ? headingSubpath(heading) : `#${part}`;
    };
    return goes(parts.length - 1) ? parts.flatMap((part, at) => (goes(at) ? spelled(part) : [])).join('') : null;
  }
}

/** A call that moves text: its edits to the two notes, and what the model is told of them. */
export interface OwnPart {
  summary: string;
  effects: Effect[];
  edits: FileEdit[];
  result: string;
}

/** The parts of one of the two notes, each with the note in which it will stand. */
function partsOf({ from, to, span }: TextMove, path: string, text: string): [text: string, home: string][] {
  if (path !== from || !span) return [[text, to]];
  const lines = linesOf(text);
  const moved = lines.splice(span[0], span[1] - span[0]);
  return [
    [lines.join(''), from],
    [moved.join(''), to],
  ];
}

/** Adds the rewrites of all other files. They are planned anew whenever the vault may have changed. */
export async function withRelinks(vault: Vault, move: TextMove, own: OwnPart, signal: AbortSignal): Promise<Prepared> {
  const relinker = new Relinker(vault, move);
  const ends = [move.from, move.to];
  const [edits, effects] = [[...own.edits], [...own.effects]];
  const [updated, unmended, broken]: [string[], string[], string[]] = [[], [], []];
  const inCode: string[] = [];
  for (const source of await vault.links.sources(ends, signal, move.span ? [] : [move.from])) {
    const { path, place, bytes, codeLines } = source;
    await yieldToUi();
    const before = textOf(bytes) ?? decodeText(bytes);
    const rewrite = (text: string, home: string, code?: Span[]): string => {
      const left = new Set<string>();
      const rewritten = relinker.rewrite(text, path, home, {
        codeLines: code,
        onBroken: (name) => void left.add(name),
      });
      if (left.size > 0) unmended.push(home);
      if (left.size > 0 && place.zone !== 'private') inCode.push(brokenLine(home, left));
      return rewritten;
    };
    if (ends.includes(path)) {
      // Their edits are among the call's own, so this only reports.
      for (const [text, home] of partsOf(move, path, before)) rewrite(text, home);
      continue;
    }
    const after = rewrite(before, path, codeLines);
    if (after === before) continue;
    const planned = await planRewrite(vault, source, place.path, after);
    if (planned) edits.push(planned.edit);
    else unmended.push(path);
    if (planned?.effect) effects.push(planned.effect);
    if (place.zone !== 'private') (planned ? updated : broken).push(path);
  }
  const text = [
    own.result,
    brokenPathsReport(inCode),
    updated.length > 0 && `Rewrote the links to it in:\n${shortList(updated)}`,
    broken.length > 0
      ? `Tell the user that the links to it in these could not be rewritten:\n${shortList(broken)}`
      : inCode.length === 0 && 'No other note that you can see has a link to mend, so there is no need to check.',
  ].filter(Boolean);
  return {
    summary: own.summary,
    effects,
    // A note is deleted last, so that a failure on the way leaves its text.
    edits: edits.toSorted((a, b) => Number(a.kind === 'delete') - Number(b.kind === 'delete')),
    unmended: [...new Set(unmended)],
    indivisible: { relinked: (now) => withRelinks(now, move, own, signal) },
    run: () => Promise.resolve(textOutput(text.join('\n'), { sources: move.span ? ends : [move.to] })),
  };
}
