import { planWrite } from '../files/plan-write';
import { withDefinitions, withOwnNames } from '../markdown/moved-text';
import { cutsBlock, endingOf, linesOf, sectionOf, trimmed, withAppended } from '../markdown/sections';
import { asObsidianSpells, titleOf } from '../paths';
import { bomOf } from '../text/bom';
import { versionOf } from '../text/file-text';
import type { Span } from '../text/span';
import type { CallContext, Prepared } from '../tools/tool';
import type { Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { readIfThere, readNote } from './notes';
import { Relinker, withRelinks } from './relink';

export interface Extraction {
  heading?: string;
  /** From 1, both included. */
  lines?: number[];
  leave?: 'link' | 'embed' | 'nothing';
  exact_name?: boolean;
}

function spanOf(text: string, { heading, lines: [first = 0, last = 0] = [] }: Extraction): Span {
  const lines = linesOf(text);
  if (heading !== undefined) return trimmed(lines, sectionOf(text, heading, true));
  if (first < 1 || last < first || last > lines.length) throw new Error(`The note has lines 1 to ${lines.length}.`);
  const span = trimmed(lines, [first - 1, last]);
  if (span[0] === span[1]) throw new Error('Those lines are blank.');
  if (cutsBlock(text, span)) throw new Error('Those lines cut through a code block, or take in the properties.');
  return span;
}

/** Alone in a note, the items of a nested list would be code, and a rule would open properties. */
function standingAlone(lines: string[], ending: string): string {
  const indent = /^[ \t]*/.exec(lines[0] ?? '')?.[0] ?? '';
  const isNested = /^\s*(?:[-*+]|\d+[.)])\s/.test(lines[0] ?? '');
  const text = lines.map((line) => (isNested && line.startsWith(indent) ? line.slice(indent.length) : line)).join('');
  return `${text.startsWith('---') ? ending : ''}${text}${/[\r\n]$/.test(text) ? '' : ending}`;
}

export async function planExtract(
  vault: Vault,
  [source, target]: [Place, Place],
  request: Extraction,
  context: CallContext,
): Promise<Prepared> {
  const [before, host] = [await readNote(vault, source), await readIfThere(vault, target)];
  if (request.lines && context.versionSeen(source.path) !== (await versionOf(before.bytes)))
    throw new Error(
      `You have not read ${source.path} as it is now, so its lines may differ. Read it, or give a heading.`,
    );
  const mark = bomOf(before.text);
  const text = before.text.slice(mark.length);
  const [lines, ending, span] = [linesOf(text), endingOf(text), spanOf(text, request)];
  const [from, to] = [asObsidianSpells(source.path), asObsidianSpells(target.path)];

  const whole = withDefinitions(standingAlone(lines.slice(...span), ending), text);
  const { text: part, renamed } = withOwnNames(whole, host?.text ?? '', titleOf(from));
  const move = { from, to, text, span, renamed };
  const relinker = new Relinker(vault, move);
  const moved = relinker.rewrite(part, from, to);

  const { leave = 'link' } = request;
  const [above, below] = [lines.slice(0, span[0]), lines.slice(span[1])];
  const left = leave === 'nothing' ? [] : [`${leave === 'embed' ? '!' : ''}[[${relinker.linkFrom(from)}]]${ending}`];
  if (left.length === 0 && !above.at(-1)?.trim() && !below[0]?.trim()) below.shift();
  // The footnotes of the whole note often stand in its last section.
  const rest = relinker.rewrite(withDefinitions([...above, ...left, ...below].join(''), text), from);

  const arrived = host ? withAppended(relinker.rewrite(host.text, to), moved) : moved;
  const writes = [
    await planWrite(vault, target, host, arrived, request.exact_name),
    await planWrite(vault, source, before, mark + rest),
  ];
  const own = {
    summary: `${source.path} → ${target.path}`,
    effects: writes.map(({ effect }) => effect),
    edits: writes.map(({ edit }) => edit),
    result: `Moved lines ${span[0] + 1}-${span[1]} of ${source.path} to ${host ? 'the end of' : 'the new note'} ${target.path}.`,
  };
  return withRelinks(vault, move, own, context.signal);
}
