import { type TokenTree, parseStructure, toTree } from './parser';

export interface Block {
  branch: TokenTree;
  /** Offset of the block's first line in the text. */
  start: number;
  /** The lines to which the `map` of its tokens refers. */
  lines: readonly string[];
}

export interface Parsed {
  text: string;
  blocks: Block[];
}

/** The last block can still grow, or turn out to continue the one before it, as `2` does on becoming `2. Next`. */
const UNSETTLED = 2;

/** Parses a text into top-level blocks. Where it extends the previous text, only its tail is parsed again. */
export function parseBlocks(text: string, previous?: Parsed): Parsed {
  if (previous?.text === text) return previous;
  const earlier = previous && text.startsWith(previous.text) ? previous.blocks : [];
  const settled = earlier.slice(0, -UNSETTLED);
  const from = settled.length > 0 ? (earlier[settled.length]?.start ?? 0) : 0;

  const tail = text.slice(from);
  const lines = tail.split('\n');
  let line = 0;
  let start = from;
  const fresh = toTree(parseStructure(tail)).map((branch) => {
    for (; line < (branch.token.map?.[0] ?? 0); line++) start += (lines[line]?.length ?? 0) + 1;
    return { branch, start, lines };
  });
  return { text, blocks: [...settled, ...fresh] };
}
