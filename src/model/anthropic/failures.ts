import { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { messageOf } from '../../platform/errors';
import { shorten } from '../failures';
import { ModelError, type ModelFailure } from '../model';

const BY_STATUS: Record<number, ModelFailure> = {
  401: 'bad-key',
  402: 'billing',
  403: 'forbidden',
  405: 'bad-address',
  407: 'network',
  408: 'network',
  409: 'server',
  413: 'too-large',
  429: 'rate-limit',
  501: 'bad-address',
  503: 'overloaded',
  529: 'overloaded',
};

/** An error inside a stream has a type but no status of its own. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  overloaded_error: 529,
};

/** The API tells these apart only by their wording. */
const BY_WORDING: [RegExp, ModelFailure][] = [
  [/prompt is too long|exceeds? .*context (size|length|window|limit)|maximum context length/i, 'context-full'],
  [
    /bound to a different conversation|invalid .*in `?(redacted_)?thinking`? block|thinking.* cannot be modified/i,
    'thinking-mismatch',
  ],
  [/web.search.*(not enabled|disabled|not allowed)/i, 'web-search-disabled'],
  [/credit balance/i, 'billing'],
  [/usage limits?|spend limit/i, 'spend-limit'],
  [/too many images|too much media|maximum of \d+ PDF pages/i, 'too-large'],
];

const TRANSIENT: ModelFailure[] = ['rate-limit', 'overloaded', 'server', 'network'];

export const notTheApi = (): ModelError =>
  new ModelError('bad-address', 'The server answered, but not as the Messages API.', false);

export function classify(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof Error && error.cause instanceof ModelError) return error.cause;
  if (error instanceof APIConnectionError) return new ModelError('network', shorten(error.message), true);
  if (error instanceof APIError) return responseFailure(error as APIError);
  // The stream ended early or was malformed. The SDK's message can quote a whole tool input.
  return new ModelError('server', shorten(messageOf(error)), true);
}

function responseFailure(error: APIError): ModelError {
  const status = error.status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500;
  const message = shorten(error.apiMessage ?? (/<\/?html/i.test(error.message) ? `HTTP ${status}` : error.message));
  if (status < 400) {
    const target = error.headers?.get('location') ?? 'elsewhere';
    return new ModelError('bad-address', shorten(`The server redirects to ${target}, which is not followed.`), false);
  }
  const failure = failureOf(status, message, error);
  const retryable = TRANSIENT.includes(failure) && status !== 407 && error.headers?.get('x-should-retry') !== 'false';
  return new ModelError(failure, message, retryable, retryAfterMs(error.headers));
}

function failureOf(status: number, message: string, { errorCode, apiMessage }: APIError): ModelFailure {
  if (errorCode === 'enforced_spend_limit_reached') return 'spend-limit';
  if (status === 404) return apiMessage && /\bmodel\b/i.test(apiMessage) ? 'unknown-model' : 'bad-address';
  const worded = BY_WORDING.find(([wording]) => wording.test(message))?.[1];
  return BY_STATUS[status] ?? worded ?? (status >= 500 ? 'server' : 'invalid-request');
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}
