/** Finds what in one event of the log may no longer be sent, and gives the event without it. */
import { eventsOf, type BriefedPart, type ChatEvent, type EventOf } from '../chat/events';
import { ownLines, pathsInInput, sourcesOf } from '../chat/output-sources';
import { subRunEntries } from '../chat/sub-run-log';
import { asVaultPath, isAbsolute } from '../paths';
import { once } from '../platform/once';
import { leftSince } from '../privacy/held-back';
import { isMentioned, withoutPrivateNames } from '../privacy/mentions';
import { pathsNamedIn } from '../privacy/named-paths';
import { sendable, unsendable, type Unsendable } from '../privacy/sendable';
import { privacyStamp } from '../privacy/stamp';
import { textOutput, type ToolOutput } from '../tools/tool';
import { commandPart, mapPart } from './briefed-parts';
import type { Turn } from './turn';

export interface Withheld {
  path: string;
  why: Unsendable | 'again';
}

export const EVENTS_WITH_CONTENT: readonly ChatEvent['type'][] = ['user-message', 'briefed', 'tool-finished'];

const CONTEXT_WITHHELD = textOutput(
  '<app_note>Something from the vault is private or gone, and was withheld.</app_note>',
);
const OUTPUT_WITHHELD =
  '[The call was made, but its output is withheld: a note that it may hold has since become private or is gone. ' +
  'Any change that it made stands. If it only looked things up, make it again.]';
const ERROR_WITHHELD =
  '[The call failed, and its error is withheld: a note that it concerns has since become private or is gone.]';
const LINES_WITHHELD = '[Lines that name what has since become private are left out.]';

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : typeof value === 'object' && value
      ? Object.values(value).flatMap(stringsIn)
      : [];

/** The files that a reply names, or that its calls changed. */
function pathsIn(event: ChatEvent): string[] {
  if (event.type === 'files-changed') return event.changes.flatMap(({ path, uncertain }) => (uncertain ? [] : path));
  if (event.type !== 'assistant-message') return [];
  const texts = event.content.flatMap((block) =>
    stringsIn(block.type === 'call' ? block.input : block.type === 'text' && block.text),
  );
  return texts.flatMap((text) => [...text.split('\n'), ...text.split(/\s+/)]).flatMap(pathsNamedIn);
}

export interface Verdict {
  event: ChatEvent;
  revised: ChatEvent;
  /** It holds something that may not be sent now, so a later reply may too. */
  isPrivate: boolean;
  withheld: Withheld[];
}

/** Each method returns what it was given unless something must be withheld. */
export class EventCheck {
  readonly withheld: Withheld[] = [];
  /** Output was withheld for which no one note can be named. */
  withheldUnnamed = false;

  constructor(
    private readonly turn: Turn,
    private readonly event: ChatEvent,
    private readonly privateNow: () => Promise<string[]>,
    /** For an event of a sub-run: that run's events, and then the chat's after it. */
    private readonly subRun?: readonly ChatEvent[],
  ) {}

  async revised(): Promise<ChatEvent> {
    const { event } = this;
    if (event.type === 'user-message') return this.message(event);
    if (event.type === 'briefed') return this.briefing(event);
    const isFromUs = event.type !== 'tool-finished' || ['denied', 'refused'].includes(event.outcome.kind);
    return isFromUs ? event : this.result(event);
  }

  /** For an event that a model has answered. Its revision changes nothing that the thread shows. */
  async judged(): Promise<Verdict> {
    const { event, withheld } = this;
    this.withholdNames(await this.privateAmong(pathsIn(event)));
    const revised = EVENTS_WITH_CONTENT.includes(event.type) ? await this.revised() : event;
    const isPrivate = withheld.length > 0 || this.withheldUnnamed;
    // What is private stays in the log, to be found again should this judgement be rewound.
    return {
      event,
      revised: event.type === 'user-message' || (event.type === 'briefed' && !isPrivate) ? revised : event,
      isPrivate,
      withheld,
    };
  }

  private get events(): readonly ChatEvent[] {
    return this.subRun ?? this.turn.log.events;
  }

  private get later(): readonly ChatEvent[] {
    const { events } = this;
    return events.slice(events.lastIndexOf(this.event));
  }

  private textOf({ draft, sentText = draft.text }: EventOf<'user-message'>): Promise<string> {
    return withoutPrivateNames(this.turn.deps.vault, { text: sentText, mentions: draft.mentions });
  }

  private async message(event: EventOf<'user-message'>): Promise<ChatEvent> {
    const [before, sentText] = [event.sentText ?? event.draft.text, await this.textOf(event)];
    if (sentText === before) return event;
    for (const mention of event.draft.mentions ?? []) {
      if (isMentioned(before, mention)) await this.mustWithhold(mention.path, mention.at);
    }
    return { ...event, sentText };
  }

  private async briefing(event: EventOf<'briefed'>): Promise<ChatEvent> {
    const parts = await Promise.all(event.parts.map(async (part) => (await this.part(part)) ?? CONTEXT_WITHHELD));
    if (parts.every((part, at) => part === event.parts[at])) return event;
    const learnings = event.learnings.filter((learning) => !this.withheld.some(({ path }) => path === learning));
    return { ...event, parts, learnings };
  }

  private async part(part: BriefedPart): Promise<BriefedPart | null> {
    if (!part.map) return part.command ? this.command(part) : this.output(part);
    // Any note may have counted towards the map, so it is made again.
    const now = await mapPart(this.turn);
    return JSON.stringify(now) === JSON.stringify(part) ? part : (now ?? { content: [] });
  }

  /** Its note may have turned private, and so may a name among its arguments. */
  private async command(part: BriefedPart): Promise<BriefedPart | null> {
    const message = eventsOf(this.turn.log.events, 'user-message').find(({ id }) => id === part.command);
    const now = message && (await commandPart(this.turn, message.id, await this.textOf(message)));
    this.withheldUnnamed ||= !now;
    return now && JSON.stringify(now) === JSON.stringify(part) ? part : (now ?? null);
  }

  private async result(event: EventOf<'tool-finished'>): Promise<ChatEvent> {
    const { web, failed, exitCode, content } = event.output;
    const instead = event.outcome.kind === 'failed' ? ERROR_WITHHELD : OUTPUT_WITHHELD;
    if (content[0]?.type === 'text' && [OUTPUT_WITHHELD, ERROR_WITHHELD].includes(content[0].text)) return event;
    // An error can quote the file that the call was about, and names no source.
    const quotes = event.outcome.kind === 'failed' ? await this.privateAmong(this.pathsAskedBy(event.callId)) : [];
    this.withholdNames(quotes);
    const output =
      quotes.length > 0 || (await this.subRunSawPrivate(event.callId)) ? null : await this.output(event.output);
    if (output === event.output) return event;
    return { ...event, output: output ?? textOutput(instead, { web, failed, exitCode }) };
  }

  /** Findings can quote anything that their sub-run was shown. */
  private async subRunSawPrivate(callId: string): Promise<boolean> {
    const own = subRunEntries(this.events, callId).map(({ event }) => event);
    const shown = own.filter(({ type }) => EVENTS_WITH_CONTENT.includes(type));
    const verdicts = await Promise.all(
      shown.map((event) => new EventCheck(this.turn, event, this.privateNow, [...own, ...this.later]).judged()),
    );
    for (const { withheld, isPrivate } of verdicts) {
      this.withheld.push(...withheld);
      this.withheldUnnamed ||= isPrivate && withheld.length === 0;
    }
    return verdicts.some(({ isPrivate }) => isPrivate);
  }

  private pathsAskedBy(callId: string): string[] {
    const call = eventsOf(this.events, 'assistant-message')
      .flatMap(({ content }) => content)
      .findLast((block) => block.type === 'call' && block.id === callId);
    return call?.type === 'call' ? pathsInInput(call.input) : [];
  }

  /** Null when none of it may be sent. */
  private async output<Output extends ToolOutput>(output: Output): Promise<Output | null> {
    if (output.privacy && (await this.isOutdated(output.privacy))) {
      this.withheldUnnamed = true;
      return null;
    }
    const sources = new Set(sourcesOf(output));
    const lines = ownLines(output).map((text) => ({ text, paths: pathsNamedIn(text) }));
    const [suspects, hidden] = await Promise.all([
      sources.size > 1 ? unsendable(this.turn.deps.vault, [...sources], this.event.at).catch(() => sources) : sources,
      this.privateAmong(lines.flatMap(({ paths }) => paths).filter((path) => !sources.has(path))),
    ]);
    if ((await Promise.all([...suspects].map((path) => this.mustWithhold(path)))).includes(true)) return null;

    if (hidden.length === 0) return output;
    this.withholdNames(hidden);
    // Leaving out lines would shift the passages.
    if (output.passages?.length) return null;
    const kept = lines.flatMap(({ text, paths }) => (paths.some((path) => hidden.includes(path)) ? [] : text));
    return { ...output, content: output.content.with(0, { type: 'text', text: [...kept, LINES_WITHHELD].join('\n') }) };
  }

  private async isOutdated(stamp: string): Promise<boolean> {
    const paths = await this.privateNow();
    return (
      stamp !== (await privacyStamp(paths)) || (await leftSince(this.turn.deps.vault, paths, this.event.at)).length > 0
    );
  }

  private async mustWithhold(path: string, at = this.event.at): Promise<boolean> {
    const why = await this.whyUnsendable(path, at).catch(() => 'lost' as const);
    if (why) this.withheld.push({ path, why });
    return why !== null;
  }

  private async whyUnsendable(path: string, at: number): Promise<Unsendable | null> {
    const found = await sendable(this.turn.deps.vault, path, at);
    if (found !== 'lost') return found === 'private' ? found : null;
    // A file that a later call of the same reply moved or deleted is not lost.
    for (const { changes, at: changedAt } of eventsOf(this.later, 'files-changed')) {
      const change = changes.find((each) => !each.uncertain && (each.from ?? each.path) === path);
      if (change?.kind === 'deleted') return null;
      if (change?.from !== undefined && changedAt > at) return this.whyUnsendable(change.path, changedAt);
    }
    return 'lost';
  }

  /** Most of these may never have been paths, so one that leads nowhere counts only if it is or was a private one. */
  private async privateAmong(candidates: string[]): Promise<string[]> {
    const { vault } = this.turn.deps;
    const paths = [...new Set(candidates)];
    if (paths.length === 0) return [];
    const places = await vault.locateAll(paths.map(asVaultPath));
    const former = once(() => vault.formerlyPrivate(this.event.at));
    const verdicts = await Promise.all(
      paths.map(async (path, at) => {
        if (places[at]?.kind !== 'absent') return places[at]?.zone === 'private';
        const moved = await vault.follow(path, this.event.at);
        if (moved === null) return places[at].zone === 'private' || (await former()).includes(path);
        // With "./" before it, a path from the root or the home folder has not been looked up yet.
        const isLocated = moved === path && !isAbsolute(path) && !path.startsWith('~');
        return (isLocated ? places[at] : await vault.locate(moved)).zone === 'private';
      }),
    );
    return paths.filter((_, at) => verdicts[at]);
  }

  private withholdNames(paths: string[]): void {
    for (const path of paths) this.withheld.push({ path, why: 'private' });
  }

  /** A reply to it began and broke off, so it has been sent before. */
  get wasSent(): boolean {
    return this.later.some(({ type }) => type === 'tokens-used');
  }
}
