import equal from 'fast-deep-equal';
import { yieldToUi, shouldYield } from '../../platform/yield-to-ui';
import type { Message } from '../model';

const utf8 = new TextEncoder();

function joined(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

/**
 * A request as the bytes of its JSON. Each request repeats the last one and adds a little, so the last one's messages
 * are kept as bytes, and a long chat or a run of screenshots is not serialised again at every step.
 */
export class BodyEncoder {
  private last: { message: Message; bytes: Uint8Array }[] = [];

  async encode({ messages, ...fields }: { model: string; messages: readonly Message[] }): Promise<Uint8Array> {
    const head = `${JSON.stringify(fields).slice(0, -1)},"messages":[`;
    return joined([utf8.encode(head), ...(await this.remember(messages)), utf8.encode(']}')]);
  }

  async remember(messages: readonly Message[]): Promise<Uint8Array[]> {
    const earlier = this.last;
    const encoded: typeof earlier = [];
    for (const [index, message] of messages.entries()) {
      const known = earlier[index];
      if (known && equal(known.message, message)) {
        encoded.push(known);
        continue;
      }
      encoded.push({ message, bytes: utf8.encode((index > 0 ? ',' : '') + JSON.stringify(message)) });
      if (shouldYield()) await yieldToUi();
    }
    this.last = encoded;
    return encoded.map(({ bytes }) => bytes);
  }
}
