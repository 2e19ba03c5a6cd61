import type { ReceivedRequest } from './received';
import type { Json } from './wire';

export interface Hold {
  kind: 'hold';
  /** Settles once everything before the hold has been sent. */
  reached: Promise<void>;
  release(): void;
  pass(): Promise<void>;
}

/** Changes how the response is sent, not what it says. */
export type Control =
  | Hold
  | { kind: 'wait'; ms: number }
  | { kind: 'pace'; chars: number; ms: number }
  | { kind: 'error-event'; status: number; message: string }
  | { kind: 'drop' }
  | { kind: 'end-early' };

const CONTROL_KINDS = ['hold', 'wait', 'pace', 'error-event', 'drop', 'end-early'];
export const isControl = (part: { kind: string }): part is Control => CONTROL_KINDS.includes(part.kind);

export type Citation = { kind: 'cite-web'; url: string; title: string; citedText: string };

/** Pages found, or an error code such as `max_uses_exceeded`. */
export type SearchOutcome = { url: string; title: string }[] | string;

export type Content =
  | { kind: 'text'; pieces: (string | Control | Citation)[] }
  | { kind: 'thinking'; pieces: (string | Control)[] }
  | { kind: 'redacted-thinking' }
  | { kind: 'tool-use'; name: string; json: string; id?: string; toolset?: string; broken?: boolean }
  | { kind: 'search'; query: string }
  | { kind: 'search-results'; outcome: SearchOutcome };

export type Part =
  | Content
  | Control
  | { kind: 'stop'; reason: string; details: Json | null }
  | { kind: 'usage'; usage: Json }
  | { kind: 'recorded'; sse: string }
  | {
      kind: 'http-error';
      status: number;
      message: string;
      code?: string;
      body?: string;
      headers?: Record<string, string>;
    };

export type Script = string | Part | Script[] | ((request: ReceivedRequest) => Script | Promise<Script>);

export const text = (...pieces: (string | Control | Citation)[]): Part => ({ kind: 'text', pieces });

/** As on the real API, the text is sent only if the request asks for it to be displayed. */
export const thinking = (...pieces: (string | Control)[]): Part => ({ kind: 'thinking', pieces });

export const redactedThinking = (): Part => ({ kind: 'redacted-thinking' });

export const toolUse = (name: string, input: object = {}, id?: string): Part => ({
  kind: 'tool-use',
  name,
  json: JSON.stringify(input),
  id,
});

/** A call whose JSON is malformed or, before `stop('max_tokens')`, cut off. */
export const brokenToolUse = (name: string, json: string): Part => ({ kind: 'tool-use', name, json, broken: true });

export const computer = (action: string, input: object = {}): Part => ({
  kind: 'tool-use',
  name: action,
  json: JSON.stringify(input),
  toolset: 'computer',
});

export const pendingSearch = (query: string): Part => ({ kind: 'search', query });

/** Answers the oldest search that has no results yet. */
export const searchResults = (outcome: SearchOutcome): Part => ({ kind: 'search-results', outcome });

export const webSearch = (query: string, outcome: SearchOutcome = []): Part[] => [
  pendingSearch(query),
  searchResults(outcome),
];

export const citeWeb = (url: string, title = url, citedText = title): Citation => ({
  kind: 'cite-web',
  url,
  title,
  citedText,
});

export const stop = (reason: string, details: Json | null = null): Part => ({ kind: 'stop', reason, details });

export const refusal = (explanation: string | null = null, category: string | null = null) =>
  stop('refusal', { type: 'refusal', category, explanation });

/** Overrides fields of the reported usage. */
export const usage = (fields: Json): Part => ({ kind: 'usage', usage: fields });

export const recorded = (sse: string | Buffer): Part => ({ kind: 'recorded', sse: sse.toString() });

/** From here on, deltas (or a recording's bytes) come `chars` at a time, `ms` apart. */
export const pace = ({ chars = 16, ms = 0 }): Control => ({ kind: 'pace', chars, ms });

export const wait = (ms: number): Control => ({ kind: 'wait', ms });

export function hold(): Hold {
  let arrive!: () => void;
  let release!: () => void;
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  const pass = () => {
    arrive();
    return released;
  };
  return { kind: 'hold', reached, release, pass };
}

/** Sends nothing more, and leaves the connection open. */
export const stall = (): Control => hold();

export const drop = (): Control => ({ kind: 'drop' });

/** Ends the response cleanly, though the message is unfinished. */
export const endEarly = (): Control => ({ kind: 'end-early' });

/** An `error` event inside a 200 response, of the type that goes with `status`. */
export const errorEvent = (status = 529, message = 'Overloaded'): Control => ({ kind: 'error-event', status, message });

/** `code` becomes `details.error_code`. `body` replaces the JSON, as a gateway's error page would. */
export const httpError = (
  status: number,
  options: { message?: string; code?: string; body?: string; headers?: Record<string, string> } = {},
): Part => ({ kind: 'http-error', status, message: `Scripted failure ${status}`, ...options });

export async function partsOf(script: Script, request: ReceivedRequest): Promise<Part[]> {
  if (typeof script === 'string') return [text(script)];
  if (typeof script === 'function') return partsOf(await script(request), request);
  if (Array.isArray(script)) return (await Promise.all(script.map((item) => partsOf(item, request)))).flat();
  return [script];
}
