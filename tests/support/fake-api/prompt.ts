import { type Media, measureMedia } from './media';
import { type Block, type Body, blocksOf, digest, isThinking, withNested } from './wire';

/** A block's place in the prompt, which runs through tools, system and messages. */
export interface Position {
  block: Block;
  /** Hash of everything up to and including this block, thinking aside. */
  prefix: string;
  /** Hash of the latest thinking block so far. */
  lastThinking: string;
  /** Running total. */
  tokens: number;
  media: Media[];
}

export const START: Position = { block: {}, prefix: '', lastThinking: '', tokens: 0, media: [] };

/** The same text for blocks that differ only in key order, cache markers, nulls, or a string in place of a text block. */
function canonical(value: unknown, verbatim = false): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, verbatim)).join()}]`;
  const fields = Object.entries(value)
    .filter(([key, field]) => field !== undefined && (verbatim || (key !== 'cache_control' && field !== null)))
    .map(([key, field]) =>
      !verbatim && key === 'content' && typeof field === 'string'
        ? `content:${canonical(blocksOf(field))}`
        : `${key}:${canonical(field, verbatim || key === 'input' || key === 'input_schema')}`,
    );
  return `{${fields.sort().join()}}`;
}

export const hashOf = (block: Block) => digest(canonical(block));

function tokensOf(block: Block) {
  const visible = JSON.stringify(block, (key, value) =>
    value?.type === 'base64' || key === 'cache_control' || key === 'signature' ? undefined : value,
  );
  return Math.ceil(Buffer.byteLength(visible) / 4);
}

const measured = new WeakMap<Block, { hash: string; tokens: number; media: Media[] }>();

function measure(block: Block) {
  let result = measured.get(block);
  if (!result) {
    const media = withNested(block).flatMap((inner) => measureMedia(inner, block.toolset_name === 'computer'));
    result = { hash: hashOf(block), tokens: media.reduce((sum, { tokens }) => sum + tokens, tokensOf(block)), media };
    measured.set(block, result);
  }
  return result;
}

export function advance(from: Position, role: string, block: Block): Position {
  const { hash, tokens, media } = measure(block);
  const thinks = isThinking(block);
  return {
    block,
    prefix: thinks ? from.prefix : digest(from.prefix + role + hash),
    lastThinking: thinks ? hash : from.lastThinking,
    tokens: from.tokens + tokens,
    media,
  };
}

export function positionsOf({ tools = [], system, messages }: Body): Position[] {
  let position = START;
  return [{ role: 'tools', content: tools }, { role: 'prompt', content: system }, ...messages].flatMap(
    ({ role, content }) => blocksOf(content).map((block) => (position = advance(position, role, block))),
  );
}
