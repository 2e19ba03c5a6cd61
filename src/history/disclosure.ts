/** What of earlier chats may reach the model today. A note may have become private since it was read or changed. */
import { byTurn, type ChatEvent, eventsOf } from '../chat/events';
import { outputsOf, webSources } from '../chat/history';
import { ownLines, pathsInInput, sourcesOf } from '../chat/output-sources';
import type { Change } from '../diff/changes';
import { textOf } from '../model/message';
import { asLiteralPath } from '../paths';
import { leftSince } from '../privacy/held-back';
import { withoutPrivateNames } from '../privacy/mentions';
import { pathsNamedIn } from '../privacy/named-paths';
import { PrivateNames } from '../privacy/private-names';
import { privacyStamp } from '../privacy/stamp';
import { isSealed } from '../vault/place';
import type { Vault } from '../vault/vault';
import { type ChangeHistory, pathNow } from './changes';

/** One turn of a chat: what the user said and what the agent answered. */
export interface Exchange {
  id: string;
  at: number;
  asked: string;
  answered: string;
  /** Sources of the web content that the chat had read by its end. */
  web: string[];
}

interface DatedPath {
  path: string;
  at: number;
}

type Visibility = 'open' | 'private' | 'unknown';

/** The files whose text an event brought into the chat, and the strings in it that may be names of files. */
function pathsIn(event: ChatEvent): { read: string[]; named: string[] } {
  // The vault's map holds only names, and those are taken out of the replies.
  const outputs = outputsOf(event).filter((output) => !('map' in output));
  const calls = event.type === 'assistant-message' ? event.content.filter((block) => block.type === 'call') : [];
  return {
    read: outputs.flatMap(sourcesOf),
    named: [...calls.flatMap(({ input }) => pathsInInput(input)), ...outputs.flatMap(ownLines).flatMap(pathsNamedIn)],
  };
}

export class Disclosure {
  /** The last recorded change or undo at each path. */
  private readonly lastAt: Map<string, Change & { at: number }>;

  private constructor(
    private readonly vault: Vault,
    private readonly history: ChangeHistory,
    private readonly privatePaths: string[],
    private readonly formerlyPrivate: Set<string>,
    private readonly names: PrivateNames,
    /** See `ToolOutput.privacy`. */
    readonly stamp: string,
  ) {
    const recorded = [...history.changes, ...history.restores].sort((a, b) => a.at - b.at);
    this.lastAt = new Map(recorded.map((change) => [change.path, change]));
  }

  static async now(vault: Vault, history: ChangeHistory): Promise<Disclosure> {
    const paths = await vault.privatePaths();
    const former = await vault.formerlyPrivate();
    const names = await PrivateNames.of(vault, [...paths, ...former]);
    return new Disclosure(vault, history, paths, new Set(former), names, await privacyStamp(paths));
  }

  /** A file that is gone may have been private, unless it was an open note when the agent or an undo removed it. */
  async visibilities(files: DatedPath[]): Promise<Visibility[]> {
    if (files.length === 0) return [];
    const { vault, history } = this;
    const paths = await Promise.all(files.map((file) => pathNow(vault, history, file)));
    const places = await vault.locateAll(files.map(({ path }, at) => asLiteralPath(paths[at] ?? path)));
    return files.map(({ path, at }, index) => {
      const place = places[index];
      if (!place || isSealed(place)) return 'private';
      if (paths[index] !== null && place.kind !== 'absent') return 'open';
      const last = this.lastAt.get(path);
      if (this.formerlyPrivate.has(path) || last?.opaque === 'private') return 'private';
      return last?.kind === 'deleted' && !last.uncertain && last.at >= at ? 'open' : 'unknown';
    });
  }

  /** A reply can repeat anything that came before it. So a chat is told up to the first turn that drew on such a note. */
  async exchangesOf(events: readonly ChatEvent[]): Promise<Exchange[]> {
    const exchanges: Exchange[] = [];
    for (const [id, turn] of byTurn(events)) {
      if (!(await this.isOpen(turn))) break;
      const [messages, replies] = [eventsOf(turn, 'user-message'), eventsOf(turn, 'assistant-message')];
      // A message that no model has answered was never meant to leave the device, or never did.
      if (!messages[0] || replies.length === 0) continue;
      const mentions = messages.flatMap(({ draft }) => draft.mentions ?? []);
      const told = async (texts: string[]): Promise<string> =>
        this.names.hide(await withoutPrivateNames(this.vault, { text: texts.join('\n').trim(), mentions }), 'all');
      const answered = messages.filter(({ at }) => replies.some((reply) => reply.at >= at));
      exchanges.push({
        id,
        at: messages[0].at,
        asked: await told(answered.map(({ draft, sentText }) => sentText ?? draft.text)),
        answered: await told(replies.map(({ content }) => textOf(content))),
        web: [...new Set([...(exchanges.at(-1)?.web ?? []), ...webSources(turn)])],
      });
    }
    return exchanges;
  }

  private async isOpen(turn: ChatEvent[]): Promise<boolean> {
    const [read, named]: [DatedPath[], DatedPath[]] = [[], []];
    for (const event of turn) {
      const { at, revisedAt } = event;
      // What was withheld has lost its sources, and a reply that broke off may have had it before.
      if (revisedAt && turn.some((each) => each.type === 'assistant-message' && each.at >= at && each.at <= revisedAt))
        return false;
      for (const { privacy } of outputsOf(event)) if (privacy && (await this.isOutdated(privacy, at))) return false;
      const paths = pathsIn(event);
      for (const path of new Set(paths.read)) read.push({ path, at });
      for (const path of new Set(paths.named)) named.push({ path, at });
    }
    if ((await this.visibilities(read)).some((visibility) => visibility !== 'open')) return false;
    return !(await this.visibilities(named)).includes('private');
  }

  /** For an output that any note may have fed, such as a command's. */
  private async isOutdated(stamp: string, at: number): Promise<boolean> {
    const hasChanged = stamp !== this.stamp && this.privatePaths.length > 0;
    return hasChanged || (await leftSince(this.vault, this.privatePaths, at)).length > 0;
  }
}
