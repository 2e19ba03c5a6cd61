import * as z from 'zod/mini';
import { fetchOver } from '../../network/fetch';
import type { Http } from '../../network/http';
import { parseJson } from '../../text/json';
import type { Embedder } from './meaning';
import { MAX_DIMENSIONS } from './vectors';

export interface Endpoint {
  /** It ends in `/v1`, or in `/v1/embeddings`. */
  url: string;
  model: string;
  key: string;
}

const TIMEOUT_MS = 120_000;
const MAX_DETAIL_LENGTH = 300;

const reply = z.object({
  data: z.array(
    z.object({
      index: z.optional(z.number()),
      embedding: z.array(z.number()).check(z.minLength(1), z.maxLength(MAX_DIMENSIONS)),
    }),
  ),
});

/** Any server with OpenAI's `/v1/embeddings`. */
export function endpointEmbedder({ url, model, key }: Endpoint, http: Http, signal: AbortSignal): Embedder {
  const address = new URL(url);
  address.pathname = address.pathname.replace(/(\/embeddings)?\/*$/, '/embeddings');

  async function passages(input: readonly string[]): Promise<Float32Array[]> {
    const response = await fetchOver(http)(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input: input.map((text) => text.toWellFormed()) }),
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    const text = await response.text();
    if (!response.ok)
      throw new Error(`${address.host} answered ${response.status}: ${text.slice(0, MAX_DETAIL_LENGTH)}`);
    const data = reply.safeParse(parseJson(text)).data?.data;
    if (data?.length !== input.length) throw new Error(`${address.host} did not answer with a vector for each text.`);
    return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => Float32Array.from(embedding));
  }

  return {
    batchSize: 32,
    query: async (text) => (await passages([text]))[0] ?? new Float32Array(),
    passages,
  };
}
