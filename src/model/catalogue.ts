import { type Connection, locationOf, providerOf, type Target } from './connection';
import { type Effort, EFFORTS, type Price, type Usage } from './model';
import { isLocal, type ProviderId } from './providers';

/** What a model can do. In the Messages API it follows from the id, so a gateway in front of Claude loses nothing. */
export interface ModelCapabilities {
  contextWindow: number;
  maxOutput: number;
  /** `adaptive` takes an effort, `budget` a number of tokens; with `none` it is left to the server. */
  thinking: 'adaptive' | 'budget' | 'none';
  /** Those that it takes, in rising order. With none, no effort is sent. */
  efforts: readonly Effort[];
  promptCache: boolean;
  webSearch: boolean;
  /** Has the API's computer toolset. */
  computer: boolean;
  /** Is served by Claude's own API, which signs its thinking and supports every field of a block. */
  native: boolean;
  /** Reads PDFs and other `document` blocks. */
  pdfs: boolean;
  images: boolean;
  tools: boolean;
  /** The most images, and the most PDF pages, in one request. */
  maxImages: number;
}

interface ListPrice extends Price {
  /** Every rate is multiplied by `factor` for a prompt of more than `above` tokens. */
  longPrompt?: { above: number; factor: number };
}

const CURRENT: ModelCapabilities = {
  contextWindow: 1_000_000,
  maxOutput: 128_000,
  thinking: 'adaptive',
  efforts: EFFORTS,
  promptCache: true,
  webSearch: true,
  computer: true,
  native: true,
  pdfs: true,
  images: true,
  tools: true,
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

/** For a server that does not state its limits. Some silently truncate a long prompt, so these are cautious. */
const UNKNOWN: ModelCapabilities = {
  contextWindow: 32_768,
  maxOutput: 8192,
  thinking: 'none',
  efforts: [],
  promptCache: false,
  webSearch: false,
  computer: false,
  native: false,
  pdfs: false,
  images: true,
  tools: true,
  maxImages: 20,
};

/** Claude under a gateway's own model id: Claude's lowest limits, and none of the API's extra features. */
const VIA_GATEWAY: ModelCapabilities = { ...UNKNOWN, contextWindow: 200_000, maxOutput: 32_000, maxImages: 100 };

const THREE_EFFORTS = ['low', 'medium', 'high'] as const;

/** Models of other makers, by id. The first match counts. The figures are on the low side of what each family has. */
const FAMILIES: [RegExp, Partial<ModelCapabilities>][] = [
  [/gpt-(4|.*-chat)/, { contextWindow: 128_000, maxOutput: 16_384 }],
  [/gpt-(5\.[2-9]|[6-9])/, { contextWindow: 272_000, maxOutput: 128_000, efforts: [...THREE_EFFORTS, 'xhigh'] }],
  [/gpt-5/, { contextWindow: 272_000, maxOutput: 128_000, efforts: THREE_EFFORTS }],
  [/(^|\/)o\d/, { contextWindow: 200_000, maxOutput: 100_000, efforts: THREE_EFFORTS }],
  [/gpt-oss/, { efforts: THREE_EFFORTS, images: false }],
  [/gemini-(2\.5|[3-9]|[a-z])/, { contextWindow: 1_000_000, maxOutput: 64_000, efforts: THREE_EFFORTS }],
  [/claude-/, VIA_GATEWAY],
];

/** What holds for every model of a provider, unless its family says otherwise. */
const SERVED_BY: Partial<Record<ProviderId, Partial<ModelCapabilities>>> = {
  openai: { contextWindow: 128_000, maxOutput: 16_384, pdfs: true, maxImages: 100 },
  gemini: { contextWindow: 128_000, maxImages: 100 },
  // It would take PDFs for any model, but may charge for reading them.
  openrouter: { contextWindow: 128_000, maxOutput: 16_384 },
  deepseek: { contextWindow: 128_000, maxOutput: 32_000, images: false },
};

export const DEFAULT_MODEL = 'claude-opus-5-6';

export const CHEAPEST_MODEL = 'claude-haiku-5-5';

export const KNOWN_MODELS: readonly { id: string; name: string; price: ListPrice }[] = [
  { id: DEFAULT_MODEL, name: 'Claude Opus 5.6', price: { input: 4, output: 20, cacheRead: 0.2 } },
  { id: 'claude-sonnet-5-6', name: 'Claude Sonnet 5.6', price: { input: 2, output: 10, cacheRead: 0.1 } },
  { id: 'claude-fable-5-2', name: 'Claude Fable 5.2', price: { input: 8, output: 40, cacheRead: 0.2 } },
  {
    id: CHEAPEST_MODEL,
    name: 'Claude Haiku 5.5',
    price: { input: 0.1, output: 0.5, cacheRead: 0.01, longPrompt: { above: 100_000, factor: 5 } },
  },
  { id: 'claude-haiku-4-5', name: 'Claude Haiku 4.5', price: { input: 1, output: 5, cacheRead: 0.1 } },
];

const CACHE_WRITE_FACTOR = 1.25;
const DOLLARS_PER_SEARCH = 0.01;

const undated = (id: string): string => id.replace(/-\d{8}$/, '');

function inMessagesApi(id: string): ModelCapabilities {
  if (!id.startsWith('claude-')) return id.includes('claude-') ? VIA_GATEWAY : UNKNOWN;
  if (undated(id).endsWith('-4-5')) return VERSION_4_5;
  if (/-4(-[01])?$/.test(undated(id))) return { ...VERSION_4_5, maxOutput: 32_000 };
  if (undated(id).endsWith('-4-6')) return { ...CURRENT, computer: false, efforts: [...THREE_EFFORTS, 'max'] };
  return /-4-[78]$/.test(undated(id)) ? { ...CURRENT, computer: false } : CURRENT;
}

function inOpenAiApis(id: string, connection: Connection): ModelCapabilities {
  const provider = providerOf(connection);
  const assumed = { ...UNKNOWN, ...SERVED_BY[provider], ...FAMILIES.find(([family]) => family.test(id))?.[1] };
  // OpenRouter turns an effort into what each model takes.
  if (provider === 'openrouter') return { ...assumed, efforts: THREE_EFFORTS };
  // OpenAI's recent models refuse an effort together with tools there.
  return connection.api === 'chat' && /^gpt-\d/.test(id) ? { ...assumed, efforts: [] } : assumed;
}

/** Without a connection, as served in the Messages API. */
export function capabilitiesOf(id: string, connection?: Connection): ModelCapabilities {
  const assumed = !connection || connection.api === 'messages' ? inMessagesApi(id) : inOpenAiApis(id, connection);
  const info = connection?.models.find((model) => model.id === id);
  const { served = {}, maxOutput = assumed.maxOutput } = info ?? {};
  const stated = Math.min(info?.contextWindow ?? Infinity, served.contextWindow ?? Infinity);
  const contextWindow = stated < Infinity ? stated : assumed.contextWindow;
  const [images, tools] = [served.images ?? info?.images ?? assumed.images, served.tools ?? true];
  // Some servers refuse a request whose prompt and output limit together exceed the window.
  return { ...assumed, contextWindow, images, tools, maxOutput: Math.min(maxOutput, Math.ceil(contextWindow / 3)) };
}

/** The full prompt and its tools would take about half of such a context, or more. */
export const isSmall = ({ contextWindow }: ModelCapabilities): boolean => contextWindow <= 16_384;

/** The most that the model takes of the effort wanted; undefined if it takes none. */
export const effortFor = ({ efforts }: ModelCapabilities, wanted: Effort): Effort | undefined =>
  efforts.findLast((effort) => EFFORTS.indexOf(effort) <= EFFORTS.indexOf(wanted));

/** Those to choose from without asking the server. */
export function usualModels({ provider, model, models }: Connection): string[] {
  const known = provider === 'anthropic' ? KNOWN_MODELS : [];
  return [...new Set([...known.map(({ id }) => id), model, ...models.map(({ id }) => id).sort()])].filter(Boolean);
}

export const nameOf = (id: string, { models }: Connection): string =>
  [...KNOWN_MODELS, ...models].find((model) => model.id === id)?.name ?? id;

function dollars(price: ListPrice, { input, output, cacheRead, cacheWrite, webSearches }: Usage): number {
  const factor =
    price.longPrompt && input + cacheRead + cacheWrite > price.longPrompt.above ? price.longPrompt.factor : 1;
  const tokens =
    (input + cacheWrite * CACHE_WRITE_FACTOR) * price.input +
    cacheRead * (price.cacheRead ?? price.input) +
    output * price.output;
  return (tokens * factor) / 1_000_000 + webSearches * DOLLARS_PER_SEARCH;
}

/** Dollars at list price, or null where that is unknown. Pass one request's usage: a rate can depend on its size. */
export function costOf(id: string, usage: Usage): number | null {
  const price = KNOWN_MODELS.find((model) => model.id === undated(id))?.price;
  return price ? dollars(price, usage) : null;
}

/** Dollars where they do not follow from the id: at the price that the user entered, or none for a local server. */
export function costAt(target: Target, usage: Usage): number | undefined {
  const { connection, model } = target;
  const { input, output, cacheRead } = connection.models.find(({ id }) => id === model)?.price ?? {};
  if (input !== undefined && output !== undefined) return dollars({ input, output, cacheRead }, usage);
  return isLocal(connection.provider) && locationOf(target) === 'device' ? 0 : undefined;
}
