import { readdirSync, readFileSync } from 'node:fs';
import { fromApiStop, toApiBlock } from '../../../src/model/anthropic/blocks';
import type { Message } from '../../../src/model/message';
import { pace, recorded } from '../../support/fake-api';
import { describeWithData, sharedPath } from '../../support/shared-data';
import { connect, never, request } from './harness';

describeWithData('data/streams', 'recorded streams', () => {
  const read = (name: string) => readFileSync(sharedPath('data/streams', name), 'utf8');
  const FAILING = 'synthetic-error-mid-stream.sse';
  const names = readdirSync(sharedPath('data/streams')).filter((name) => name.endsWith('.sse') && name !== FAILING);
  const [hello] = request().messages;

  test.each(names)('%s gives the blocks, stop reason and usage that it holds', async (name) => {
    const { api, model } = await connect();
    const sse = read(name);
    const events = [...sse.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
    const ending = events.find(({ type }) => type === 'message_delta');
    api.reply(pace({ chars: sse.length > 30_000 ? 1009 : 7 }), recorded(sse));
    let shown: unknown[] = [];
    const reply = await model.stream(request(), (blocks) => (shown = blocks.map((block) => block['text'])), never);

    const { stop, usage } = reply;
    const blocks = reply.blocks.map(toApiBlock);
    expect([stop, usage.output]).toEqual([fromApiStop(ending.delta.stop_reason), ending.usage.output_tokens]);
    const starts = events.flatMap(({ content_block }) => content_block ?? []);
    expect(blocks.map(({ type }) => type)).toEqual(starts.map(({ type }) => type));
    expect(shown).toEqual(reply.blocks.map((block) => block['text']));
    blocks.forEach((block, index) => {
      const deltas = events.flatMap((event) => (event.index === index && event.delta) || []);
      const sent = (field: string) => deltas.map((delta) => delta[field] ?? '').join('');
      if (block.type === 'text') {
        expect(block.text).toBe(sent('text'));
        expect(block.citations ?? []).toEqual(deltas.flatMap(({ citation }) => citation ?? []));
      } else if (block.type === 'thinking') {
        expect(block).toEqual({ type: 'thinking', thinking: sent('thinking'), signature: sent('signature') });
      } else if (block.type === 'compaction') expect(block.content).toBe(sent('content'));
      else if (!('input' in block)) expect(block).toEqual(starts[index]);
      else if (stop !== 'output-limit') expect(block.input).toEqual(JSON.parse(sent('partial_json') || '{}'));
    });
  });

  test('an error in the middle is a retryable overload', async () => {
    const { api, ask } = await connect();
    api.reply(recorded(read(FAILING)));
    await expect(ask()).rejects.toMatchObject({ failure: 'overloaded', retryable: true });
  });

  test('the replies are accepted back as one chat, but not once altered', async () => {
    const { api, ask } = await connect();
    const messages: Message[] = [hello];
    for (const name of names.filter((name) => !/refusal|in-tool-input/.test(name)).sort()) {
      api.reply(recorded(read(name)));
      const { blocks, stop } = await ask({ messages });
      const results = blocks.flatMap((block) =>
        block.type === 'call' ? { type: 'result' as const, callId: block.id, content: [], failed: false } : [],
      );
      messages.push({ role: 'assistant', content: blocks });
      if (stop !== 'paused') messages.push(results.length ? { role: 'user', content: results } : hello);
    }
    api.reply('OK');
    expect((await ask({ messages })).stop).toBe('done');
    const altered = JSON.parse(JSON.stringify(messages).replace('"thinking","text":"', '"thinking","text":"x'));
    await expect(ask({ messages: altered })).rejects.toMatchObject({ failure: 'thinking-mismatch' });
  });
});
