import { mcpText } from '../i18n/mcp';
import { untilAborted } from '../platform/abort';
import { messageOf } from '../platform/errors';
import type { SettingsStore } from '../settings/settings';
import { versionOf } from '../text/file-text';
import type { Connection } from './connection';
import { ServerLink, type LinkDeps } from './link';
import {
  McpFailure,
  toolKey,
  type McpPromptInfo,
  type McpResourceInfo,
  type McpResult,
  type McpServer,
  type McpServers,
  type McpToolInfo,
} from './servers';

/** How long a turn waits for a server: the first time, and when it has been tried before. */
const STARTUP_WAIT_MS = { first: 10_000, later: 1000 };

interface Deps extends LinkDeps {
  settings: SettingsStore;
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

export class TrustedServers implements McpServers {
  private readonly links = new Set<ServerLink>();
  private readonly unwatch: () => void;
  private json: string;
  private disposed = false;

  constructor(private readonly deps: Deps) {
    this.json = deps.settings.get().mcpConfig;
    this.unwatch = deps.settings.onChange(() => void Promise.all([this.endUntrusted(), this.signOutOfRemoved()]));
  }

  async configured(json = this.deps.settings.get().mcpConfig): ReturnType<McpServers['configured']> {
    if (json === '') return { servers: [], problems: [] };
    const { trustedServers } = this.deps.settings.get();
    const { servers, problems } = (await import('./config')).parseMcpConfig(json);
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
    return (await this.connectionTo(server, signal)).call(tool, input, progress, signal);
  }

  async prompts(server: McpServer): Promise<McpPromptInfo[]> {
    return (await this.working(server)).prompts();
  }

  async resources(server: McpServer): Promise<McpResourceInfo[]> {
    return (await this.working(server)).resources();
  }

  async prompt(
    server: McpServer,
    name: string,
    values: Record<string, string>,
    signal: AbortSignal,
  ): Promise<McpResult> {
    return (await this.connectionTo(server, signal)).prompt(name, values, signal);
  }

  async resource(server: McpServer, uri: string, signal: AbortSignal): Promise<McpResult> {
    return (await this.connectionTo(server, signal)).resource(uri, signal);
  }

  isSignedIn({ config }: McpServer): boolean {
    return 'url' in config && this.deps.signIns.get(config.url) !== undefined;
  }

  async signIn(server: McpServer, open: (address: string) => void, signal: AbortSignal): Promise<void> {
    const link = await this.linkTo(server);
    // In turning this away, the server says where to sign in and for what.
    await waitFor(link.tools(), signal);
    await (await link.authorization())?.signIn(open, AbortSignal.any([signal, link.signal]));
    link.disconnect();
  }

  async signOut({ config }: McpServer): Promise<void> {
    if ('url' in config) await this.endSignIn(config.url);
  }

  dispose(): void {
    this.disposed = true;
    this.unwatch();
    for (const link of this.links) link.end();
  }

  private async connectionTo(server: McpServer, signal: AbortSignal): Promise<Connection> {
    const opening = (await this.linkTo(server)).open().catch((error: unknown) => {
      throw new McpFailure('The server could not be started.', messageOf(error));
    });
    return untilAborted(opening, signal);
  }

  /** A server that has failed is tried again by the next message, not by every `@` that is typed. */
  private async working(server: McpServer): Promise<Connection> {
    const link = await this.linkTo(server);
    if (link.last instanceof Error) throw link.last;
    if (!link.last) await link.tools();
    return link.open();
  }

  private async endSignIn(url: string): Promise<void> {
    const { signIns, system } = this.deps;
    const held = signIns.get(url);
    if (!held) return;
    signIns.set(url, undefined);
    for (const link of this.links) if ('url' in link.server.config && link.server.config.url === url) link.disconnect();
    await (await import('./oauth')).revoke(system, url, held);
  }

  /** Or tokens would stay behind with no button to end them. A disabled or mistyped entry is still in the text. */
  private async signOutOfRemoved(): Promise<void> {
    const [before, now] = [this.json, (this.json = this.deps.settings.get().mcpConfig)];
    if (before === now) return;
    const names = (json: string, url: string): boolean => json.includes(JSON.stringify(url));
    const removed = Object.keys(this.deps.signIns.all()).filter((url) => names(before, url) && !names(now, url));
    await Promise.allSettled(removed.map((url) => this.endSignIn(url)));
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
