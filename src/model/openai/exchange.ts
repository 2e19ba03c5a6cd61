/**
 * One request and its events. Of the `openai` package this takes the stream parser, the errors and the types. Its
 * client would add every endpoint to main.js, and take keys and headers from the environment.
 */
import { APIError } from 'openai/core/error';
import { Stream } from 'openai/core/streaming';
import { fetchOver } from '../../network/fetch';
import type { Http } from '../../network/http';
import { messageOf } from '../../platform/errors';
import { isRecord } from '../../platform/is-record';
import { parseJson } from '../../text/json';
import { addressOf, type Connection } from '../connection';
import { checkedAddress, checkedKey, connectionFailure, notTheApi, responseFailure, shorten } from '../failures';
import { ModelError } from '../model';

interface Exchange {
  path: string;
  /** Without one it is a GET. */
  body?: object;
  signal: AbortSignal;
}

/** People paste a server's bare address, or that of an endpoint, as often as the base. */
function urlOf(connection: Connection, path: string): URL {
  const url = new URL(checkedAddress(addressOf(connection)));
  url.pathname = `${url.pathname.replace(/(\/chat\/completions|\/responses)?\/*$/, '') || '/v1'}/`;
  // An address can carry a query of its own, such as a version.
  return new URL(path.includes('?') ? path : path + url.search, url);
}

interface ErrorBody {
  message?: unknown;
  code?: unknown;
  type?: string;
  /** OpenRouter quotes the provider behind it. */
  metadata?: { raw?: unknown };
}

/** `error` is as a server gives it: in a response with that status, or inside a stream. */
export function reportedFailure(error: unknown, status?: number, headers?: Headers): ModelError {
  const { message, code, type, metadata }: ErrorBody = isRecord(error) ? error : { message: error };
  return responseFailure({
    status: status ?? (typeof code === 'number' && code >= 400 ? code : undefined),
    message: [message, metadata?.raw].filter((each) => typeof each === 'string').join(': '),
    codes: [code, type],
    headers,
  });
}

async function* eventsOf<Event>(response: Response): AsyncGenerator<Event> {
  const { ok, status, headers } = response;
  if (ok && headers.get('content-type')?.includes('event-stream')) {
    yield* Stream.fromSSEResponse<Event>(response, new AbortController());
    return;
  }
  // Gemini wraps an error in a list.
  const json = [parseJson(await response.text())].flat().find(isRecord);
  if (!ok || json?.error) throw reportedFailure(json?.error ?? json, ok ? undefined : status, headers);
  if (!json) throw notTheApi();
  yield json as Event;
}

/** A server that does not stream gives its whole answer as one event. Throws a `ModelError`, or the signal's reason. */
export async function* exchange<Event>(
  http: Http,
  connection: Connection,
  { path, body, signal }: Exchange,
): AsyncGenerator<Event> {
  const [url, key] = [urlOf(connection, path), checkedKey(connection.apiKey)];
  try {
    const response = await fetchOver(http, connectionFailure)(url, {
      method: body ? 'POST' : 'GET',
      headers: {
        'content-type': 'application/json',
        'user-agent': 'Consilience',
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify(body),
      signal,
    });
    for await (const event of eventsOf<Event>(response)) {
      signal.throwIfAborted();
      yield event;
    }
    // The parser ends quietly when it is aborted.
    signal.throwIfAborted();
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ModelError) throw error;
    throw error instanceof APIError
      ? reportedFailure(error.error)
      : new ModelError('server', shorten(messageOf(error)), true);
  }
}
