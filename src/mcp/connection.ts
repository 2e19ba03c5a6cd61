import {
  Client,
  parseJSONRPCMessage,
  ProtocolError,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { version } from '../../manifest.json';
import { mcpText } from '../i18n/mcp';
import { fetchOver } from '../network/fetch';
import { tryOr } from '../platform/errors';
import type { McpExit, McpLaunch, McpProcesses } from './processes';
import type { McpConfig, McpResult, McpToolInfo } from './servers';
import { DefaultJsonSchemaValidator } from './shims';
import { type McpSystem } from './system';

/** The first `npx` or `uvx` of a server downloads it. */
const START_MS = 120_000;
const CALL = { timeout: 120_000, resetTimeoutOnProgress: true, maxTotalTimeout: 600_000 };

export interface Connection {
  readonly closed: boolean;
  tools(): Promise<McpToolInfo[]>;
  call(tool: string, input: object, progress: (text: string) => void, signal: AbortSignal): Promise<McpResult>;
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

/** The connection lasts until `lifetime` aborts. A failure's message is for the user alone. */
export async function connect(
  system: McpSystem,
  config: McpConfig,
  hidden: string[],
  lifetime: AbortSignal,
): Promise<Connection> {
  lifetime.throwIfAborted();
  const isRemote = 'url' in config;
  const transport = isRemote
    ? new StreamableHTTPClientTransport(new URL(config.url), {
        fetch: fetchOver(system.http),
        requestInit: { headers: config.headers },
      })
    : new ProcessTransport(processesOf(system), { ...config, id: crypto.randomUUID(), hidden });
  const client = new Client(
    { name: 'consilience', version },
    {
      jsonSchemaValidator: new DefaultJsonSchemaValidator(),
      ...(isRemote && { versionNegotiation: { mode: 'auto' } }),
    },
  );
  let closed = false;
  const close = async (): Promise<void> => {
    closed = true;
    await transport.close();
  };
  client.onclose = () => (closed = true);
  lifetime.addEventListener('abort', () => void close());

  await client.connect(transport, { timeout: START_MS }).catch(async (cause: Error) => {
    await close();
    const exit = transport instanceof ProcessTransport ? transport.exit : undefined;
    throw new Error([exit?.detail || cause.message, ...(exit?.sandboxed ? [mcpText.sandboxHint()] : [])].join('\n'), {
      cause,
    });
  });

  return {
    get closed() {
      return closed;
    },
    async tools() {
      try {
        return (await client.listTools(undefined, { cacheMode: 'refresh' })).tools;
      } catch (error) {
        await close();
        throw error;
      }
    },
    async call(name, input, progress, signal) {
      const onprogress = (step: { progress: number; total?: number; message?: string }): void =>
        progress(`${step.message ?? [step.progress, step.total].filter((count) => count !== undefined).join('/')}\n`);
      try {
        return await client.callTool({ name, arguments: { ...input } }, { ...CALL, signal, onprogress });
      } catch (error) {
        // With no answer the server may still be at work, and nothing may change files once the checkpoint is closed.
        if (signal.aborted || !(error instanceof ProtocolError)) await close();
        throw error;
      }
    },
  };
}
