import { Stream } from '@anthropic-ai/sdk/core/streaming';
import {
  type BetaRawMessageStreamEvent as Event,
  type MessageCreateParamsStreaming,
  Messages,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';

async function* withUsage(events: Stream<Event>): AsyncGenerator<Event> {
  for await (const event of events) {
    const counted: { usage?: object } =
      event.type === 'message_start' ? event.message : event.type === 'message_delta' ? event : {};
    counted.usage ??= {};
    yield event;
  }
}

/** Some servers leave `usage` out of an event, on which the SDK would throw as it assembles the reply. */
export class LenientMessages extends Messages {
  override create = ((params: MessageCreateParamsStreaming, options?: Parameters<Messages['create']>[1]) =>
    super
      .create(params, options)
      ._thenUnwrap((events) => new Stream(() => withUsage(events), events.controller))) as Messages['create'];
}
