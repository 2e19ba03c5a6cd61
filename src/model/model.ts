import type { Block, Message } from './message';

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema of the input. */
  schema: Record<string, unknown>;
  /** Set on the tool that answers one of the API's own toolsets; it is declared by that type, not by its schema. */
  toolset?: 'computer';
}

export interface ModelRequest {
  model: string;
  effort: Effort;
  system: string;
  tools: readonly ToolSpec[];
  /** Offer the API's web search, where the model has it. */
  webSearch: boolean;
  /** Keep the tools declared, for the cache and the signatures, but forbid calling them. */
  textOnly?: boolean;
  /** Capped at the model's own limit. */
  maxTokens: number;
  messages: readonly Message[];
  /** A hash of the model, system prompt and tools, by which an API tells which thinking it can take back. */
  setup?: string;
}

export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  webSearches: number;
}

/** `unusable` is any reason that the loop cannot act on. */
export type StopReason = 'done' | 'calls' | 'paused' | 'output-limit' | 'context-full' | 'refused' | 'unusable';

export interface Reply {
  blocks: Block[];
  stop: StopReason;
  /** The explanation of a refusal, or the API's own name for an unusable ending. */
  stopDetail?: string;
  usage: Usage;
  /** The size of the conversation with this reply, where that is not the sum of `usage`: after a web search. */
  contextTokens?: number;
  /** Dollars, where the server says. */
  cost?: number;
}

export type ModelFailure =
  | 'bad-key'
  | 'billing'
  | 'forbidden'
  | 'unknown-model'
  | 'too-large'
  | 'context-full'
  | 'thinking-mismatch'
  | 'no-images'
  | 'web-search-disabled'
  | 'invalid-request'
  | 'bad-address'
  | 'bad-settings'
  | 'spend-limit'
  | 'rate-limit'
  | 'overloaded'
  | 'server'
  | 'no-answer'
  | 'no-connection'
  | 'network';

export class ModelError extends Error {
  constructor(
    readonly failure: ModelFailure,
    message: string,
    /** Whether the same request may succeed later. */
    readonly retryable: boolean,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export interface Endpoint {
  apiKey: string | null;
  baseUrl: string | null;
}

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  /** By default, as for input. */
  cacheRead?: number;
}

/** How a server says that it runs a model. */
export interface Served {
  contextWindow?: number;
  images?: boolean;
  tools?: boolean;
}

/** What a server lists of a model, or the user has entered. It outranks what is assumed from the id. */
export interface ModelInfo {
  id: string;
  name?: string;
  contextWindow?: number;
  maxOutput?: number;
  images?: boolean;
  price?: Partial<Price>;
  /** As of the last turn. It outranks the rest, except for a smaller context. */
  served?: Served;
}

/** Called after every delta with the reply so far. The list is reused between calls. */
export type OnProgress = (blocks: readonly Block[], usage: Usage) => void;

export interface Model {
  /** One attempt, with no retry. Rejects with a `ModelError`, or with the signal's reason. */
  stream(request: ModelRequest, onProgress: OnProgress, signal: AbortSignal): Promise<Reply>;
  listModels(signal: AbortSignal): Promise<ModelInfo[]>;
  /** Undefined from a server that cannot be asked. It may load the model, and so take long. */
  served?(model: string, signal: AbortSignal): Promise<Served | undefined>;
}
