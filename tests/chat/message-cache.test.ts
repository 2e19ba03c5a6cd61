import fc from 'fast-check';
import { startsTurn } from '../../src/chat/events';
import { cutBefore } from '../../src/chat/history';
import { MessageCache } from '../../src/chat/message-cache';
import { toMessages } from '../../src/chat/messages';
import { textOutput } from '../../src/tools/tool';

const image = { kind: 'image', name: 'a.png', mediaType: 'image/png', base64: 'AA==' };
const reply = (setup, ...blocks) => ({
  type: 'assistant-message',
  setup,
  blocks: [{ type: 'thinking', thinking: 'Hm.', signature: 'signed' }, ...blocks],
});
const ended = (end) => ({ type: 'turn-ended', end });
const said = (id) => ({ type: 'text', text: `Reply ${id}` });
const call = (id) => ({ type: 'tool_use', id, name: 'read', input: {} });
const search = (id) => ({ type: 'server_tool_use', id, name: 'web_search', input: {} });

const STEPS = {
  none: () => [],
  call: (id, setup) => [
    reply(setup, call(id)),
    { type: 'tool-finished', callId: id, outcome: { kind: 'ran' }, output: textOutput(id) },
  ],
  search: (id, setup) => [reply(setup, search(id)), reply(setup, { type: 'web_search_tool_result', tool_use_id: id })],
  openSearch: (id, setup) => [reply(setup, search(id))],
  briefing: (id) => [{ type: 'briefed', parts: [textOutput(id)] }],
  summary: (id) => [{ type: 'compacted', summary: id }],
  dropped: () => [{ type: 'thinking-dropped' }],
};

const ENDINGS = {
  answer: (id, setup) => [reply(setup, said(id)), ended({ kind: 'done' })],
  silence: (_, setup) => [reply(setup), ended({ kind: 'done' })],
  stopped: (id, setup) => [reply(setup, call(id)), ended({ kind: 'stopped' })],
  rejected: () => [ended({ kind: 'failed', failure: 'too-large' })],
  searchAlone: () => [{ type: 'passages-found' }, ended({ kind: 'done' })],
};

const turn = fc.record({
  steps: fc.array(fc.constantFrom(...Object.keys(STEPS), 'none', 'call', 'call'), { maxLength: 2 }),
  ending: fc.constantFrom(...Object.keys(ENDINGS), 'answer', 'answer', 'answer'),
  setup: fc.constantFrom('a', 'a', 'a', 'b'),
  rewind: fc.constantFrom(0, 0, 0, 0, 1, 2),
});

test('kept messages are those that the whole log gives, through summaries, rewinds and changes of model', () => {
  const property = fc.property(fc.array(turn, { maxLength: 8 }), (turns) => {
    const cache = new MessageCache();
    let events = [];
    turns.forEach(({ steps, ending, setup, rewind }, n) => {
      const audience = { setup, native: true, webSearch: true, computer: false, pdfs: true };
      const from = rewind > 0 && events.filter(startsTurn).at(-rewind);
      if (from) events = cutBefore(events, from.id);
      for (const event of [
        { type: 'user-message', id: `u${n}`, draft: { text: `Question ${n}`, attachments: [image] } },
        ...steps.flatMap((step, at) => STEPS[step](`s${n}-${at}`, setup)),
        ...ENDINGS[ending](`e${n}`, setup),
      ]) {
        events.push(event);
        expect(JSON.stringify(cache.messages(events, audience))).toBe(JSON.stringify(toMessages(events, audience)));
      }
    });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a finished turn is built once', () => {
  const cache = new MessageCache();
  const audience = { setup: 'a', native: true, webSearch: true, computer: false, pdfs: true };
  const ask = (id) => ({ type: 'user-message', id, draft: { text: id, attachments: [] } });
  const events = [ask('u1'), ...ENDINGS.answer('e1', 'a')];
  const [first] = cache.messages(events, audience);
  expect(cache.messages([...events, ask('u2')], audience)[0]).toBe(first);
});
