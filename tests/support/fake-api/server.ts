import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createPromptCache, type InputUsage } from './cache';
import { compose, type Step } from './compose';
import { CLAUDE_MODELS, type FakeModel, localModel, modelInfo } from './models';
import { localRoutes } from './local-routes';
import { chat } from './openai/chat';
import { checkPairs, type Dialect, type FakeProvider } from './openai/dialect';
import { responses } from './openai/responses';
import { ReceivedRequest } from './received';
import { type Part, partsOf, type Script } from './script';
import { sendJson, sendSteps } from './send';
import { opaquePartsOf } from './signatures';
import { createValidator } from './validate';
import { errorBody, type Json, Rejection, rejectIf } from './wire';

const MAX_REQUEST_BYTES = 32_000_000;
const DIALECTS: Record<string, Dialect> = { 'POST /v1/chat/completions': chat, 'POST /v1/responses': responses };

export interface FakeApiOptions {
  /** The one key that is accepted, or null to need none. */
  key?: string | null;
  /** Further model ids, served as a local server would: custom tools only, unsigned thinking, no cache. */
  localModels?: string[];
  /** Prompt tokens above which a request is too long. By default, the model's own limit. */
  contextLimit?: number;
  /** Whose rules Chat Completions follows. */
  provider?: FakeProvider;
  /** What a local server's own API says that its models can do. By default, tools and images. */
  abilities?: string[];
}

export async function startFakeApi(options: FakeApiOptions = {}) {
  return new FakeApi(options).listen();
}

export class FakeApi {
  url = '';
  /** Empty when none is needed. */
  readonly key: string;
  contextLimit: number | undefined;
  private readonly provider: FakeProvider;
  readonly requests: ReceivedRequest[] = [];
  readonly rejections: { status: number; message: string }[] = [];

  private readonly queue: Script[] = [];
  private standing: Script | undefined;
  private readonly failures: unknown[] = [];
  private readonly opaque = new Set<string>();
  private readonly models: FakeModel[];
  private readonly validate: ReturnType<typeof createValidator>;
  private readonly localRoutes: ReturnType<typeof localRoutes>;
  private readonly account = createPromptCache();
  private readonly arrivals = new EventEmitter();
  private readonly server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.route(request, response).catch((error) => this.refuse(response, error));
  });

  constructor({
    key = 'sk-fake-test-key',
    localModels = [],
    contextLimit,
    provider = 'local',
    abilities,
  }: FakeApiOptions) {
    this.provider = provider;
    this.key = key ?? '';
    this.contextLimit = contextLimit;
    this.models = [...CLAUDE_MODELS, ...localModels.map(localModel)];
    this.validate = createValidator(this.models, this.opaque);
    this.localRoutes = localRoutes(localModels, () => this.contextLimit, abilities);
  }

  async listen() {
    // A test that fails before closing it must not keep the process alive.
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  /** Queues the answer to one request. A rejected request uses none up. */
  reply(...script: Script[]) {
    this.queue.push(script);
    return this;
  }

  /** Answers every request that finds the queue empty. */
  always(...script: Script[]) {
    this.standing = script;
    return this;
  }

  get unplayed() {
    return this.queue.length;
  }

  get lastRequest() {
    const request = this.requests.at(-1);
    if (!request) throw new Error(`The fake API has accepted no request. Rejected: ${JSON.stringify(this.rejections)}`);
    return request;
  }

  /** The results in the latest request that brought any. */
  lastToolResults() {
    return this.requests.findLast((request) => request.toolResults.length > 0)?.toolResults ?? [];
  }

  /** Waits for the accepted request with this index. */
  async request(index: number) {
    while (!this.requests[index]) await once(this.arrivals, 'request');
    return this.requests[index];
  }

  async close() {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
    const [failure] = this.failures.splice(0);
    if (failure) throw failure;
  }

  private async route(request: IncomingMessage, response: ServerResponse) {
    const closed = new Promise<void>((resolve) => response.once('close', resolve));
    const chunks = await request.toArray().catch(() => undefined);
    if (!chunks) return;
    const receivedAt = performance.now();
    const bytes = Buffer.concat(chunks);
    const { headers } = request;
    if (this.key && headers.authorization !== `Bearer ${this.key}` && headers['x-api-key'] !== this.key) {
      throw new Rejection(401, 'invalid API key');
    }
    if (bytes.length > MAX_REQUEST_BYTES) throw new Rejection(413, 'Request exceeds the maximum size');

    const route = `${request.method} ${request.url!.split('?')[0]}`;
    if (route === 'GET /v1/models') {
      const data = this.models.map(modelInfo);
      return sendJson(response, 200, { data, has_more: false, first_id: data[0]!.id, last_id: data.at(-1)!.id });
    }
    const local = this.localRoutes[route];
    if (local) return sendJson(response, 200, local(JSON.parse(bytes.toString() || '{}')));
    const dialect = DIALECTS[route];
    if (dialect) {
      const sent = JSON.parse(bytes.toString());
      const { body, inputTokens } = this.readOpenAi(dialect, sent);
      const usage = { input_tokens: inputTokens } as InputUsage;
      return this.answer(new ReceivedRequest(body, headers, receivedAt, usage, closed, sent), response, (parts) =>
        dialect.steps(parts, { model: body.model, inputTokens }, this.provider),
      );
    }
    if (route !== 'POST /v1/messages') throw new Rejection(404, `Not found: ${route}`);
    rejectIf(!headers['anthropic-version'], 'anthropic-version: header is required');

    const betas = String(headers['anthropic-beta'] ?? '').split(/\s*,\s*/);
    const { body, model, positions, breakpoints } = this.validate(bytes.toString(), betas, this.contextLimit);
    const usage = this.account(body, model, positions, breakpoints);
    const received = new ReceivedRequest(body, headers, receivedAt, usage, closed);
    await this.answer(received, response, (parts) => {
      const { message, steps } = compose(parts, received, model, positions);
      return body.stream ? steps : message;
    });
  }

  private readOpenAi(dialect: Dialect, sent: Json) {
    const model = this.models.find(({ id }) => id === sent.model);
    if (!model) throw new Rejection(404, `The model ${sent.model} does not exist`);
    const body = dialect.read(sent, this.provider);
    checkPairs(body);
    const inputTokens = Math.ceil(Buffer.byteLength(JSON.stringify(body)) / 4);
    const limit = this.contextLimit ?? model.context;
    rejectIf(inputTokens > limit, `This model's maximum context length is ${limit} tokens`);
    return { body, inputTokens };
  }

  private async answer(request: ReceivedRequest, response: ServerResponse, composed: (parts: Part[]) => Step[] | Json) {
    this.requests.push(request);
    this.arrivals.emit('request');
    const script = this.queue.shift() ?? this.standing;
    if (!script) {
      const newest = JSON.stringify(request.body.messages.at(-1)).slice(0, 500);
      throw new Error(`Unscripted request ${this.requests.length - 1} to the fake API, ending in ${newest}`);
    }
    const parts = await partsOf(script, request);
    const controls = parts.filter((part) => part.kind === 'hold' || part.kind === 'wait' || part.kind === 'pace');

    const error = parts.find((part) => part.kind === 'http-error');
    if (error) {
      for (const control of controls) if (control.kind === 'hold') await control.pass();
      return sendJson(
        response,
        error.status,
        error.body ?? errorBody(error.status, error.message, error.code),
        error.headers,
      );
    }
    const recording = parts.find((part) => part.kind === 'recorded');
    if (recording) {
      for (const part of opaquePartsOf(recording.sse)) this.opaque.add(part);
      return sendSteps(response, [...controls, recording]);
    }
    const reply = composed(parts);
    return Array.isArray(reply) ? sendSteps(response, reply) : sendJson(response, 200, reply);
  }

  /** A fault in the test itself is a 400 too, so that the product does not retry, and comes back at `close`. */
  private refuse(response: ServerResponse, error: Error) {
    const status = error instanceof Rejection ? error.status : 400;
    if (!(error instanceof Rejection)) this.failures.push(error);
    this.rejections.push({ status, message: error.message });
    if (response.headersSent) response.destroy();
    else sendJson(response, status, errorBody(status, error.message));
  }
}
