import type { WordPart } from './syntax';
import { DIGITS } from './text';

/** One unquoted character, or something that brace expansion leaves whole. */
export type Piece =
  string | Exclude<WordPart, { type: 'Literal' | 'BraceExpansion' }> | { type: 'Escaped'; value: string };

const MAX_WORDS = 256;

export function piecesOf(node: { text: string; parts?: readonly WordPart[] }): Piece[] {
  if (!node.parts) {
    return (node.text.match(/\\.|./gsu) ?? []).flatMap((text): Piece[] => {
      if (text === '\\\n') return [];
      return text.length > 1 && text.startsWith('\\') ? [{ type: 'Escaped', value: text.slice(1) }] : [text];
    });
  }
  return node.parts.flatMap((part): Piece[] => {
    if (part.type === 'BraceExpansion') return part.parts ? ['{', ...piecesOf(part), '}'] : piecesOf(part);
    return part.type === 'Literal' ? piecesOf(part) : [part];
  });
}

function alternativesAt(pieces: Piece[], open: number): { choices: Piece[][]; close: number } | null {
  const choices: Piece[][] = [[]];
  for (let at = open + 1, depth = 0; at < pieces.length; at++) {
    const piece = pieces[at] ?? '';
    if (piece === '}' && depth === 0) {
      const found = choices.length > 1 ? choices : sequence(choices.flat());
      return found && { choices: found, close: at };
    }
    depth += Number(piece === '{') - Number(piece === '}');
    if (piece === ',' && depth === 0) choices.push([]);
    else choices.at(-1)?.push(piece);
  }
  return null;
}

/** A numeric range becomes two unknown numbers, which stand for any count of them. */
function sequence(pieces: Piece[]): Piece[][] | null {
  const text = pieces.map((piece) => (typeof piece === 'string' ? piece : '"')).join('');
  if (/^\d+\.\.\d+(\.\.\d+)?$/.test(text)) return [[DIGITS], [DIGITS]];
  if (!/^([a-z]\.\.[a-z]|[A-Z]\.\.[A-Z])$/.test(text)) return null;
  const [from = 0, to = 0] = [text.charCodeAt(0), text.charCodeAt(3)].sort((a, b) => a - b);
  return Array.from({ length: to - from + 1 }, (_, offset) => [String.fromCharCode(from + offset)]);
}

/** `a{b,c}` as `ab` and `ac`. Null when there are too many, or bash may see an expansion where this sees none. */
export function expandBraces(word: Piece[]): Piece[][] | null {
  const done: Piece[][] = [];
  const waiting = [word];
  for (let pieces = waiting.shift(); pieces; pieces = waiting.shift()) {
    if (done.length + waiting.length > MAX_WORDS) return null;
    const current = pieces;
    const open = current.indexOf('{');
    const found = open < 0 ? null : alternativesAt(current, open);
    if (found) {
      const [before, after] = [current.slice(0, open), current.slice(found.close + 1)];
      waiting.unshift(...found.choices.map((choice) => [...before, ...choice, ...after]));
      continue;
    }
    const inside = open < 0 ? [] : current.slice(open, current.lastIndexOf('}') + 1);
    if (inside.some((piece, at) => piece === ',' || (piece === '.' && inside[at + 1] === '.'))) return null;
    done.push(current);
  }
  return done;
}
