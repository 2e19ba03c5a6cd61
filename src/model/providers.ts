/** Messages is Anthropic's API. Chat Completions and Responses are OpenAI's, which most other servers speak too. */
export type Api = 'messages' | 'chat' | 'responses';

export interface Provider {
  name: string;
  /** Used where the connection has none of its own. */
  address: string;
  /** The first is the default. */
  apis: readonly [Api, ...Api[]];
  /** A server that people run themselves, usually with no key. */
  local?: boolean;
}

export const APIS = ['chat', 'responses', 'messages'] as const;

export type ProviderId =
  'anthropic' | 'openai' | 'gemini' | 'openrouter' | 'deepseek' | 'ollama' | 'lmstudio' | 'llama-server' | 'other';

export const PROVIDERS: Record<ProviderId, Provider> = {
  anthropic: { name: 'Claude', address: 'https://api.anthropic.com', apis: ['messages'] },
  // Its recent models refuse tools together with reasoning on Chat Completions.
  openai: { name: 'OpenAI', address: 'https://api.openai.com/v1', apis: ['responses', 'chat'] },
  gemini: { name: 'Gemini', address: 'https://generativelanguage.googleapis.com/v1beta/openai', apis: ['chat'] },
  openrouter: { name: 'OpenRouter', address: 'https://openrouter.ai/api/v1', apis: ['chat'] },
  deepseek: { name: 'DeepSeek', address: 'https://api.deepseek.com/v1', apis: ['chat', 'responses'] },
  ollama: { name: 'Ollama', address: 'http://127.0.0.1:11434/v1', apis: APIS, local: true },
  lmstudio: { name: 'LM Studio', address: 'http://127.0.0.1:1234/v1', apis: APIS, local: true },
  'llama-server': { name: 'llama-server', address: 'http://127.0.0.1:8080/v1', apis: APIS, local: true },
  other: { name: '', address: '', apis: APIS },
};

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[];
