/** How a local server runs a model, which is often with far less context than the model was made for. */
import type { Http } from '../network/http';
import type { Connection } from './connection';
import type { Served } from './model';
import { exchange } from './openai/exchange';
import type { LocalProviderId } from './providers';

/** Reads from the server's own API, which lies beside `/v1`. */
type Ask = <Answer>(path: string, body?: object) => Promise<Partial<Answer>>;

interface Props {
  default_generation_settings: { n_ctx?: number };
  modalities: { vision?: boolean };
  chat_template_caps: { supports_tools?: boolean };
}

/** With a template that has no place for tools, it drops them without a word. */
async function llamaServer(ask: Ask, model: string): Promise<Served> {
  const props = await ask<Props>(`props?model=${encodeURIComponent(model)}`);
  return {
    contextWindow: props.default_generation_settings?.n_ctx,
    images: props.modalities?.vision,
    tools: props.chat_template_caps?.supports_tools,
  };
}

async function ollama(ask: Ask, model: string): Promise<Served> {
  const running = async (): Promise<{ context_length?: number } | undefined> => {
    const { models } = await ask<{ models: { name: string; context_length?: number }[] }>('api/ps');
    return models?.find(({ name }) => name === model || name === `${model}:latest`);
  };
  const { capabilities } = await ask<{ capabilities: string[] }>('api/show', { model });
  // The size is settled only when the model is loaded, which a request without a prompt does.
  const loaded = (await running()) ?? (await ask('api/generate', { model, stream: false }).then(running));
  return {
    contextWindow: loaded?.context_length,
    images: capabilities?.includes('vision'),
    tools: capabilities?.includes('tools'),
  };
}

async function lmStudio(ask: Ask, model: string): Promise<Served> {
  const { data } = await ask<{ data: { id: string; type: string; loaded_context_length?: number }[] }>('api/v0/models');
  const listed = data?.find(({ id }) => id === model);
  return { contextWindow: listed?.loaded_context_length, images: listed && listed.type === 'vlm' };
}

const READERS = { 'llama-server': llamaServer, ollama, lmstudio: lmStudio };

export async function askServed(
  http: Http,
  connection: Connection,
  { server, model, signal }: { server: LocalProviderId; model: string; signal: AbortSignal },
): Promise<Served> {
  const ask: Ask = async <Answer>(path: string, body?: object) => {
    for await (const answer of exchange<Answer>(http, connection, { path: `../${path}`, body, signal })) return answer;
    return {};
  };
  const { contextWindow, ...rest } = await READERS[server](ask, model);
  // A router in front of llama-server says 0.
  return { ...rest, contextWindow: Number(contextWindow) > 0 ? Number(contextWindow) : undefined };
}
