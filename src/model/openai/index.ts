import type { Http } from '../../network/http';
import { capabilitiesOf } from '../catalogue';
import { type Connection, providerOf } from '../connection';
import { notTheApi } from '../failures';
import { type Model, type ModelInfo, ModelError, type OnProgress, type Reply } from '../model';
import { chatParams } from './chat-request';
import { ChatReply } from './chat-reply';
import { exchange } from './exchange';
import { outputLimit, type ReplyBuilder } from './parts';
import { responsesParams } from './responses-request';
import { ResponsesReply } from './responses-reply';

/** An entry of `/models`. All but the id are single servers' own additions. */
interface Listed {
  id: string;
  name?: string;
  display_name?: string;
  context_length?: number;
  max_model_len?: number;
  architecture?: { input_modalities?: string[] };
  top_provider?: { max_completion_tokens?: number | null };
}

function infoOf({
  id,
  name,
  display_name,
  context_length,
  max_model_len,
  architecture,
  top_provider,
}: Listed): ModelInfo {
  const facts = {
    contextWindow: context_length ?? max_model_len,
    maxOutput: top_provider?.max_completion_tokens,
    images: architecture?.input_modalities?.includes('image'),
  };
  return {
    // Gemini lists its models under a prefix that requests do not need.
    id: id.replace(/^models\/(?=gem)/, ''),
    name: name || display_name || id,
    ...Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined && value !== null)),
  };
}

/** Chat Completions and Responses. */
export function openAiModel(http: Http, connection: Connection): Model {
  async function read<Event>(
    path: string,
    body: object,
    builder: ReplyBuilder<Event>,
    onProgress: OnProgress,
    signal: AbortSignal,
  ): Promise<Reply> {
    for await (const event of exchange<Event>(http, connection, { path, body, signal })) {
      builder.add(event);
      onProgress(builder.blocks, builder.usage);
    }
    const reply = builder.finish();
    if (!reply) throw new ModelError('server', 'The reply ended without saying why.', true);
    return reply;
  }

  return {
    stream(request, onProgress, signal) {
      const capabilities = capabilitiesOf(request.model, connection);
      if (connection.api === 'responses') {
        const limits = { output: outputLimit(request, capabilities), total: capabilities.contextWindow };
        return read(
          'responses',
          responsesParams(request, capabilities),
          new ResponsesReply(limits),
          onProgress,
          signal,
        );
      }
      const params = chatParams(request, capabilities, providerOf(connection));
      return read('chat/completions', params, new ChatReply(), onProgress, signal);
    },
    async listModels(signal) {
      // Ollama lists null when it has no model.
      for await (const { data } of exchange<{ data?: Listed[] | null }>(http, connection, { path: 'models', signal }))
        if (data === null || Array.isArray(data)) return (data ?? []).map(infoOf);
      throw notTheApi();
    },
  };
}
