import type { ChatEvent, EventBody, EventOf } from './events';
import { holdsCall } from './history';
import type { TurnLog } from './log';
import { toThread } from './thread';
import type { TurnView } from './view';

/** The entries of the sub-run that answers a call. */
export const subRunEntries = (events: readonly ChatEvent[], callId: string): EventOf<'sub-run'>[] =>
  events.filter((event): event is EventOf<'sub-run'> => event.type === 'sub-run' && event.callId === callId);

/** A sub-run's own log. It is stored inside its chat's, so its steps are saved, rewound and deleted with the turn. */
export class SubRunLog implements TurnLog {
  /** A reply that a crash cuts off is of no use without the rest of the run. */
  readonly partial = { update(): void {} };

  constructor(
    private readonly chat: TurnLog,
    private readonly callId: string,
  ) {}

  get id(): string {
    return this.chat.id;
  }

  get events(): readonly ChatEvent[] {
    return subRunEntries(this.chat.events, this.callId).map(({ event }) => event);
  }

  get turns(): readonly TurnView[] {
    return toThread(this.events);
  }

  hasCall(id: string): boolean {
    return holdsCall(this.events, id);
  }

  saved(): Promise<void> {
    return this.chat.saved();
  }

  append(body: EventBody, at = Date.now()): void {
    this.chat.append({ type: 'sub-run', callId: this.callId, event: { ...body, at } }, at);
  }

  revise(revisions: ReadonlyMap<ChatEvent, ChatEvent>): void {
    const revised = subRunEntries(this.chat.events, this.callId).flatMap((entry): [ChatEvent, ChatEvent][] => {
      const event = revisions.get(entry.event);
      return event ? [[entry, { ...entry, event }]] : [];
    });
    this.chat.revise(new Map(revised));
  }
}
