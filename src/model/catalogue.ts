import type { Usage } from './model';

/** What a model can do. It follows from the id alone, so a gateway in front of Claude loses nothing. */
export interface ModelCapabilities {
  contextWindow: number;
  maxOutput: number;
  /** `adaptive` takes an effort, `budget` a number of tokens; with `none` it is left to the server. */
  thinking: 'adaptive' | 'budget' | 'none';
  promptCache: boolean;
  webSearch: boolean;
  /** Has the API's computer toolset. */
  computer: boolean;
  /** Is served by Claude's own API, which signs its thinking and supports every field of a block. */
  native: boolean;
  /** Reads PDFs and other `document` blocks. */
  pdfs: boolean;
  /** The most images, and the most PDF pages, in one request. */
  maxImages: number;
}

/** Dollars per million tokens. */
interface Price {
  input: number;
  output: number;
  cacheRead: number;
  /** Every rate is multiplied by `factor` for a prompt of more than `above` tokens. */
  longPrompt?: { above: number; factor: number };
}

const CURRENT: ModelCapabilities = {
  contextWindow: 1_000_000,
  maxOutput: 128_000,
  thinking: 'adaptive',
  promptCache: true,
  webSearch: true,
  computer: true,
  native: true,
  pdfs: true,
  maxImages: 600,
};

const VERSION_4_5: ModelCapabilities = {
  ...CURRENT,
  contextWindow: 200_000,
  maxOutput: 64_000,
  thinking: 'budget',
  computer: false,
  maxImages: 100,
};

/** Local servers do not state their limits, and some silently truncate a long prompt, so these are cautious. */
const UNKNOWN: ModelCapabilities = {
  contextWindow: 32_768,
  maxOutput: 8192,
  thinking: 'none',
  promptCache: false,
  webSearch: false,
  computer: false,
  native: false,
  pdfs: false,
  maxImages: 20,
};

/** Claude under a gateway's own model id: Claude's lowest limits, and none of the API's extra features. */
const VIA_GATEWAY: ModelCapabilities = { ...UNKNOWN, contextWindow: 200_000, maxOutput: 32_000, maxImages: 100 };

export const DEFAULT_MODEL = 'claude-opus-5-6';

export const KNOWN_MODELS: readonly { id: string; name: string; price: Price }[] = [
  { id: DEFAULT_MODEL, name: 'Claude Opus 5.6', price: { input: 4, output: 20, cacheRead: 0.2 } },
  { id: 'claude-sonnet-5-6', name: 'Claude Sonnet 5.6', price: { input: 2, output: 10, cacheRead: 0.1 } },
  { id: 'claude-fable-5-2', name: 'Claude Fable 5.2', price: { input: 8, output: 40, cacheRead: 0.2 } },
  {
    id: 'claude-haiku-5-5',
    name: 'Claude Haiku 5.5',
    price: { input: 0.1, output: 0.5, cacheRead: 0.01, longPrompt: { above: 100_000, factor: 5 } },
  },
  { id: 'claude-haiku-4-5', name: 'Claude Haiku 4.5', price: { input: 1, output: 5, cacheRead: 0.1 } },
];

const CACHE_WRITE_FACTOR = 1.25;
const DOLLARS_PER_SEARCH = 0.01;

const undated = (id: string): string => id.replace(/-\d{8}$/, '');

export function capabilitiesOf(id: string): ModelCapabilities {
  if (!id.startsWith('claude-')) return id.includes('claude-') ? VIA_GATEWAY : UNKNOWN;
  if (undated(id).endsWith('-4-5')) return VERSION_4_5;
  if (/-4-[6-8]$/.test(undated(id))) return { ...CURRENT, computer: false };
  return CURRENT;
}

/** Dollars at list price, or null where that is unknown. Pass one request's usage: a rate can depend on its size. */
export function costOf(id: string, { input, output, cacheRead, cacheWrite, webSearches }: Usage): number | null {
  const price = KNOWN_MODELS.find((model) => model.id === undated(id))?.price;
  if (!price) return null;
  const factor =
    price.longPrompt && input + cacheRead + cacheWrite > price.longPrompt.above ? price.longPrompt.factor : 1;
  const tokens =
    (input + cacheWrite * CACHE_WRITE_FACTOR) * price.input + cacheRead * price.cacheRead + output * price.output;
  return (tokens * factor) / 1_000_000 + webSearches * DOLLARS_PER_SEARCH;
}
