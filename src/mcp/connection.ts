import {
  Client,
  InsufficientScopeError,
  isSpecType,
  parseJSONRPCMessage,
  ProtocolError,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { version } from '../../manifest.json';
import { mcpText } from '../i18n/mcp';
import { messageOf, tryOr } from '../platform/errors';
import { isRecord } from '../platform/is-record';
import { describeFailure } from './failures';
import { mcpFetch } from './fetch';
import type { Authorization } from './oauth';
import type { McpExit, McpLaunch, McpProcesses } from './processes';
import {
  McpFailure,
  type McpConfig,
  type McpPromptInfo,
  type McpResourceInfo,
  type McpResult,
  type McpToolInfo,
} from './servers';
import { DefaultJsonSchemaValidator } from './shims';
import { type McpSystem } from './system';

/** The first `npx` or `uvx` of a server downloads it. */
const START_MS = 120_000;
const FRESH = { cacheMode: 'refresh' } as const;
const CALL = { timeout: 120_000, resetTimeoutOnProgress: true, maxTotalTimeout: 600_000 };

/** A request that the server refuses rejects with a `McpFailure`. */
export interface Connection {
  readonly closed: boolean;
  tools(): Promise<McpToolInfo[]>;
  call(tool: string, input: object, progress: (text: string) => void, signal: AbortSignal): Promise<McpResult>;
  prompts(): Promise<McpPromptInfo[]>;
  resources(): Promise<McpResourceInfo[]>;
  prompt(name: string, values: Record<string, string>, signal: AbortSignal): Promise<McpResult>;
  resource(uri: string, signal: AbortSignal): Promise<McpResult>;
}

interface Target {
  config: McpConfig;
  /** Paths in the vault that a program may not reach. */
  hidden: string[];
  authorization?: Authorization;
  /** Takes the server's keys and tokens out of what it says. */
  hide: <Value>(value: Value) => Value;
}

/** The SDK's own stdio transport ends only the process that it started, and cannot put it in a sandbox. */
class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  exit?: McpExit;
  private ended?: Promise<void>;
  private readonly stop = new AbortController();

  constructor(
    private readonly processes: McpProcesses,
    private readonly launch: McpLaunch,
  ) {}

  start(): Promise<void> {
    return new Promise((started, failed) => {
      this.ended = this.processes
        .run(
          this.launch,
          () => started(),
          (line) => this.receive(line),
          this.stop.signal,
        )
        .catch(({ message }: Error) => ({ detail: message, sandboxed: false }))
        .then((exit) => {
          this.exit = exit;
          failed(new Error('The server ended.'));
          this.onclose?.();
        });
    });
  }

  send(message: JSONRPCMessage): Promise<void> {
    return this.processes.send(this.launch.id, JSON.stringify(message));
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.ended;
  }

  private receive(line: string): void {
    // Many servers print a banner or a log here.
    const message = tryOr(null, () => parseJSONRPCMessage(JSON.parse(line)));
    if (message) this.onmessage?.(message);
  }
}

function processesOf({ mcp }: McpSystem): McpProcesses {
  if (!mcp) throw new Error(mcpText.noPrograms());
  return mcp;
}

/**
 * The library refuses a whole list of tools for one that is out of form, most often a schema with `anyOf` and no
 * `type`. Schemas of results are dropped, since results go to the model as text.
 */
function withUsableTools(message: JSONRPCMessage): JSONRPCMessage {
  if (!('result' in message) || !Array.isArray(message.result.tools)) return message;
  const tools = message.result.tools.filter(isRecord).map(({ name, description, inputSchema }) => {
    const { required, ...schema } = isRecord(inputSchema) ? inputSchema : {};
    return {
      name,
      description: description ?? undefined,
      inputSchema: { ...schema, type: 'object', ...(Array.isArray(required) && { required }) },
    };
  });
  return { ...message, result: { ...message.result, tools: tools.filter(isSpecType.Tool) } };
}

function transportTo(system: McpSystem, { config, hidden, authorization }: Target): Transport & { exit?: McpExit } {
  if (!('url' in config))
    return new ProcessTransport(processesOf(system), { ...config, id: crypto.randomUUID(), hidden });
  return new StreamableHTTPClientTransport(new URL(config.url), {
    fetch: mcpFetch(system.http),
    requestInit: { headers: config.headers },
    authProvider: authorization,
  });
}

/** The connection lasts until `lifetime` aborts. The message of a failure to connect or to list is for the user alone. */
export async function connect(system: McpSystem, target: Target, lifetime: AbortSignal): Promise<Connection> {
  lifetime.throwIfAborted();
  const { config, authorization, hide } = target;
  const transport = transportTo(system, target);
  const client = new Client(
    { name: 'consilience', version },
    {
      jsonSchemaValidator: new DefaultJsonSchemaValidator(),
      ...('url' in config && { versionNegotiation: { mode: 'auto' } }),
    },
  );
  let closed = false;
  const close = async (): Promise<void> => {
    closed = true;
    await transport.close();
  };
  client.onclose = () => (closed = true);
  lifetime.addEventListener('abort', () => void close());

  const explain = (error: unknown): string => {
    if (error instanceof InsufficientScopeError)
      authorization?.remember({ scope: error.requiredScope, resourceMetadataUrl: error.resourceMetadataUrl });
    return describeFailure(error, config, transport.exit, hide);
  };
  const giveUp = async (error: unknown): Promise<never> => {
    const detail = explain(error);
    await close();
    throw new Error(detail);
  };
  const answer = <Result>(request: Promise<Result>): Promise<Result> =>
    // A program's variables can be ordinary words, so its results stay whole.
    request.then(
      (result) => ('url' in config ? hide(result) : result),
      (error: unknown) => {
        throw new McpFailure(hide(messageOf(error)), explain(error));
      },
    );

  await client.connect(transport, { timeout: START_MS }).catch(giveUp);
  const receive = transport.onmessage;
  transport.onmessage = (message, extra) => receive?.(withUsableTools(message), extra);

  return {
    get closed() {
      return closed;
    },
    tools: async () => (await client.listTools(undefined, FRESH).catch(giveUp)).tools,
    call(name, input, progress, signal) {
      const onprogress = (step: { progress: number; total?: number; message?: string }): void =>
        progress(
          `${hide(step.message ?? '') || [step.progress, step.total].filter((count) => count !== undefined).join('/')}\n`,
        );
      const calling = client.callTool({ name, arguments: { ...input } }, { ...CALL, signal, onprogress });
      return answer(calling).catch(async (failure: unknown) => {
        const wasAnswered = await calling.catch((error: unknown) => error instanceof ProtocolError);
        // With no answer the server may still be at work, and nothing may change files once the checkpoint is closed.
        if (signal.aborted || !wasAnswered) await close();
        throw failure;
      });
    },
    prompts: async () => (await answer(client.listPrompts(undefined, FRESH))).prompts,
    resources: async () => (await answer(client.listResources(undefined, FRESH))).resources,
    async prompt(name, values, signal) {
      const { messages } = await answer(client.getPrompt({ name, arguments: values }, { signal }));
      return { content: messages.map(({ content }) => content) };
    },
    async resource(uri, signal) {
      const { contents } = await answer(client.readResource({ uri }, { ...FRESH, signal }));
      return { content: contents.map((resource) => ({ type: 'resource', resource })) };
    },
  };
}
