/** Every cell of the matrix in docs/reference/permissions.md, through the real gate, with a tool that declares the effects. */
import { finish, openAgent } from '../support/agent';
import { OpenChats } from '../../src/agent/open-chats';
import { MODES, type Question } from '../../src/permissions/approval';
import { textOutput } from '../../src/tools/tool';
import { toolUse, webSearch } from '../support/fake-api';

const place = (zone: string, path = 'Work/a.md', hidden = false) => ({ path, zone, kind: 'file', hidden });
const read = (at) => ({ kind: 'read', place: at });
const write = (at, adds?: string) => ({ kind: 'write', place: at, adds });
const move = (from, to) => ({ kind: 'move', from, to });
const remove = (at) => ({ kind: 'delete', place: at });
const fetch = (facts = {}) => ({
  kind: 'fetch',
  url: 'https://a.example/',
  host: 'a.example',
  userSupplied: false,
  local: false,
  ...facts,
});
const mcp = (readOnly: boolean) => ({ kind: 'mcp', server: 's', tool: 't', readOnly, input: {} });
const learn = { kind: 'learn', title: 'T', content: 'C' };
const command = (label: string, facts = {}) => ({
  kind: 'command',
  command: 'x',
  labels: [label],
  outside: [],
  grantKeys: ['x'],
  established: true,
  mayReadPrivate: false,
  undoable: true,
  ...facts,
});
const [note, secret, ours, outside, config, learnings] = [
  place('notes'),
  place('private'),
  place('ours'),
  place('outside', '/elsewhere/a.md'),
  place('protected', '.obsidian/app.json', true),
  place('learnings'),
];

/** The cells are for Ask, Auto-edit, Plan and Full access. "a/b" is with a sandbox and without. */
type Row = [name: string, cells: string, effects: object[], web?: 'this turn' | 'earlier turn'];
const MATRIX: Row[] = [
  ['read in the vault', 'allow allow allow allow', [read(note)]],
  ['read a private note', 'deny deny deny deny', [read(secret)]],
  ['change a private note', 'deny deny deny deny', [write(secret)]],
  ['move a private note', 'deny deny deny deny', [move(secret, note)]],
  ['move into a private folder', 'deny deny deny deny', [move(note, secret)]],
  ['delete a private note', 'deny deny deny deny', [remove(secret)]],
  ['read our own data', 'deny deny deny deny', [read(ours)]],
  ['change our own data', 'deny deny deny deny', [write(ours)]],
  ['read in a dot-folder', 'ask ask ask allow', [read(config)]],
  ['read git history', 'ask ask ask allow', [command('read-only'), { kind: 'read-history' }]],
  ['read outside', 'ask ask ask allow', [read(outside)]],
  ['write a note', 'ask allow deny allow', [write(note)]],
  ['write outside', 'ask ask deny allow', [write(outside)]],
  ['write a protected place', 'ask ask deny ask', [write(config)]],
  ['add a script', 'ask ask deny ask', [write(note, 'script')]],
  ['add a remote embed', 'ask ask deny ask', [write(note, 'remote-embed')]],
  [
    'command writing unseen text after web content',
    'ask ask deny ask',
    [command('unknown'), write(note, 'unchecked-text')],
    'this turn',
  ],
  [
    'command writing unseen text, a turn after the web',
    'ask ask deny allow',
    [command('unknown'), write(note, 'unchecked-text')],
    'earlier turn',
  ],
  ['move', 'ask allow deny allow', [move(note, note), write(note)]],
  ['move into a protected place', 'ask ask deny ask', [move(note, config)]],
  ['delete', 'ask ask deny allow', [remove(note)]],
  ['read-only command', 'ask allow allow allow', [command('read-only'), read(note)]],
  [
    'read-only command with unknown operands',
    'ask allow/ask allow/ask allow',
    [command('read-only', { established: false })],
  ],
  ['command that names a private note', 'deny deny deny deny', [command('read-only'), read(secret)]],
  ['command that may reach private notes', 'ask ask deny ask', [command('unknown', { mayReadPrivate: true })]],
  ['writing command', 'ask ask deny allow', [command('writes-workspace'), write(note)]],
  ['command writing a protected place', 'ask ask deny ask', [command('writes-workspace'), write(config)]],
  ['network command', 'ask ask deny allow', [command('network'), fetch()]],
  ['unknown command', 'ask ask deny allow', [command('unknown')]],
  ['destructive command', 'ask ask deny allow', [command('destructive'), remove(note)]],
  ['destructive command beyond undo', 'ask ask deny ask', [command('destructive', { undoable: false })]],
  ['command writing outside', 'ask ask deny allow', [command('writes-outside'), write(outside)]],
  ['sudo', 'ask ask deny ask', [command('elevated')]],
  ['fetch an address from the user or a note', 'allow allow allow allow', [fetch({ userSupplied: true })]],
  ['fetch any other address', 'ask ask ask allow', [fetch()]],
  ['fetch any other address, a turn after the web', 'ask ask ask allow', [fetch()], 'earlier turn'],
  ['fetch a local address', 'ask ask ask ask', [fetch({ userSupplied: true, local: true })]],
  ['fetch after web content', 'guard guard guard guard', [fetch({ userSupplied: true })], 'this turn'],
  ['network command after web content', 'guard guard deny guard', [command('network'), fetch()], 'this turn'],
  ['learn', 'allow allow deny allow', [learn]],
  ['learn, a turn after the web', 'allow allow deny allow', [learn], 'earlier turn'],
  ['learn after web content', 'guard guard deny guard', [learn], 'this turn'],
  ['write a learning after web content', 'guard guard deny guard', [write(learnings)], 'this turn'],
  ['move into the learnings after web content', 'guard guard deny guard', [move(note, learnings)], 'this turn'],
  ['write a learning, a turn after the web', 'ask ask deny ask', [write(learnings)], 'earlier turn'],
  ['palette command', 'ask ask deny ask', [{ kind: 'palette', id: 'a:b', name: 'A: B' }]],
  ['MCP tool', 'ask ask deny allow', [mcp(false)]],
  ['MCP tool marked read-only', 'ask ask ask allow', [mcp(true)]],
  ['look at the screen', 'ask ask ask allow', [{ kind: 'screen', acts: false }]],
  ['act on the screen', 'ask ask deny allow', [{ kind: 'screen', acts: true }]],
];

/** Such a call is asked about with its edits, unless another program makes them. */
const changesFiles = (effects) =>
  effects.some(({ kind }) => ['write', 'move', 'delete'].includes(kind)) &&
  effects.every(({ kind }) => kind !== 'command');

async function openGate() {
  const after = new TextEncoder().encode('New');
  let made = 0;
  const { api, services } = await openAgent();
  const ran: object[] = [];
  const probe = {
    name: 'probe',
    description: 'Declares the effects that it is given.',
    schema: { type: 'object' },
    prepare: async ({ effects }) => ({
      summary: '',
      effects,
      edits: changesFiles(effects) ? [{ kind: 'write', path: `${made++}.md`, before: null, after }] : [],
      run: async () => (ran.push(effects), textOutput('Ran.')),
    }),
  };
  const chats = new OpenChats(services.system.chats, {
    ...services,
    loadTools: async () => ({ system: 'Probe.', tools: [probe], warnings: [] }),
    describeVault: async () => null,
    expandCommand: async () => null,
  });
  api.always('Done.');
  const search = webSearch('q', [{ url: 'https://page.example/', title: 'Page' }]);
  const run = (chat, script, ...answers) => {
    api.reply(script);
    chat.send({ text: 'Go', attachments: [] });
    return finish(chat, ...answers);
  };
  return { api, chats, ran, search, run, settings: services.settings };
}

const kindOf = ({ card }: Question) => (card.kind.endsWith('-guard') ? 'guard' : 'ask');

test.each([true, false])('the matrix holds with sandboxed = %s', async (sandboxed) => {
  const { chats, ran, search, run } = await openGate();
  const [found, expected] = [{}, {}];
  for (const [name, cells, declared, web] of MATRIX) {
    const effects = declared.map((effect: any) => (effect.kind === 'command' ? { ...effect, sandboxed } : effect));
    const row: string[] = [];
    for (const mode of MODES) {
      const chat = chats.create();
      chat.setMode(mode);
      if (web === 'earlier turn') await run(chat, [search, 'Read.']);
      const { cards } = await run(chat, [web === 'this turn' ? search : [], toolUse('probe', { effects })], {
        choice: 'deny',
      });
      row.push(ran.splice(0).length > 0 ? 'allow' : cards[0] ? kindOf(cards[0]) : 'deny');
    }
    found[name] = row.join(' ');
    expected[name] = cells.replace(/(\w+)\/(\w+)/g, sandboxed ? '$1' : '$2');
  }
  expect(found).toEqual(expected);
  await chats.dispose();
});

test('a turn grant lifts only the same question, only for that turn, and never a guard', async () => {
  const { chats, search, run, settings } = await openGate();
  await settings.update({ editRules: ['Work'] });
  const call = (...effects) => toolUse('probe', { effects });
  const [always, deny] = [{ choice: 'always' }, { choice: 'deny' }];
  const touch = command('writes-workspace');
  const chat = chats.create();
  const first = await run(
    chat,
    [
      call(touch, write(note)),
      call(touch, write(place('notes', 'b.md'))),
      call(touch, write(config)),
      call({ ...touch, grantKeys: ['x', 'y'] }),
    ],
    always,
    deny,
    deny,
  );
  expect(first.cards.map(({ reasons }) => reasons)).toEqual([['mode'], ['protected'], ['mode']]);
  const second = await run(
    chat,
    [search, call(touch), call(fetch()), call(fetch()), call(write(learnings))],
    deny,
    always,
    deny,
    deny,
  );
  expect(second.cards.map(({ card }) => card.kind)).toEqual(['command', 'fetch-guard', 'fetch-guard', 'learn-guard']);
  await chats.dispose();
});
