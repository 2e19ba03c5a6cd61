/** A conversation in terms that belong to no API. Blocks and contents are stored in the log as they are. */
import type { ImageType } from '../media/media';

export type Content = { type: 'text'; text: string } | { type: 'image'; mediaType: ImageType; base64: string };

export interface Citation {
  title: string;
  quote: string;
  /** For a web page. */
  url?: string;
}

export interface Call {
  type: 'call';
  id: string;
  name: string;
  input: unknown;
  /** Set when `name` is an action of one of the API's own toolsets. */
  toolset?: string;
}

/** A part of a reply. `payload` is what an API needs back, such as a signature, under its name. Only it looks inside. */
export type Block = { payload?: Record<string, unknown> } & (
  | { type: 'text'; text: string; citations?: Citation[] }
  /** `text` is empty where the API hides it. */
  | { type: 'thinking'; text: string }
  | Call
  | { type: 'web-search'; id: string; query: string }
  | { type: 'web-results'; searchId: string; results: { title: string; url: string }[]; error?: string }
  /** Not shown, only sent back. */
  | { type: 'opaque' }
);

export interface Result {
  type: 'result';
  callId: string;
  toolset?: string;
  content: Content[];
  failed: boolean;
}

export type UserPart = Content | Result | { type: 'pdf'; name: string; base64: string };

export type Message =
  | { role: 'user'; content: UserPart[] }
  /** `setup` is that of the request which it answered. */
  | { role: 'assistant'; content: readonly Block[]; setup?: string };

export const userSays = (text: string): Message => ({ role: 'user', content: [{ type: 'text', text }] });

export const textsOf = (parts: readonly (Block | UserPart)[]): string[] =>
  parts.flatMap((part) => (part.type === 'text' ? part.text : []));

export const textOf = (parts: readonly (Block | UserPart)[]): string => textsOf(parts).join('');

export const dataUrl = (mediaType: string, base64: string): string => `data:${mediaType};base64,${base64}`;

/** Whether it is more than thinking or white space. */
export const isSubstantial = (part: Block | UserPart): boolean =>
  part.type === 'text' ? part.text.trim() !== '' : part.type !== 'thinking';

/** The last reply that was made under another setup, or -1. What an API has signed is valid only after it. */
export const lastSetupChange = (messages: readonly Message[], setup: string | undefined): number =>
  messages.findLastIndex((message) => message.role === 'assistant' && message.setup !== setup);

/** Begins a result where the server may have no mark for it, so that the model does not take a refusal for a success. */
export const FAILED_CALL = 'The call failed.\n';
export const NO_OUTPUT = '(no output)';
