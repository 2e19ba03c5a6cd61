/** Messages is Anthropic's API. Chat Completions and Responses are OpenAI's, which most other servers speak too. */
export type Api = 'messages' | 'chat' | 'responses';

export interface Provider {
  name: string;
  /** Used where the connection has none of its own. */
  address: string;
  /** The first is the default. */
  apis: readonly [Api, ...Api[]];
}

export const APIS = ['chat', 'responses', 'messages'] as const;

export const LOCAL_PROVIDER_IDS = ['ollama', 'lmstudio', 'llama-server'] as const;
export type LocalProviderId = (typeof LOCAL_PROVIDER_IDS)[number];
export type ProviderId = 'anthropic' | 'openai' | 'gemini' | 'openrouter' | 'deepseek' | LocalProviderId | 'other';

export const PROVIDERS: Record<ProviderId, Provider> = {
  anthropic: { name: 'Claude', address: 'https://api.anthropic.com', apis: ['messages'] },
  // Its recent models refuse tools together with reasoning on Chat Completions.
  openai: { name: 'OpenAI', address: 'https://api.openai.com/v1', apis: ['responses', 'chat'] },
  gemini: { name: 'Gemini', address: 'https://generativelanguage.googleapis.com/v1beta/openai', apis: ['chat'] },
  openrouter: { name: 'OpenRouter', address: 'https://openrouter.ai/api/v1', apis: ['chat'] },
  deepseek: { name: 'DeepSeek', address: 'https://api.deepseek.com/v1', apis: ['chat', 'responses'] },
  ollama: { name: 'Ollama', address: 'http://127.0.0.1:11434/v1', apis: APIS },
  lmstudio: { name: 'LM Studio', address: 'http://127.0.0.1:1234/v1', apis: APIS },
  'llama-server': { name: 'llama-server', address: 'http://127.0.0.1:8080/v1', apis: APIS },
  other: { name: '', address: '', apis: APIS },
};

/** A server that people run themselves, usually with no key. */
export const isLocal = (provider: ProviderId): provider is LocalProviderId =>
  LOCAL_PROVIDER_IDS.some((id) => id === provider);

export type LocalAddresses = Record<LocalProviderId, string>;

export const USUAL_LOCAL_ADDRESSES = Object.fromEntries(
  LOCAL_PROVIDER_IDS.map((id) => [id, PROVIDERS[id].address]),
) as LocalAddresses;

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[];
