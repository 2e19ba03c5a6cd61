import { after, always, callsIn, deny, finish, once, openAgent, until, without } from '../support/agent';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Question } from '../../src/permissions/approval';
import { willChange } from '../../src/permissions/review';
import { transcriptOf } from '../../src/ui/history/transcript';
import { toolUse } from '../support/fake-api';

const edit = (path: string, ...pairs: [string, string][]) =>
  toolUse('edit', { path, edits: pairs.map(([old_text, new_text]) => ({ old_text, new_text })) });
const write = (path: string, content: string) => toolUse('write', { path, content });
const move = (from: string, to: string) => toolUse('move', { from, to });
const retag = (path: string) => toolUse('set_properties', { paths: [path], add_items: { tags: ['done'] } });
const TAGGED = '---\ntags:\n  - done\n---\n';

const ESSAY = 'One.\n\nTwo.\n\nThree.\n';
const polish = edit('a.md', ['One', 'Uno'], ['Two', 'Dos'], ['Three', 'Tres']);

const rowsOf = ({ card }: Question) => (card.kind === 'files' ? card.files : []);
const withoutChange = (change: number) => after((review, [{ id }]) => review.includeChange(id, change, false));

async function open(files: Record<string, string>, ...calls: ReturnType<typeof toolUse>[]) {
  const agent = await openAgent(files);
  agent.api.always('Done.');
  await agent.indexed();
  agent.api.reply(...calls);
  return Object.assign(agent, {
    results: () => agent.api.lastToolResults().map(({ text }) => text),
    /** Sends a message, and changes a file once its card is up. */
    async typeWhileWaiting(path: string, change: (text: string) => string) {
      agent.send('Go');
      await until(agent.chat, (view) => view.question);
      const file = join(agent.root, path);
      writeFileSync(file, change(readFileSync(file, 'utf8')));
    },
  });
}

describe('one card for a reply', () => {
  const NAMES = ['a', 'b', 'c', 'd'];
  const NOTES = Object.fromEntries(NAMES.map((name, at) => [`${name}.md`, `Draft\n\n[[${NAMES[(at + 1) % 4]}]]\n`]));
  const tidy = NAMES.flatMap((name) => [
    edit(`${name}.md`, ['Draft', 'Rough']),
    move(`${name}.md`, `Done/${name}2.md`),
    toolUse('read', { path: `Done/${name}2.md` }),
    edit(`Done/${name}2.md`, ['Rough', 'Final']),
    retag(`Done/${name}2.md`),
  ]);

  test('a note that is edited, moved and retagged is one row with its net diff, and one undo takes all back', async () => {
    const agent = await open(NOTES, ...tidy);
    const turn = await agent.run('Tidy', once);
    expect(rowsOf(turn.cards[0]).map(({ from, path }) => [from, path])).toEqual(
      NAMES.map((name) => [`${name}.md`, `Done/${name}2.md`]),
    );
    expect(JSON.stringify(rowsOf(turn.cards[0]))).not.toContain('Rough');
    expect(agent.text('Done/d2.md')).toBe(`${TAGGED}Final\n\n[[a2]]\n`);
    expect(agent.results()[2]).toContain('Rough');
    expect(agent.results().join()).not.toMatch(/However|other ways/);
    await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(turn.id)), {});
    expect(Object.keys(NOTES).map(agent.text)).toEqual(Object.values(NOTES));
  });

  test('a note that is left out stays whole, but for its links, and links to it stay too', async () => {
    const agent = await open(NOTES, ...tidy);
    const turn = await agent.run('Tidy', without(['Done/b2.md']));
    expect(rowsOf(turn.cards[0]).at(-1)).toMatchObject({ path: 'b.md', follows: true });
    expect(['Done/a2.md', 'b.md'].map(agent.text)).toEqual([`${TAGGED}Final\n\n[[b]]\n`, 'Draft\n\n[[c2]]\n']);
  });

  test('without its move, a note is changed where it is', async () => {
    const agent = await open(NOTES, ...tidy);
    const turn = await agent.run(
      'Tidy',
      after((review) => review.includeMove('b.md', false)),
    );
    expect([8, 9].map((at) => callsIn(turn)[at].summary)).toEqual(['b.md', 'b.md']);
    expect(['Done/a2.md', 'b.md'].map(agent.text)).toEqual([`${TAGGED}Final\n\n[[b]]\n`, `${TAGGED}Final\n\n[[c2]]\n`]);
    expect(agent.results()[8]).toContain('where the file still is:\nb.md');
  });

  test('of 30 moves less 3, 27 are made, with their links', async () => {
    const names = Array.from({ length: 30 }, (_, n) => `n${n}`);
    const files = Object.fromEntries(names.map((name) => [`${name}.md`, name]));
    const moves = names.map((name) => ({ from: `${name}.md`, to: `To/${name}x.md` }));
    const index = (moved: (at: number) => boolean) =>
      names.map((name, at) => `[[${name}${moved(at) ? 'x' : ''}]]`).join('\n');
    const agent = await open({ ...files, 'Index.md': index(() => false) }, toolUse('move', { moves }));
    const turn = await agent.run('Move', without(['To/n0x.md', 'To/n1x.md', 'To/n2x.md']));
    expect(rowsOf(turn.cards[0]).at(-1)).toMatchObject({ path: 'Index.md', added: 27 });
    expect(names.map((name) => agent.exists(`${name}.md`))).toEqual(names.map((_, at) => at < 3));
    expect(agent.text('Index.md')).toBe(index((at) => at >= 3));
    expect(callsIn(turn)).toMatchObject([{ outcome: { kind: 'ran' }, leftOut: { length: 3 } }]);
    expect(agent.results()[0]).toMatch(/Rewrote 27 links[^]*left these out.*\nn0.md → To\/n0x.md/);
  });

  test('40 moves, each a call of its own, share a card and keep their links', async () => {
    const numbers = Array.from({ length: 40 }, (_, n) => n);
    const files = Object.fromEntries(numbers.map((n) => [`n${n}.md`, `[[n${(n + 1) % 40}]]\n`]));
    const agent = await open(files, ...numbers.map((n) => move(`n${n}.md`, `m${n}.md`)));
    const turn = await agent.run('Rename', once);
    expect(rowsOf(turn.cards[0])).toHaveLength(40);
    expect(numbers.map((n) => agent.text(`m${n}.md`))).toEqual(numbers.map((n) => `[[m${(n + 1) % 40}]]\n`));
  });

  test('what needs a change that is left out is not done, and the card says so', async () => {
    const files = { 'a.md': 'mine\n', 'Old/keep.md': 'keep\n' };
    const calls = [move('a.md', 'b.md'), write('a.md', 'stub\n'), move('Old/keep.md', 'keep.md')];
    const agent = await open(files, ...calls, toolUse('delete', { path: 'Old' }), write('c.md', 'c\n'));
    const turn = await agent.run('Go', without(['b.md', 'keep.md']));
    expect(rowsOf(turn.cards[0]).flatMap(({ blocked, path }) => (blocked ? path : []))).toEqual(['a.md', 'Old']);
    expect(['a.md', 'Old/keep.md', 'c.md'].map(agent.text)).toEqual(['mine\n', 'keep\n', 'c\n']);
  });

  test('later calls see new files, moved folders and deletions', async () => {
    const agent = await open(
      { 'F/a.md': 'a\n', 'x.md': '[[F/a]]\n', 'y.md': 'old\n' },
      write('F/new.md', '[[x]]\n'),
      move('F', 'G'),
      retag('G'),
      move('x.md', 'z.md'),
      toolUse('delete', { path: 'y.md' }),
      write('y.md', 'new\n'),
    );
    await agent.run('Go', once);
    expect(['G/new.md', 'G/a.md', 'z.md', 'y.md'].map(agent.text)).toEqual([
      `${TAGGED}[[z]]\n`,
      `${TAGGED}a\n`,
      '[[G/a]]\n',
      'new\n',
    ]);
  });

  test('a call that fails does not split the card, and one that a rule covers stays off it', async () => {
    const files = { 'a.md': 'a\n', 'b.md': 'b\n', 'Work/c.md': 'c\n' };
    const calls = [edit('a.md', ['a', 'A']), edit('a.md', ['absent', '']), edit('Work/c.md', ['c', 'C'])];
    const agent = await open(files, ...calls, edit('b.md', ['b', 'B']));
    await agent.services.settings.update({ editRules: ['Work'] });
    const turn = await agent.run('Go', deny);
    expect(rowsOf(turn.cards[0]).map(({ path }) => path)).toEqual(['a.md', 'b.md']);
    expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['denied', 'failed', 'ran', 'denied']);
  });

  test('calls that cannot be made show why while the card waits', async () => {
    const files = { 'a.md': 'a\n', 'b.md': 'b\n', 'p.md': '---\nprivate: true\n---\np\n' };
    const failing = [edit('b.md', ['absent', '']), edit('p.md', ['p', 'P']), toolUse('delete', { path: 'b.md' })];
    const agent = await open(files, edit('a.md', ['a', 'A']), ...failing);
    agent.send('Go');
    const waiting = callsIn((await until(agent.chat, (view) => view.question)).turns[0]);
    expect(waiting.map(({ state, outcome }) => outcome?.kind ?? state)).toEqual([
      'asking',
      'failed',
      'refused',
      'failed',
    ]);
    const ended = callsIn(await finish(agent.chat, once));
    expect(waiting.slice(1).map(({ output }) => output)).toEqual(ended.slice(1).map(({ output }) => output));
  });

  test.each([
    ['failed', [edit('W/a.md', ['One', 'Uno']), edit('W/a.md', ['One', 'Eins'])]],
    ['had nothing to change', [retag('W/a.md'), retag('W/a.md')]],
  ])('a call that %s on top of a change that is left out writes nothing', async (_, calls) => {
    const agent = await open({ 'W/a.md': ESSAY, 'W/b.md': 'b\n' }, ...calls, edit('W/b.md', ['b', 'B']));
    const turn = await agent.run('Go', without(['W/a.md'], always));
    expect(['W/a.md', 'W/b.md'].map(agent.text)).toEqual([ESSAY, 'B\n']);
    expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['denied', 'failed', 'ran']);
  });

  test('a call that shows as failed is still failed after a restart', async () => {
    const agent = await open({ 'a.md': ESSAY }, polish, edit('a.md', ['absent', '']));
    agent.send('Go');
    await until(agent.chat, (view) => view.question);
    await agent.restart();
    expect(callsIn(agent.chat.view().turns[0])[1].outcome).toEqual({ kind: 'failed' });
  });

  test('a failure does not hold back a deletion that comes before it', async () => {
    const calls = [toolUse('delete', { path: 'b.md' }), edit('a.md', ['absent', ''])];
    const agent = await open({ 'a.md': ESSAY, 'b.md': '' }, ...calls);
    await agent.run('Go', once);
    expect(agent.exists('b.md')).toBe(false);
  });

  test('a note that an earlier call makes private is closed to the later ones', async () => {
    const mark = toolUse('set_properties', { paths: ['a.md'], set: { private: true } });
    const agent = await open({ 'a.md': 'secret\n' }, mark, edit('a.md', ['secre t', 'x']), move('a.md', 'b.md'));
    const turn = await agent.run('Go', once);
    expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['ran', 'refused', 'refused']);
  });

  test("a folder's card lists its files, and comes back when the folder has gained one", async () => {
    const agent = await open({ 'F/a.md': '', 'F/Sub/b.xyz': '' }, toolUse('delete', { path: 'F' }));
    agent.send('Go');
    await until(agent.chat, (view) => view.question);
    await agent.app.vault.create('F/late.md', 'mine');
    const { cards } = await finish(agent.chat, once, deny);
    expect(cards.map((card) => rowsOf(card)[0].contents)).toEqual([
      ['F/Sub/b.xyz', 'F/a.md'],
      ['F/Sub/b.xyz', 'F/a.md', 'F/late.md'],
    ]);
    expect(agent.text('F/late.md')).toBe('mine');
  });

  test('linking notes that are read-only or UTF-16 are named on the card and to the model, and stay as they are', async () => {
    const agent = await open({ 'a.md': '', 'locked.md': '[[a]]\n', 'open.md': '[[a]]\n' }, move('a.md', 'b.md'));
    const wide = Buffer.from('\uFEFF見て [[a]]\n', 'utf16le');
    await agent.app.vault.createBinary('wide.md', new Uint8Array(wide).buffer);
    chmodSync(join(agent.root, 'locked.md'), 0o444);
    const turn = await agent.run('Move', once);
    expect(turn.cards).toMatchObject([{ card: { unmended: ['locked.md', 'wide.md'] } }]);
    expect(agent.results()[0]).toMatch(/not rewritten.*\nlocked.md\nwide.md$/);
    expect(['locked.md', 'open.md'].map(agent.text)).toEqual(['[[a]]\n', '[[b]]\n']);
    expect(readFileSync(join(agent.root, 'wide.md'))).toEqual(wide);
  });

  test('"always" saves no rule once the user has switched to Plan', async () => {
    const agent = await open({ 'a.md': ESSAY }, polish);
    await agent.run(
      'Go',
      after(() => agent.chat.setMode('plan'), always),
    );
    expect([agent.text('a.md'), agent.services.settings.get().editRules]).toEqual([ESSAY, []]);
  });
});

describe('by hunk', () => {
  test('a rejected change keeps its bytes, and the model is told which', async () => {
    const asSaved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const agent = await open({ 'a.md': asSaved(ESSAY) }, polish);
    const turn = await agent.run('Go', withoutChange(2));
    expect(agent.text('a.md')).toBe(asSaved('Uno.\n\nTwo.\n\nTres.\n'));
    expect(agent.results()[0]).toMatch(/Rejected.*\n@@ line 3\n-Two.\n\+Dos.\nApplied as proposed[^]*Tres/);
    expect(callsIn(turn)[0].diffs).toMatchObject([{ added: 2 }]);
  });

  test.each([
    ['first', (calls: ReturnType<typeof toolUse>[]) => calls, ['denied', 'ran']],
    ['last', (calls: ReturnType<typeof toolUse>[]) => calls.toReversed(), ['ran', 'denied']],
  ])('the %s call to a note counts as denied when its only change is rejected', async (_, order, outcomes) => {
    const agent = await open({ 'a.md': ESSAY }, ...order([edit('a.md', ['Two', 'Dos']), retag('a.md')]));
    const turn = await agent.run('Go', withoutChange(2));
    expect(agent.text('a.md')).toBe(TAGGED + ESSAY);
    expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(outcomes);
    const { text } = await transcriptOf(agent.services.vault, agent.chat.view());
    expect(text).toContain('- Edit ` a.md ` (Denied)');
  });

  test.each([
    [1, 'One.\n\nZwei.\n\nThree.\n', ['ran', 'ran']],
    [2, 'Uno.\n\nTwo.\n\nThree.\n', ['ran', 'denied']],
  ])(
    'a call that builds on an earlier one is denied only with its line (change %i)',
    async (change, text, outcomes) => {
      const calls = [edit('a.md', ['One', 'Uno'], ['Two', 'Dos']), edit('a.md', ['Dos', 'Zwei'])];
      const agent = await open({ 'a.md': ESSAY }, ...calls);
      const turn = await agent.run('Go', withoutChange(change));
      expect(agent.text('a.md')).toBe(text);
      expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(outcomes);
    },
  );

  test.each([
    ['an append', toolUse('append', { path: 'a.md', heading: 'Sec', text: 'Added.' })],
    ['an edit', edit('a.md', ['Two.', 'Two.\n\nAdded.'])],
  ])('a paragraph that the user rewords stays the work of %s that added it', async (_, adding) => {
    const agent = await open(
      { 'a.md': 'One.\n\n## Sec\n\nTwo.\n\n## End\n\nThree.\n' },
      adding,
      edit('a.md', ['One', 'Uno']),
    );
    const reworded = 'Uno.\n\n## Sec\n\nTwo.\n\nAdded. Mine.\n\n## End\n\nThree.\n';
    const turn = await agent.run(
      'Go',
      after((review) => review.accept('a.md', reworded)),
    );
    expect(agent.text('a.md')).toBe(reworded);
    expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['ran', 'ran']);
    expect(agent.results()[0]).toMatch(/own wording[^]*Mine/);
    expect(agent.results()[1]).not.toContain('Added');
    expect(agent.results().join()).not.toContain('Rejected');
  });

  test("the user's own words land although every call's change is rejected", async () => {
    const agent = await open({ 'a.md': ESSAY }, edit('a.md', ['One', 'Uno']), edit('a.md', ['Two', 'Dos']));
    await agent.run(
      'Go',
      after((review) => review.accept('a.md', `${ESSAY}\nMine.\n`)),
    );
    expect(agent.text('a.md')).toBe(`${ESSAY}\nMine.\n`);
  });

  test('a rewording lands in the line endings of the note, and outlasts ticks', async () => {
    const agent = await open({ 'a.md': ESSAY.replaceAll('\n', '\r\n') }, polish);
    await agent.run(
      'Go',
      after((review) => {
        review.accept('a.md', 'Eins.\nZwei.\n\nTwo.\n\nTres.\n');
        review.includeChange('a.md', 2, true);
        review.includeChange('a.md', 3, false);
        expect(review.texts('a.md')!.accepted).toBe('Eins.\nZwei.\n\nDos.\n\nThree.\n');
      }),
    );
    expect(agent.text('a.md')).toBe('Eins.\r\nZwei.\r\n\r\nDos.\r\n\r\nThree.\r\n');
    expect(agent.results()[0]).toMatch(/own wording:\n@@ line 1\n-One.\n\+Eins.\n\+Zwei./);
    expect(agent.results()[0]).toContain('Rejected, and not applied:\n@@ line 5\n-Three.\n+Tres.\nApplied');
  });

  test.each([
    ['before', (calls: ReturnType<typeof toolUse>[]) => calls],
    ['after', (calls: ReturnType<typeof toolUse>[]) => calls.toReversed()],
  ])('the link in a rejected paragraph follows a move that comes %s the edit', async (_, order) => {
    const calls = order([move('b.md', 'c.md'), polish]);
    const agent = await open({ 'a.md': ESSAY.replace('Two.', 'Two. [[b]]'), 'b.md': '' }, ...calls);
    await agent.run(
      'Go',
      after((review) => review.includeChange('a.md', 2, false)),
    );
    expect(agent.text('a.md')).toBe('Uno.\n\nTwo. [[c]]\n\nTres.\n');
  });

  test('a line that is both edited and relinked is one hunk', async () => {
    const agent = await open(
      { 'a.md': 'One [[b]]\n[[b]]\n', 'b.md': '' },
      edit('a.md', ['One', 'Uno']),
      move('b.md', 'c.md'),
    );
    const { cards } = await agent.run('Go', deny);
    expect(rowsOf(cards[0])[0].hunks.map(({ change, lines }) => [change, ...lines])).toEqual([
      [1, '-One [[b]]', '+Uno [[c]]'],
      [undefined, '-[[b]]', '+[[c]]'],
    ]);
  });

  test('links to a heading follow it only if its change is kept', async () => {
    const files = { 'a.md': `# Setup\n\n${ESSAY}`, 'b.md': '[[a#Setup]]\n' };
    const agent = await open(files, edit('a.md', ['Setup', 'Install'], ['Two', 'Dos']));
    const { cards } = await agent.run('Go', withoutChange(1));
    expect([rowsOf(cards[0]).length, agent.text('b.md')]).toEqual([1, '[[a#Setup]]\n']);
  });

  test("a later move's chip shows the links to a reworded heading as they landed", async () => {
    const files = { 'a.md': `# Setup\n\n${ESSAY}`, 'b.md': '[[a#Setup]]\n' };
    const agent = await open(files, edit('a.md', ['Setup', 'Install']), move('a.md', 'c.md'));
    const turn = await agent.run(
      'Go',
      after((review) => review.accept('a.md', `# Start\n\n${ESSAY}`)),
    );
    const shown = callsIn(turn).map(({ diffs }) => diffs?.find(({ path }) => path === 'b.md')?.hunks[0].lines);
    expect(agent.text('b.md')).toBe('[[c#Start]]\n');
    expect(shown).toEqual([
      ['-[[a#Setup]]', '+[[a#Start]]'],
      ['-[[a#Start]]', '+[[c#Start]]'],
    ]);
  });

  test('active content is judged on what lands', async () => {
    const agent = await open(
      { 'a.md': ESSAY },
      edit('a.md', ['One', '![](https://example.com/x.png)'], ['Two', 'Dos']),
    );
    const [harmless] = (await agent.run('Go', withoutChange(1))).cards;
    agent.api.reply(edit('a.md', ['One', 'Uno']));
    const reword = after((review) => review.accept('a.md', '![](https://example.com/y.png)\n'));
    const [active] = (await agent.run('Again', reword)).cards;
    expect([harmless, active].map(({ reasons, always }) => [reasons, always])).toEqual([
      [['mode'], 'saved'],
      [['mode', 'remote-embed'], undefined],
    ]);
  });

  test('a rewording that makes the note private does not reach the model', async () => {
    const agent = await open({ 'a.md': ESSAY }, polish);
    const text = '---\nprivate: true\n---\nMy secret\n';
    await agent.run(
      'Go',
      after((review) => review.accept('a.md', text)),
    );
    expect(agent.text('a.md')).toBe(text);
    expect(agent.sent()).not.toContain('My secret');
  });

  test('a choice that would break a canvas is not applied', async () => {
    const agent = await open({ 'a.canvas': '{"nodes":[]}' }, write('a.canvas', '{"nodes":[],"edges":[]}'));
    const { cards } = await agent.run(
      'Go',
      after((review) => review.accept('a.canvas', '{"nodes":[')),
    );
    expect([rowsOf(cards[0])[0].blocked, agent.text('a.canvas')]).toEqual([true, '{"nodes":[]}']);
  });

  test('an Allow that comes before the result of a choice is shown only brings the card back', async () => {
    const agent = await open({ 'a.md': ESSAY }, polish);
    agent.send('Go');
    const { question } = await until(agent.chat, (view) => view.question);
    question!.review!.includeChange('a.md', 1, false);
    agent.chat.answer(question!.id, once);
    await until(agent.chat, (view) => view.question && view.question.id !== question!.id);
    expect(agent.text('a.md')).toBe(ESSAY);
    await finish(agent.chat, once);
    expect(agent.text('a.md')).toBe('One.\n\nDos.\n\nTres.\n');
  });
});

describe('several calls to a note of which a change is rejected', () => {
  const calls = () => [edit('a.md', ['One', 'Uno']), edit('a.md', ['Two', 'Dos']), edit('a.md', ['Three', 'Tres'])];
  const outcomesIn = (turn: Parameters<typeof callsIn>[0]) => callsIn(turn).map(({ outcome }) => outcome?.kind);

  test('each write and report their own lines', async () => {
    const agent = await open({ 'a.md': ESSAY }, ...calls());
    const turn = await agent.run('Go', withoutChange(3));
    expect(agent.text('a.md')).toBe('Uno.\n\nDos.\n\nThree.\n');
    expect(callsIn(turn).map(({ diffs }) => diffs?.[0].added)).toEqual([1, 1, 1]);
    expect(agent.results().map((text) => text.includes('Dos'))).toEqual([false, true, false]);
  });

  test.each([
    ['its own line', edit('a.md', ['Two', 'Dos']), 3],
    ['the line of the first', edit('a.md', ['Uno', 'Eins']), 2],
  ])('all fail when the note is renamed, with the second on %s', async (_, second, last) => {
    const agent = await open({ 'a.md': ESSAY }, ...calls().with(1, second));
    const turn = await agent.run(
      'Go',
      after(async (review) => {
        review.includeChange('a.md', last, false);
        await review.settled();
        await agent.app.vault.rename(agent.app.vault.getFileByPath('a.md')!, 'b.md');
      }),
    );
    expect([agent.text('b.md'), ...outcomesIn(turn)]).toEqual([ESSAY, 'failed', 'failed', 'denied']);
  });

  test.each([
    ['Two', edit('a.md', ['Two', 'Dos']), 3, 'Uno.\n\nMine.\n\nThree.\n', ['ran', 'denied', 'denied']],
    ['One', edit('a.md', ['Two', 'Dos']), 3, 'Mine.\n\nDos.\n\nThree.\n', ['denied', 'ran', 'denied']],
    ['One', edit('a.md', ['Uno', 'Eins']), 2, 'Mine.\n\nTwo.\n\nThree.\n', ['denied', 'denied', 'denied']],
  ])('are denied with the line that is typed on and then denied (%#)', async (word, second, last, text, outcomes) => {
    const agent = await open({ 'a.md': ESSAY }, ...calls().with(1, second));
    await agent.typeWhileWaiting('a.md', (now) => now.replace(word, 'Mine'));
    const turn = await finish(agent.chat, withoutChange(last), deny);
    expect([agent.text('a.md'), outcomesIn(turn)]).toEqual([text, outcomes]);
  });

  test('a change that is shown again is not quoted as applied', async () => {
    const agent = await open({ 'a.md': ESSAY }, polish);
    await agent.typeWhileWaiting('a.md', (text) => text.replace('Two', 'Mine'));
    await finish(agent.chat, withoutChange(3), deny);
    expect(agent.results()[0]).toMatch(/Rejected[^]*Tres[^]*shown again, and not made/);
    expect(agent.results()[0]).not.toContain('Dos');
  });
});

describe('moving text beside other changes', () => {
  const merge = () => toolUse('merge', { path: 'b.md', into: 'a.md' });
  const landing = ({ hunks }: ReturnType<typeof rowsOf>[number]) =>
    hunks.flatMap(({ change, lines, leftOut }) => (leftOut ? [] : [[change, ...lines]]));

  test('a merge is made once it is ticked again', async () => {
    const agent = await open({ 'a.md': 'One.\n', 'b.md': 'Bee\n' }, edit('a.md', ['One', 'Uno']), merge());
    const { cards } = await agent.run(
      'Go',
      after(async (review) => {
        review.includeFiles(['b.md'], false);
        await review.settled();
        review.includeFiles(['b.md'], true);
      }),
    );
    expect(rowsOf(cards[0]).map(willChange)).toEqual([true, true]);
    expect([agent.text('a.md'), agent.exists('b.md')]).toEqual([expect.stringMatching(/Uno[^]*Bee/), false]);
  });

  test('a merge is marked when the links in its note are not those that it was planned with', async () => {
    const agent = await open({ 'a.md': 'One.\n', 'b.md': '[[c]]\n', 'c.md': '' }, move('c.md', 'd.md'), merge());
    const { cards } = await agent.run('Go', without(['d.md']));
    expect(rowsOf(cards[0]).filter(willChange)).toEqual([]);
    expect(['a.md', 'b.md'].map(agent.text)).toEqual(['One.\n', '[[c]]\n']);
  });

  test('without the new note, the row of the old one shows its edit as made and the removal as not', async () => {
    const text = '# Part\n\nMoved.\n\n# Rest\n\nOne.\n';
    const extract = toolUse('extract', { path: 'a.md', heading: 'Part', to: 'New.md' });
    const agent = await open({ 'a.md': text }, extract, edit('a.md', ['One', 'Uno']));
    const { cards } = await agent.run('Go', without(['New.md']));
    const row = rowsOf(cards[0]).find(({ path }) => path === 'a.md')!;
    expect([willChange(row), row.partlyBlocked, row.added, row.removed]).toEqual([true, true, 1, 1]);
    expect(landing(row)).toEqual([[row.hunks.length, '-One.', '+Uno.']]);
    expect(row.hunks[0]).toMatchObject({ change: 1, blocked: true });
    expect(agent.text('a.md')).toBe(text.replace('One', 'Uno'));
  });

  test('without the merged note, a change that held both shows the edit alone', async () => {
    const agent = await open({ 'a.md': 'One.\n', 'b.md': 'Bee\n' }, edit('a.md', ['One', 'Uno']), merge());
    const [row] = rowsOf((await agent.run('Go', without(['b.md']))).cards[0]);
    expect([willChange(row), landing(row), agent.text('a.md')]).toEqual([true, [[1, '-One.', '+Uno.']], 'Uno.\n']);
  });

  test('the row of a note that is edited but cannot move names it where it stays', async () => {
    const calls = [move('b.md', 'c.md'), edit('a.md', ['One', 'Uno']), move('a.md', 'b.md')];
    const agent = await open({ 'a.md': 'One.\n', 'b.md': 'Bee\n' }, ...calls);
    const [, row] = rowsOf((await agent.run('Go', without(['c.md']))).cards[0]);
    expect([willChange(row), row.partlyBlocked, row.from, row.path]).toEqual([true, true, undefined, 'a.md']);
    expect(agent.text('a.md')).toBe('Uno.\n');
  });
});

describe('a note that goes while the card waits', () => {
  type Agent = Awaited<ReturnType<typeof open>>;
  const fileOf = ({ app }: Agent) => app.vault.getFileByPath('a.md')!;

  test.each([
    ['edit', polish],
    ['move', move('a.md', 'c.md')],
    ['delete', toolUse('delete', { path: 'a.md' })],
    ['merge', toolUse('merge', { path: 'a.md', into: 'c.md' })],
  ])('is named by its new path when it fails the %s', async (name, call) => {
    const agent = await open({ 'a.md': ESSAY, ...(name === 'merge' && { 'c.md': 'c\n' }) }, call);
    const turn = await agent.run(
      'Go',
      after(() => agent.app.vault.rename(fileOf(agent), 'b.md')),
    );
    expect(agent.text('b.md')).toBe(ESSAY);
    expect(agent.results()[0]).toContain('a.md was renamed or moved to b.md');
    expect(callsIn(turn)[0].output?.content).toEqual([{ type: 'text', text: agent.results()[0] }]);
  });

  test.each(['delete', 'trash'] as const)('is said to be deleted after %s', async (how) => {
    const agent = await open({ 'a.md': ESSAY }, polish);
    await agent.run(
      'Go',
      after(() => agent.app.vault[how](fileOf(agent), false)),
    );
    expect(agent.results()[0]).toContain('a.md was deleted');
  });

  test('is not mistaken for a new note that takes its name', async () => {
    const agent = await open({ 'a.md': ESSAY, 'c.md': 'c\n' }, polish, retag('a.md'), edit('c.md', ['c', 'C']));
    const turn = await agent.run(
      'Go',
      after(async () => {
        await agent.app.vault.rename(fileOf(agent), 'b.md');
        await agent.app.vault.create('a.md', 'New\n');
      }),
    );
    expect(['a.md', 'b.md', 'c.md'].map(agent.text)).toEqual(['New\n', ESSAY, 'C\n']);
    expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['failed', 'failed', 'ran']);
    expect(agent.results()[0]).toContain('a.md was renamed or moved to b.md');
  });

  test('is not followed into a private folder', async () => {
    const agent = await open({ 'a.md': ESSAY, 'Diary/x.md': '' }, polish);
    await agent.services.settings.update({ privateFolders: ['Diary'] });
    await agent.run(
      'Go',
      after(() => agent.app.vault.rename(fileOf(agent), 'Diary/Secret.md')),
    );
    expect(agent.results()[0]).toMatch(/bec[ao]me private/);
    expect(agent.sent()).not.toContain('Secret');
  });
});

describe('typing while the card waits', () => {
  test('stays, through an edit, a retag and a move, and is not quoted to the model', async () => {
    const agent = await open({ 'a.md': `# Title\n\n${ESSAY}` }, polish, retag('a.md'), move('a.md', 'b.md'));
    await agent.typeWhileWaiting('a.md', (text) => text.replace('Title', 'My title'));
    await finish(agent.chat, once);
    expect(agent.text('b.md')).toBe(`${TAGGED}# My title\n\nUno.\n\nDos.\n\nTres.\n`);
    expect(agent.sent()).not.toContain('My title');
  });

  test.each([
    [once, 'Dos.', 'Made 3 edits'],
    [deny, 'Zwei.', 'shown again, and not made'],
  ])('in a changed line brings that change back, once the others are made', async (answer, line, told) => {
    const agent = await open({ 'a.md': ESSAY }, polish);
    await agent.typeWhileWaiting('a.md', (text) => text.replace('Two', 'Zwei'));
    const second = after(() => expect(agent.text('a.md')).toBe('Uno.\n\nZwei.\n\nTres.\n'), answer);
    const { cards } = await finish(agent.chat, once, second);
    expect(rowsOf(cards[1])).toMatchObject([{ hunks: [{ lines: ['-Zwei.', '+Dos.'] }] }]);
    expect(agent.text('a.md')).toBe(`Uno.\n\n${line}\n\nTres.\n`);
    expect(agent.results()[0]).toContain(told);
  });

  test('in a note that is to be deleted brings the card back', async () => {
    const agent = await open({ 'a.md': ESSAY }, toolUse('delete', { path: 'a.md' }));
    await agent.typeWhileWaiting('a.md', (text) => `${text}Mine\n`);
    await finish(agent.chat, once, deny);
    expect(agent.text('a.md')).toContain('Mine');
  });

  test('that makes the note private stops the edit', async () => {
    const agent = await open({ 'a.md': ESSAY }, polish);
    await agent.typeWhileWaiting('a.md', (text) => `---\nprivate: true\n---\n${text}`);
    await finish(agent.chat, once);
    expect(agent.text('a.md')).toContain(ESSAY);
  });

  test('that turns an approved change into active content asks again', async () => {
    const before = 'Intro\n\nCode:\n\nnothing\n\nEnd\n';
    const agent = await open({ 'a.md': before }, edit('a.md', ['nothing', 'app.vault.delete()']));
    await agent.typeWhileWaiting('a.md', (text) => text.replace('Code:', '```dataviewjs').replace('End', '```'));
    const { cards } = await finish(agent.chat, once, deny);
    expect(cards[1].reasons).toContain('script');
    expect(agent.text('a.md')).toContain('nothing');
  });
});
