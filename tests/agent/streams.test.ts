import { callsIn, noticesIn, openAgent, textIn } from '../support/agent';
import { readdirSync, readFileSync } from 'node:fs';
import { recorded } from '../support/fake-api';
import { describeWithData, sharedPath } from '../support/shared-data';

const sse = (name: string) => readFileSync(sharedPath('data/streams', `${name}.sse`), 'utf8');

/** Read straight from the recording, without the client. */
const deltas = (name: string, field: string) =>
  [...sse(name).matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json).delta?.[field] ?? '').join('');

const squeezed = (text: string) => text.replace(/\s+/g, '');

/** For each recording: the kinds of item that it must leave, repeats merged. Any later request is answered "Next." */
const EXPECTED: Record<string, { kinds: string[]; then?: string; end?: string; discarded?: boolean }> = {
  text: { kinds: ['text'] },
  thinking: { kinds: ['thinking', 'text'] },
  'thinking-adaptive-after-text': { kinds: ['thinking', 'text'] },
  'thinking-omitted-with-advisor': { kinds: ['thinking', 'text'] },
  'thinking-redacted': { kinds: ['thinking', 'text'] },
  'tool-call': { kinds: ['text', 'call', 'text'] },
  'tool-call-after-thinking': { kinds: ['thinking', 'call', 'text'] },
  'tool-call-empty-input': { kinds: ['text', 'call', 'text'] },
  'tool-calls-parallel': { kinds: ['call', 'text'] },
  'web-search-citations': { kinds: ['web-searches', 'text'] },
  'document-citations': { kinds: ['text'] },
  'pause-turn-1': { kinds: ['thinking', 'text', 'web-searches'], then: 'pause-turn-2-resumed' },
  'max-tokens-text': { kinds: ['thinking', 'text'] },
  'max-tokens-in-tool-input': { kinds: ['notice', 'text'], discarded: true },
  'compaction-threshold': { kinds: ['text'] },
  'synthetic-refusal-before-output': { kinds: [], end: 'refused', discarded: true },
  'synthetic-refusal-mid-output': { kinds: [], end: 'refused', discarded: true },
  'synthetic-error-mid-stream': { kinds: ['notice', 'text'], discarded: true },
};

describeWithData('data/streams', 'recorded streams become a correct thread', () => {
  test('none is left out', () => {
    const covered = Object.entries(EXPECTED).flatMap(([name, { then }]) => (then ? [name, then] : [name]));
    const present = readdirSync(sharedPath('data/streams')).filter((file) => file.endsWith('.sse'));
    expect(covered.map((name) => `${name}.sse`).sort()).toEqual(present.sort());
  });

  test.each(Object.entries(EXPECTED))('%s', async (name, { kinds, then, end = 'done', discarded }) => {
    const agent = await openAgent();
    const names = then ? [name, then] : [name];
    for (const each of names) agent.api.reply(recorded(sse(each)));
    agent.api.always('Next.');
    const turn = await agent.run('Hello');

    const shown = turn.items.map(({ kind }) => kind).filter((kind, index, all) => kind !== all[index - 1]);
    expect(then ? shown.slice(0, kinds.length) : shown).toEqual(kinds);
    expect(turn.end!.kind).toBe(end);
    const said = (field: string) => squeezed(discarded ? '' : names.map((each) => deltas(each, field)).join(''));
    expect(squeezed(textIn(turn).replace(/Next\.$/, ''))).toBe(said('text'));
    expect(squeezed(turn.items.map((item) => (item.kind === 'thinking' ? item.text : '')).join(''))).toBe(
      said('thinking'),
    );
    const citations = turn.items.flatMap((item) => (item.kind === 'text' ? item.citations : []));
    expect(citations).toHaveLength(names.map(sse).join('').split('"citations_delta"').length - 1);
    // The recordings call tools that we do not have.
    expect(callsIn(turn).filter(({ outcome }) => outcome!.kind !== 'failed')).toEqual([]);
    expect(
      turn.items.flatMap((item) => (item.kind === 'web-searches' ? item.searches : [])).filter(({ error }) => error),
    ).toEqual([]);
    expect(noticesIn(turn)).toHaveLength(kinds.includes('notice') ? 1 : 0);

    expect((await agent.run('And again')).end).toEqual({ kind: 'done' });
    expect(agent.api.rejections).toEqual([]);
  });
});
