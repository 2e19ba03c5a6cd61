/** A `/v1/embeddings` server over real HTTP. Texts are close as far as they name the same `SUBJECTS`. */
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as textOf } from 'node:stream/consumers';

const SUBJECTS = [
  /bicycle|two-wheeler|自転車/i,
  /sourdough|loaf|パン/i,
  /salary|wages|給料/i,
  /tomato|vegetable|野菜/i,
];
const NOISE = 252;

export interface EmbeddingsRequest {
  model: string;
  input: string[];
  authorization?: string;
}

/** A weak part of its own makes texts without a common subject nearly orthogonal. */
function vectorOf(text: string): number[] {
  const noise = createHash('shake256', { outputLength: NOISE }).update(text).digest();
  return [...SUBJECTS.map((subject) => Number(subject.test(text))), ...[...noise].map((byte) => (byte - 127.5) / 3000)];
}

export async function startFakeEmbeddings() {
  const api = {
    url: '',
    requests: [] as EmbeddingsRequest[],
    /** Runs before each answer. A status and a body replace the answer. */
    intercept: undefined as ((request: EmbeddingsRequest) => Promise<void> | [number, string] | void) | undefined,
    /** Every text that was sent. */
    texts: (): string[] => api.requests.flatMap(({ input }) => input),
    close: () => new Promise((resolve) => (server.close(resolve), server.closeAllConnections())),
  };
  const server = createServer((incoming, response) => {
    const answer = async (): Promise<[number, string]> => {
      if (incoming.method !== 'POST' || incoming.url !== '/v1/embeddings') return [404, 'Not found'];
      const request: EmbeddingsRequest = JSON.parse(await textOf(incoming));
      api.requests.push({ ...request, authorization: incoming.headers.authorization });
      if (!request.model || request.input.length === 0 || request.input.includes('')) return [400, 'Empty input'];
      // The API does not promise their order.
      const data = request.input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse();
      return (await api.intercept?.(request)) ?? [200, JSON.stringify({ data })];
    };
    answer().then(
      ([status, body]) => response.writeHead(status, { connection: 'close' }).end(body),
      () => response.destroy(),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  api.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return api;
}

export type FakeEmbeddings = Awaited<ReturnType<typeof startFakeEmbeddings>>;
