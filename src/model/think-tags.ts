import type { Block } from './message';

const [OPEN, CLOSE] = ['<think>', '</think>'];

/** A server that does not know a model's format leaves its reasoning at the start of the text, between these tags. */
export function withThinkTags(blocks: readonly Block[], isPartial: boolean): readonly Block[] {
  const at = blocks.findIndex(({ type }) => type !== 'thinking');
  const block = blocks[at];
  if (block?.type !== 'text') return blocks;
  const text = block.text.trimStart();
  const mayBecomeTag = isPartial && at === blocks.length - 1 && OPEN.startsWith(text);
  if (mayBecomeTag) return blocks.slice(0, at);
  if (!text.startsWith(OPEN)) return blocks;

  const end = text.indexOf(CLOSE);
  // Its payload names no API, so none takes it back.
  const thinking: Block = {
    type: 'thinking',
    text: text.slice(OPEN.length, end < 0 ? Infinity : end).trim(),
    payload: {},
  };
  const answer = end < 0 ? '' : text.slice(end + CLOSE.length).trimStart();
  return blocks.toSpliced(at, 1, thinking, ...(answer ? [{ ...block, text: answer }] : []));
}
