import { RegExpParser } from '@eslint-community/regexpp';
import { Automaton } from './automaton';
import { cluesOf } from './clues';
import { stepsOf } from './steps';

/**
 * Finds the lines that `pattern.test` would accept, and gives for each an offset at its first match. The text must
 * end with a line break. A clue leads to a line, the automaton judges it, and RegExp settles any doubt.
 */
export function lineFinder(pattern: RegExp): (text: string) => number[] {
  const { clues, automaton } = analysed(pattern);
  const lead = clues[0] && new RegExp(clues[0], `${clues[0].flags}g`);

  /** An offset in the next line that is worth a look, or -1. */
  function candidate(text: string, from: number): number {
    if (!lead) return automaton ? automaton.find(text, from, text.length) : from;
    lead.lastIndex = from;
    return lead.test(text) ? lead.lastIndex - 1 : -1;
  }

  const columnIn = (line: string): number => (clues.every((clue) => clue.test(line)) ? line.search(pattern) : -1);

  return (text) => {
    const hits: number[] = [];
    for (let from = 0; from < text.length;) {
      const at = candidate(text, from);
      if (at < 0) break;
      const start = at && text.lastIndexOf('\n', at - 1) + 1;
      from = text.indexOf('\n', at) + 1;
      const found = lead && automaton ? automaton.find(text, start, from) : at;
      if (found < 0) continue;
      const column = automaton?.exact ? found - start : columnIn(text.slice(start, from - 1));
      if (column >= 0) hits.push(start + column);
    }
    return hits;
  };
}

function analysed({ source, flags, unicode }: RegExp): { clues: RegExp[]; automaton?: Automaton } {
  const plain = flags.replace('m', '');
  try {
    // Not a later edition, in which a group can have flags of its own.
    const tree = new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source, 0, source.length, { unicode });
    return { clues: cluesOf(tree, plain), automaton: new Automaton(stepsOf(tree, plain), plain) };
  } catch {
    // Too new or too large, so RegExp does it all.
    return { clues: [] };
  }
}
