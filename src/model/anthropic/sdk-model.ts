import type { BetaMessageStream } from '@anthropic-ai/sdk/lib/BetaMessageStream';
import type { BetaMessage, BetaUsage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Http } from '../../network/http';
import { notTheApi } from '../failures';
import type { Block } from '../message';
import {
  type Endpoint,
  type Model,
  type ModelInfo,
  type OnProgress,
  type Reply,
  type Usage,
  ModelError,
} from '../model';
import { fromApiBlock, fromApiStop } from './blocks';
import { Client } from './client';
import { classify } from './failures';
import { paramsOf } from './params';

export function sdkModel(http: Http, endpoint: Endpoint): Model {
  async function attempt<T>(signal: AbortSignal, call: (client: Client) => Promise<T>): Promise<T> {
    try {
      return await call(new Client(http, endpoint));
    } catch (error) {
      signal.throwIfAborted();
      throw classify(error);
    }
  }

  const stream: Model['stream'] = (request, onProgress, signal) =>
    attempt(signal, (client) =>
      readStream(client.beta.messages.stream(paramsOf(request), { signal }), onProgress, signal),
    );

  return {
    stream,
    listModels: (signal) => attempt(signal, (client) => listModels(client, signal)),
  };
}

async function readStream(stream: BetaMessageStream, onProgress: OnProgress, signal: AbortSignal): Promise<Reply> {
  const blocks: Block[] = [];
  let firstPromptTokens = 0;
  stream.on('streamEvent', (event, { content, usage }) => {
    if (stream.ended || signal.aborted) return;
    if (event.type === 'message_start') firstPromptTokens = promptTokens(usage);
    if ('index' in event) {
      const block = content[event.index];
      // A call's input stays empty until it is whole: reading half of it parses it all again, and can throw.
      const isPartialInput = event.type === 'content_block_delta' && event.delta.type === 'input_json_delta';
      if (!block) blocks.length = content.length;
      else if (!isPartialInput) blocks[event.index] = fromApiBlock(block);
    }
    onProgress(blocks, usageOf(usage));
  });
  try {
    return replyOf(await stream.finalMessage(), firstPromptTokens);
  } catch (error) {
    const { response } = stream;
    const isOtherContent = response && !response.headers.get('content-type')?.includes('event-stream');
    throw isOtherContent && !stream.currentMessage ? notTheApi() : error;
  }
}

type PromptUsage = Pick<BetaUsage, 'input_tokens' | 'cache_read_input_tokens' | 'cache_creation_input_tokens'>;

const promptTokens = (usage: PromptUsage): number =>
  (usage.input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);

/**
 * The model reads the whole prompt again after each web search, and the usage adds up all those rounds. Where the
 * API does not list them, the last is estimated by taking the prompt to have grown evenly.
 */
function contextAfterRounds(usage: BetaUsage, firstPromptTokens: number): number | undefined {
  const last = usage.iterations?.findLast((round) => round.type === 'message');
  if (last) return promptTokens(last) + last.output_tokens;
  const searches = usage.server_tool_use?.web_search_requests;
  if (!searches) return undefined;
  return (
    Math.max(firstPromptTokens, Math.round((2 * promptTokens(usage)) / (searches + 1)) - firstPromptTokens) +
    usage.output_tokens
  );
}

const usageOf = (usage: BetaUsage): Usage => ({
  input: usage.input_tokens ?? 0,
  output: usage.output_tokens ?? 0,
  cacheRead: usage.cache_read_input_tokens ?? 0,
  cacheWrite: usage.cache_creation_input_tokens ?? 0,
  webSearches: usage.server_tool_use?.web_search_requests ?? 0,
});

function replyOf({ content, stop_reason, stop_details, usage }: BetaMessage, firstPromptTokens: number): Reply {
  if (!stop_reason) throw new ModelError('server', 'The reply ended without saying why.', true);
  const stop = fromApiStop(stop_reason);
  const explanation = stop_details?.type === 'refusal' ? stop_details.explanation : null;
  return {
    blocks: content.map(fromApiBlock),
    stop,
    stopDetail: stop === 'unusable' ? stop_reason : (explanation ?? undefined),
    usage: usageOf(usage),
    contextTokens: contextAfterRounds(usage, firstPromptTokens),
  };
}

async function listModels(client: Client, signal: AbortSignal): Promise<ModelInfo[]> {
  const request = client.models.list({ limit: 1000 }, { signal });
  const response = await request.asResponse();
  if (!response.headers.get('content-type')?.includes('json')) throw notTheApi();
  const { data } = await request;
  // Local servers give only the id.
  return data
    .filter(({ lifecycle }) => lifecycle !== 'retired')
    .map(({ id, display_name }) => ({ id, name: display_name || id }));
}
