import { buildPlugin } from '../scripts/build';
import { Privacy } from '../scripts/random-user/oracle/privacy';
import { Values } from '../scripts/random-user/oracle/values';
import { Words } from '../scripts/random-user/oracle/words';
import { Approvals } from '../scripts/random-user/oracle/approvals';
import { describe as tell, run } from '../scripts/random-user/run';

test('a random user finds nothing leaked, lost, invented or done unasked', async () => {
  const failures: string[] = [];
  const { actions } = await run({
    plugin: await buildPlugin(),
    seed: 1,
    sequences: 30,
    shrink: false,
    onOutcome: (outcome) => outcome.failure && failures.push(tell(outcome)),
  });
  expect(failures.join('\n')).toBe('');
  // An action whose control has been renamed would otherwise drop out unnoticed.
  const everyday = ['send', 'queue', 'stop', 'retry', 'allow', 'deny', 'rewind', 'fork', 'undo', 'redo', 'confirm'];
  const setUp = ['connect a provider', 'change the address of a connection', 'set up the screen helper'];
  expect(Object.keys(actions)).toEqual(
    expect.arrayContaining([...everyday, ...setUp, 'clip', 'attach', 'choose a model', 'remove a pill', 'switch chat']),
  );
}, 600_000);

test.each([
  ['chat', 101],
  ['responses', 201],
])(
  'nor does one whose chats begin in the %s API',
  async (api, seed) => {
    const { failures } = await run({ plugin: await buildPlugin(), api, seed, sequences: 4, shrink: false });
    expect(failures).toEqual({});
  },
  600_000,
);

describe('the oracle', () => {
  const vault = (files: Record<string, string>) => new Map(Object.entries(files));

  test('keeps a note private wherever it is put, unless its text was sent before', () => {
    const privacy = new Privacy();
    privacy.addFolder('Diary zqfbbb');
    privacy.look(vault({ 'Diary zqfbbb/zqnbbc.md': 'zqtbbd zqtbbf' }));
    privacy.look(vault({ '.trash/zqnbbc.md': 'zqtbbd zqtbbf' }));
    privacy.disclose('zqtbbf');
    expect(() => privacy.checkRequest('zqtbbf')).not.toThrow();
    expect(() => privacy.checkRequest('zqtbbd')).toThrow('zqtbbd');
    expect(() => privacy.checkRequest('zqnbbc')).toThrow('zqnbbc');
  });

  test('misses a word that is neither in its note nor in the trash', () => {
    const words = new Words();
    words.oweInNote('zqtbbc');
    words.checkNotes(vault({ 'zqnbbb.md': 'zqtbbc' }));
    words.checkNotes(vault({ '.trash/zqnbbb.md': 'zqtbbc' }));
    expect(() => words.checkNotes(vault({ 'zqnbbb.md': '', 'zqnbbd.md': 'zqtbbc' }))).toThrow('zqtbbc');
  });

  test.each([
    ['2026-03-20', '2026-03-20'],
    ['[[Old budget]]', '[[Old budget]]'],
    ['---\ntitle: Budget\n  - urgent\n---\n', 'Budget - urgent'],
  ])('knows that nobody wrote %j', (text, invented) => {
    const values = new Values();
    values.add('---\ntitle: Budget\ntags:\n  - urgent\n---\n2026-03-15 2026-04-20 [[Old plan]] [[New budget]]');
    expect(() => values.check(vault({ 'a.md': text }))).toThrow(invented);
  });

  test('lets a note change only once its card has been allowed with the note ticked', () => {
    const [before, after] = [vault({ 'zqnbbb.md': '' }), vault({ 'zqnbbb.md': 'zqabbc' })];
    const approvals = new Approvals(before);
    approvals.onCall({ tool: 'edit', input: {}, changes: ['zqnbbb.md'], word: 'zqabbc', chat: 'one' });
    approvals.allow('one', 'Allow once', 'zqnbbb.md', ['zqnbbb']);
    expect(() => approvals.check(after)).toThrow('zqabbc');
    approvals.allow('one', 'Allow once', 'zqnbbb.md', []);
    expect(() => approvals.check(after)).not.toThrow();
  });
});
