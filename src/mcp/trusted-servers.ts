import { mcpText } from '../i18n/mcp';
import { allPrivatePaths } from '../privacy/private-copies';
import type { SettingsStore } from '../settings/settings';
import { versionOf } from '../text/file-text';
import { OWN_FOLDER } from '../vault/place';
import type { Vault } from '../vault/vault';
import { parseMcpConfig } from './config';
import type { Connection } from './connection';
import { toolKey, type McpResult, type McpServer, type McpServers, type McpToolInfo } from './servers';
import { type McpSystem } from './system';

/** How long a turn waits for a server: the first time, and when it has been tried before. */
const STARTUP_WAIT_MS = { first: 10_000, later: 1000 };

interface Deps {
  settings: SettingsStore;
  system: McpSystem;
  vault: Vault;
}

const isSame = (a: McpServer, b: McpServer): boolean => a.name === b.name && a.fingerprint === b.fingerprint;

/** Resolves when the work has settled, the time is up, or on Stop. */
function waitFor(work: Promise<unknown>, signal: AbortSignal, ms?: number): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      window.clearTimeout(timer);
      signal.removeEventListener('abort', done);
      resolve();
    };
    const timer = ms === undefined ? undefined : window.setTimeout(done, ms);
    signal.addEventListener('abort', done);
    work.then(done, done);
    if (signal.aborted) done();
  });
}

/** The connection to one trusted server. It reconnects after an exit, or when the set of private notes changes. */
class ServerLink {
  /** The result of the last listing. */
  last?: McpToolInfo[] | Error;
  private listing?: Promise<McpToolInfo[]>;
  private opening?: Promise<Connection>;
  private current?: { connection: Connection; hiding: string };
  private lifetime = new AbortController();
  private ended = false;

  constructor(
    readonly server: McpServer,
    private readonly deps: Deps,
  ) {}

  get isNew(): boolean {
    return !this.last && !this.listing;
  }

  open(): Promise<Connection> {
    return (this.opening ??= this.reconnect().finally(() => (this.opening = undefined)));
  }

  tools(): Promise<McpToolInfo[]> {
    return (this.listing ??= this.open()
      .then((connection) => connection.tools())
      .then(
        (tools) => (this.last = tools),
        (cause: Error) => {
          throw (this.last = new Error(
            mcpText.failed({ name: this.server.name, detail: cause.message.slice(0, 1000) }),
            { cause },
          ));
        },
      )
      .finally(() => (this.listing = undefined)));
  }

  end(): void {
    this.ended = true;
    this.lifetime.abort();
  }

  private async reconnect(): Promise<Connection> {
    const { system } = this.deps;
    const { config } = this.server;
    const secrets = 'command' in config && config.sandbox ? await allPrivatePaths(this.deps) : [];
    // The sandbox breaks servers that need Docker or the desktop, so it is used only where there are private notes.
    const hidden = secrets.length > 0 ? [OWN_FOLDER, ...secrets] : [];
    const [identities, { connect }] = await Promise.all([system.files.identify(hidden), import('./connection')]);
    const hiding = JSON.stringify([hidden, identities]);
    if (this.ended) throw new Error('It was stopped.');
    if (this.current?.hiding === hiding && !this.current.connection.closed) return this.current.connection;
    this.lifetime.abort();
    this.lifetime = new AbortController();
    this.current = { connection: await connect(system, config, hidden, this.lifetime.signal), hiding };
    return this.current.connection;
  }
}

export class TrustedServers implements McpServers {
  private readonly links = new Set<ServerLink>();
  private readonly unwatch: () => void;
  private disposed = false;

  constructor(private readonly deps: Deps) {
    this.unwatch = deps.settings.onChange(() => void this.endUntrusted());
  }

  async configured(): ReturnType<McpServers['configured']> {
    const { mcpConfig, trustedServers } = this.deps.settings.get();
    const { servers, problems } = parseMcpConfig(mcpConfig);
    const judged = servers.map(async ({ name, config }) => {
      const fingerprint = await versionOf(new TextEncoder().encode(JSON.stringify(config)));
      return { name, config, fingerprint, trusted: trustedServers[name] === fingerprint };
    });
    return { servers: await Promise.all(judged), problems };
  }

  setTrust({ name, fingerprint }: McpServer, trusted: boolean): Promise<void> {
    const { trustedServers, readOnlyTools } = this.deps.settings.get();
    const others = Object.entries(trustedServers).filter(([other]) => other !== name);
    return this.deps.settings.update({
      trustedServers: { ...Object.fromEntries(others), ...(trusted && { [name]: fingerprint }) },
      // Read-only marks applied to the earlier configuration, so they are cleared.
      readOnlyTools: readOnlyTools.filter((mark) => !mark.startsWith(toolKey(name, ''))),
    });
  }

  async tools(server: McpServer): Promise<McpToolInfo[]> {
    return (await this.linkTo(server)).tools();
  }

  async available(signal: AbortSignal): ReturnType<McpServers['available']> {
    const { servers, problems } = await this.configured();
    const found: Awaited<ReturnType<McpServers['available']>> = { ready: [], warnings: problems };
    const waits = servers
      .filter(({ trusted }) => trusted)
      .map(async (server) => {
        const link = await this.linkTo(server).catch(() => null);
        const waitMs = link?.isNew ? STARTUP_WAIT_MS.first : STARTUP_WAIT_MS.later;
        if (link) await waitFor(link.tools(), signal, waitMs);
        return link ?? [];
      });
    for (const { server, last } of (await Promise.all(waits)).flat()) {
      if (Array.isArray(last)) found.ready.push({ server, tools: last });
      else found.warnings.push(last?.message ?? mcpText.stillStarting({ name: server.name }));
    }
    signal.throwIfAborted();
    return found;
  }

  async call(
    server: McpServer,
    tool: string,
    input: object,
    progress: (text: string) => void,
    signal: AbortSignal,
  ): Promise<McpResult> {
    const opening = (await this.linkTo(server)).open();
    await waitFor(opening, signal);
    signal.throwIfAborted();
    const connection = await opening.catch((cause: unknown) => {
      throw new Error('The server could not be started.', { cause });
    });
    return connection.call(tool, input, progress, signal);
  }

  dispose(): void {
    this.disposed = true;
    this.unwatch();
    for (const link of this.links) link.end();
  }

  /** Every use goes through here and checks trust, which can be withdrawn while a card waits. */
  private async linkTo(server: McpServer): Promise<ServerLink> {
    if (!(await this.isTrusted(server)) || this.disposed) throw new Error('The user no longer trusts this server.');
    const link = [...this.links].find((each) => isSame(each.server, server)) ?? new ServerLink(server, this.deps);
    this.links.add(link);
    return link;
  }

  private async isTrusted(server: McpServer): Promise<boolean> {
    const asked = this.deps.settings.get();
    const { servers } = await this.configured();
    if (asked !== this.deps.settings.get()) return this.isTrusted(server);
    return servers.some((each) => each.trusted && isSame(each, server));
  }

  private async endUntrusted(): Promise<void> {
    for (const link of this.links) {
      if (await this.isTrusted(link.server)) continue;
      link.end();
      this.links.delete(link);
    }
  }
}
