import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Http, HttpHead } from '../http';
import { proxyAgentFor } from './proxy';
import { respond } from './respond';

/** Reuses a connection between quick requests, but closes it before the server is likely to. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };

export function createHttp(): Http & { dispose(): void } {
  // Plain HTTP has little handshake to save, and llama-server closes a connection that it has offered to keep.
  const agents = { plain: new http.Agent(), secure: new https.Agent(KEEP_ALIVE) };
  const disposal = new AbortController();

  return {
    request: ({ url: address, method, headers, body }, onHead, onChunk, signal) =>
      abortableRequest([signal, disposal.signal], async (started) => {
        const url = new URL(address);
        const agent = (await proxyAgentFor(url)) ?? (url.protocol === 'https:' ? agents.secure : agents.plain);
        const response = await respond(url, { method, headers, agent }, started, body);
        onHead(headOf(response));
        // Copied, since a Buffer may be a view of memory shared with other data.
        for await (const chunk of response) onChunk(new Uint8Array(chunk as Buffer));
      }),

    dispose() {
      disposal.abort();
      agents.plain.destroy();
      agents.secure.destroy();
    },
  };
}

function headOf({ statusCode = 0, headers }: IncomingMessage): HttpHead {
  const entries = Object.entries(headers).map(([name, value]) => [name, String(value)] as const);
  return { status: statusCode, headers: Object.fromEntries(entries) };
}

/**
 * Rejects the moment a signal fires, whatever the exchange is waiting for, and leaves no request open on failure.
 * Node's own `signal` option is of no use: in Electron's renderer it does not take the page's signals.
 */
async function abortableRequest(
  signals: AbortSignal[],
  exchange: (started: (request: ClientRequest) => void) => Promise<void>,
): Promise<void> {
  const aborted = Object.assign(new Error('The request was aborted.'), { name: 'AbortError' });
  const isAborted = (): boolean => signals.some((signal) => signal.aborted);
  if (isAborted()) throw aborted;
  let open: ClientRequest | undefined;
  let abort = (): void => {};
  try {
    await new Promise<void>((resolve, reject) => {
      abort = () => reject(aborted);
      for (const signal of signals) signal.addEventListener('abort', abort);
      exchange((request) => (open = isAborted() ? request.destroy() : request)).then(resolve, reject);
    });
  } catch (error) {
    open?.destroy();
    throw error;
  } finally {
    for (const signal of signals) signal.removeEventListener('abort', abort);
  }
}
