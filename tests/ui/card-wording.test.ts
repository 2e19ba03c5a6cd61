import { setLanguage } from '../../src/i18n/messages';
import { choicesOf, reasonsOf, titleOf } from '../../src/ui/cards/wording';

const file = (kind: string, path: string, rest = {}) => ({ kind, path, added: 0, removed: 0, hunks: [], ...rest });
const files = (...list: object[]) => ({ kind: 'files', files: list, scopes: ['A'] });
const command = (label: string, rest = {}) => ({
  kind: 'command',
  labels: [label],
  outside: [],
  sandboxed: true,
  undoable: true,
  ...rest,
});
const question = (card: any, rest = {}): any => ({ id: 'q', card, reasons: ['mode'], ...rest });

afterEach(() => setLanguage('en'));

test('the card of a command that uses the network says that it can reach this computer', () => {
  expect(reasonsOf(question(command('network')), 'ask')).toMatchObject([{ text: expect.stringContaining('redirect') }]);
});

test.each<[any, string, string]>([
  [
    files(file('modified', 'a.md')),
    'The AI wants to edit a.md. Apply this change?',
    'AI がファイル a.md を編集しようとしています。この変更を適用しますか？',
  ],
  [
    files(file('modified', 'c.md', { follows: true }), file('moved', 'b.md', { from: 'a.md' })),
    'Move a.md to b.md?',
    'a.md を b.md へ移動しますか？',
  ],
  [files(file('deleted', 'a.md')), 'Delete a.md?', 'a.md を削除しますか？'],
  [command('read-only'), 'Run this command?', 'コマンドを実行しますか？'],
  [command('elevated'), '⚠️ Run this command?', '⚠️ このコマンドを実行しますか？'],
  [{ kind: 'fetch' }, 'Open this address?', 'このアドレスを開きますか？'],
  [{ kind: 'fetch-guard', host: 'a.test' }, 'Fetch from a.test?', 'a.test から取得しますか？'],
  [{ kind: 'learn-guard' }, 'Save to the knowledge base?', 'ナレッジベースに保存しますか？'],
  [{ kind: 'mcp', tool: 'echo' }, 'Run echo?', 'echo を実行しますか？'],
  [{ kind: 'screen' }, 'Allow screen control?', '画面の操作を許可しますか？'],
  [{ kind: 'plan' }, 'Here is the plan. Approve and run it?', '次のプランで進めます。承認して実行しますか？'],
])('card %# asks its question in both languages', (card, english, japanese) => {
  expect(titleOf(card)).toBe(english);
  setLanguage('ja');
  expect(titleOf(card)).toBe(japanese);
});

test('"always" is offered only where the gate offers it, and never by a guard', () => {
  expect(choicesOf(question(files(), { always: 'saved' })).always).toBe('Always allow edits in A');
  expect(choicesOf(question(command('network'), { always: 'turn' })).always).toBe('Always allow this turn');
  expect(choicesOf(question(files())).always).toBeUndefined();
  expect(choicesOf(question({ kind: 'fetch-guard' }, { always: 'turn' }))).toEqual({ once: 'Allow', deny: 'Deny' });
});

test('a command card warns, once each, of no sandbox, private notes and no undo', () => {
  const card = command('unknown', { sandboxed: false, mayReadPrivate: true, undoable: false });
  expect(reasonsOf(question(card, { reasons: ['mode', 'irreversible'] }), 'ask').map(({ text }) => text)).toEqual([
    expect.stringContaining('no sandbox'),
    expect.stringContaining('undone'),
    expect.stringContaining('private notes'),
  ]);
});
