/** The agent of `agent.ts` on each provider that speaks an OpenAI-style API, with the fake following that one's rules. */
import type { Api, ProviderId } from '../../src/model/providers';
import { openAgent } from './agent';
import type { FakeProvider } from './fake-api/openai/dialect';

interface Served {
  provider: ProviderId;
  api: Api;
  model: string;
  rules: FakeProvider;
}

export const SERVERS = {
  OpenAI: { provider: 'openai', api: 'responses', model: 'gpt-5.4', rules: 'openai' },
  'OpenAI chat': { provider: 'openai', api: 'chat', model: 'gpt-5.4', rules: 'openai' },
  Gemini: { provider: 'gemini', api: 'chat', model: 'gemini-3-pro', rules: 'gemini' },
  OpenRouter: { provider: 'openrouter', api: 'chat', model: 'anthropic/claude-sonnet-5.6', rules: 'openrouter' },
  DeepSeek: { provider: 'deepseek', api: 'chat', model: 'deepseek-reasoner', rules: 'deepseek' },
  Ollama: { provider: 'ollama', api: 'chat', model: 'qwen3', rules: 'ollama' },
  'llama-server': { provider: 'llama-server', api: 'chat', model: 'qwen3', rules: 'local' },
  'LM Studio': { provider: 'lmstudio', api: 'responses', model: 'qwen3', rules: 'local' },
} satisfies Record<string, Served>;

export type ServerName = keyof typeof SERVERS;

export function openAgentOn(name: ServerName, files: Record<string, string | Buffer> = {}) {
  const { rules, ...connection } = SERVERS[name];
  return openAgent(files, { ...connection, fake: { provider: rules, localModels: [connection.model] } });
}
