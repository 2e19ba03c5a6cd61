import { mcpText } from '../i18n/mcp';
import { messageOf } from '../platform/errors';
import { allPrivatePaths } from '../privacy/private-copies';
import { OWN_FOLDER } from '../vault/place';
import type { Vault } from '../vault/vault';
import type { Connection } from './connection';
import type { Authorization } from './oauth';
import { keysOf, tokensOf, withoutSecrets } from './secrets';
import type { McpServer, McpToolInfo } from './servers';
import type { SignIns } from './sign-ins';
import type { McpSystem } from './system';

export interface LinkDeps {
  signIns: SignIns;
  system: McpSystem;
  vault: Vault;
}

/** The connection to one trusted server. It reconnects after an exit, or when the set of private notes changes. */
export class ServerLink {
  /** The result of the last listing. */
  last?: McpToolInfo[] | Error;
  private listing?: Promise<McpToolInfo[]>;
  private opening?: Promise<Connection>;
  private current?: { connection: Connection; hiding: string };
  private authorizing?: Promise<Authorization | undefined>;
  private connected = new AbortController();
  private readonly lifetime = new AbortController();
  private readonly secrets: Set<string | undefined>;

  constructor(
    readonly server: McpServer,
    private readonly deps: LinkDeps,
  ) {
    this.secrets = new Set(keysOf(server.config));
  }

  get isNew(): boolean {
    return !this.last && !this.listing;
  }

  /** Aborts when trust ends or the plugin unloads. */
  get signal(): AbortSignal {
    return this.lifetime.signal;
  }

  open(): Promise<Connection> {
    return (this.opening ??= this.reconnect().finally(() => (this.opening = undefined)));
  }

  tools(): Promise<McpToolInfo[]> {
    const list = async (): Promise<McpToolInfo[]> => (await this.open()).tools();
    const wasOpen = this.current?.connection.closed === false;
    // A remote server forgets a session when it restarts.
    return (this.listing ??= (wasOpen ? list().catch(list) : list())
      .then(
        (tools) => (this.last = tools),
        (cause: unknown) => {
          throw (this.last = new Error(mcpText.failed({ name: this.server.name, detail: messageOf(cause) })));
        },
      )
      .finally(() => (this.listing = undefined)));
  }

  /** Only a remote server has one. */
  authorization(): Promise<Authorization | undefined> {
    const { config } = this.server;
    if (!('url' in config)) return Promise.resolve(undefined);
    const { system, signIns } = this.deps;
    return (this.authorizing ??= import('./oauth').then(
      ({ Authorization }) => new Authorization(system, signIns, config),
    ));
  }

  /** A session belongs to whoever was signed in when it began. */
  disconnect(): void {
    this.connected.abort();
    this.last = undefined;
  }

  end(): void {
    this.lifetime.abort();
    this.connected.abort();
  }

  /** Tokens that have since been renewed are hidden too. */
  private readonly hide = <Value>(value: Value): Value => {
    const { config } = this.server;
    if ('url' in config) for (const token of tokensOf(this.deps.signIns.get(config.url))) this.secrets.add(token);
    return withoutSecrets(value, this.secrets);
  };

  private async reconnect(): Promise<Connection> {
    const { system } = this.deps;
    const { config } = this.server;
    const secrets = 'command' in config && config.sandbox ? await allPrivatePaths(this.deps) : [];
    // The sandbox breaks servers that need Docker or the desktop, so it is used only where there are private notes.
    const hidden = secrets.length > 0 ? [OWN_FOLDER, ...secrets] : [];
    const [identities, { connect }, authorization] = await Promise.all([
      system.files.identify(hidden),
      import('./connection'),
      this.authorization(),
    ]);
    const hiding = JSON.stringify([hidden, identities]);
    if (this.signal.aborted) throw new Error('It was stopped.');
    if (this.current?.hiding === hiding && !this.current.connection.closed) return this.current.connection;
    this.connected.abort();
    this.connected = new AbortController();
    const connection = await connect(system, { config, hidden, authorization, hide: this.hide }, this.connected.signal);
    this.current = { connection, hiding };
    return connection;
  }
}
