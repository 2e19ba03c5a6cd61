import type { Block, UserPart } from './message';
import type { ModelRequest, Usage } from './model';

const JAPANESE = /[\u3040-\u30ff\u4e00-\u9fff]/g;
/** Rules and padding take next to no tokens. */
const RUNS = /(.)\1{2,}/gs;
/** Tokenizers differ by less than this. */
const SHORTFALL = 0.65;
/** No context is this small, so a lower count is a placeholder. */
const LEAST_REAL_COUNT = 512;

function textsIn(part: Block | UserPart): string[] {
  if (part.type === 'result') return part.content.flatMap(textsIn);
  if (part.type === 'call') return [JSON.stringify(part.input)];
  return part.type === 'text' ? [part.text] : [];
}

function tokensIn(texts: string[]): number {
  const text = texts.join('\n').replace(RUNS, '$1');
  const japanese = text.match(JAPANESE)?.length ?? 0;
  return Math.round((text.length - japanese) / 4 + japanese * 0.7);
}

/** Without images and thinking, which a server may leave out. */
export function estimatedTokens({
  system,
  tools,
  messages,
}: Pick<ModelRequest, 'system' | 'tools' | 'messages'>): number {
  const said = messages.flatMap(({ content }) => content.flatMap(textsIn));
  return tokensIn([system, JSON.stringify(tools), ...said]);
}

/** Servers count a reply's output only at its end, so that of one which never ended is estimated from what came. */
export function usageOfUnfinished(usage: Usage, blocks: readonly Block[]): Usage {
  const streamed = blocks.flatMap((block) => (block.type === 'thinking' ? block.text : textsIn(block)));
  return { ...usage, output: Math.max(usage.output, tokensIn(streamed)) };
}

/** Some servers cut a prompt down to their context and say nothing, but their count of its tokens gives it away. */
export function silentCut(request: ModelRequest, usage: Usage): { read: number; sent: number } | undefined {
  const [read, sent] = [usage.input + usage.cacheRead + usage.cacheWrite, estimatedTokens(request)];
  return read >= LEAST_REAL_COUNT && read < sent * SHORTFALL ? { read, sent } : undefined;
}
