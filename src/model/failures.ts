/** What goes wrong between us and a server, in the terms that the user is told, whichever API it speaks. */
import { connectionError } from '../network/fetch';
import { NEVER_ANSWERED } from '../network/stall';
import { clipped } from '../text/clipped';
import { ModelError, type ModelFailure, type Served } from './model';

const MAX_MESSAGE_LENGTH = 500;

export const shorten = (message: string): string => clipped(message, MAX_MESSAGE_LENGTH);

export function checkedKey(apiKey: string | null): string | null {
  const key = apiKey?.trim() || null;
  // Otherwise building the header fails, with an error that may quote the key.
  if (key && /[^ -~]/.test(key)) throw new ModelError('bad-key', 'The key holds a character that no key has.', false);
  return key;
}

export const isAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

export function checkedAddress(address: string): string {
  if (isAddress(address)) return address;
  throw new ModelError('bad-address', 'The base address must be a URL that starts with http:// or https://.', false);
}

export const notTheApi = (): ModelError =>
  new ModelError('bad-address', 'The server answered, but not in the API that is set for it.', false);

/** For an error of the connection itself, which has one of Node's codes. */
export function connectionFailure(cause: Error & { code?: string }, host: string): ModelError {
  const { code = '' } = cause;
  const described = shorten(connectionError(cause, host).message);
  // Each retry would keep the user waiting as long again.
  if (code === NEVER_ANSWERED) return new ModelError('no-answer', described, false);
  if (code === 'EPROTO' || code.startsWith('HPE_')) return new ModelError('bad-address', described, false);
  return new ModelError('network', described, !/CERT|SIGNATURE/.test(code));
}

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

/** These say more than the status that they come with. */
const BY_CODE = new Map<unknown, ModelFailure>([
  ['enforced_spend_limit_reached', 'spend-limit'],
  ['insufficient_quota', 'billing'],
  ['context_length_exceeded', 'context-full'],
  ['model_not_found', 'unknown-model'],
]);

/** An error inside a stream has a type but no status of its own. */
const STATUS_OF_TYPE = new Map<unknown, number>([
  ['invalid_request_error', 400],
  ['invalid_prompt', 400],
  ['authentication_error', 401],
  ['billing_error', 402],
  ['permission_error', 403],
  ['not_found_error', 404],
  ['request_too_large', 413],
  ['rate_limit_error', 429],
  ['rate_limit_exceeded', 429],
  ['overloaded_error', 529],
]);

/** Servers tell these apart only by their wording. */
const BY_WORDING: [RegExp, ModelFailure][] = [
  [/prompt (is )?too long|exceeds? .*context (size|length|window|limit)|maximum context length/i, 'context-full'],
  [
    /input token count|greater than the context length|context length of only|context (size|length) has been exceeded/i,
    'context-full',
  ],
  [
    /bound to a different conversation|invalid .*in `?(redacted_)?thinking`? block|thinking.* cannot be modified/i,
    'thinking-mismatch',
  ],
  [/thought.signature|encrypted.content|required .reasoning. item/i, 'thinking-mismatch'],
  [
    /image input|not support (image|vision|multimodal)|variant .image_url|image_url is only|not a multimodal/i,
    'no-images',
  ],
  [/web.search.*(not enabled|disabled|not allowed)/i, 'web-search-disabled'],
  [/requires --jinja/, 'invalid-request'],
  [/credit balance/i, 'billing'],
  [/usage limits?|spend limit/i, 'spend-limit'],
  [/too many images|too much media|maximum of \d+ PDF pages/i, 'too-large'],
  [/API key not valid|valid API key/i, 'bad-key'],
  [/not a valid model|model not exist|invalid model/i, 'unknown-model'],
];

const STATED_CONTEXT = /(?:available context size \(|maximum context length is |context length of only )(\d+) tokens/;

/** What a refusal says of how the model is served. */
export function servedIn({ message, failure }: ModelError): Served | undefined {
  if (/does not support tools/.test(message)) return { tools: false };
  const stated = failure === 'context-full' && STATED_CONTEXT.exec(message);
  return stated ? { contextWindow: Number(stated[1]) } : undefined;
}

const TRANSIENT: ModelFailure[] = ['rate-limit', 'overloaded', 'server', 'network'];

interface Reported {
  /** An error inside a stream may have none. */
  status: number | undefined;
  /** The server's own words; empty where it sent no error of an API's, but a web page, say. */
  message: string;
  /** Its codes and types. */
  codes: unknown[];
  headers: Headers | undefined;
}

export function responseFailure({ message, codes, headers, ...reported }: Reported): ModelError {
  const status = reported.status ?? codes.map((code) => STATUS_OF_TYPE.get(code)).find(Boolean) ?? 500;
  if (status < 400) {
    const target = headers?.get('location') ?? 'elsewhere';
    return new ModelError('bad-address', shorten(`The server redirects to ${target}, which is not followed.`), false);
  }
  const failure =
    codes.map((code) => BY_CODE.get(code)).find(Boolean) ??
    BY_STATUS[status] ??
    BY_WORDING.find(([wording]) => wording.test(message))?.[1] ??
    otherFailure(status, message);
  const retryable = TRANSIENT.includes(failure) && status !== 407 && headers?.get('x-should-retry') !== 'false';
  return new ModelError(failure, shorten(message || `HTTP ${status}`), retryable, retryAfterMs(headers));
}

function otherFailure(status: number, message: string): ModelFailure {
  if (status === 404) return /\bmodel\b|\bmodels\/\S+ is not found/i.test(message) ? 'unknown-model' : 'bad-address';
  return status >= 500 ? 'server' : 'invalid-request';
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}
