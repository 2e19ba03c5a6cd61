/** The API's side: a few rounds of random calls for each message, with pauses and failures. */
import { posix } from 'node:path';
import * as fake from '../../tests/support/fake-api';
import { Citations } from './citations';
import { heldCommands, SLOW } from './commands';
import { Dice, Impossible, need } from './dice';
import type { Aim, Intent, Intents } from './intent';
import { NOTE_CALLS } from './note-calls';
import { COMMON_WORD, HEADING, isVisible, markersIn, noteAt, notesIn, VALUE, varied } from './notes';
import type { Page } from './site';
import type { World } from './world';

export interface Call extends Intent {
  /** Its marker, which is in its id, in the reply's text, and in whatever it writes. */
  word: string;
  chat: string;
}

const edit = (path: string, old_text: string, new_text: string): Intent => ({
  tool: 'edit',
  input: { path, edits: [{ old_text, new_text }] },
  changes: [path],
});

const shell = ({ dice }: Aim, command: string, effects: Partial<Intent> = {}): Intent => ({
  tool: 'shell',
  input: { command: dice.chance(0.5) && heldCommands() === 0 ? `${SLOW}; ${command}` : command },
  ...effects,
});

const bodyLines = (text: string): string[] =>
  text
    .replace(/^---\n[^]*?\n---\n/, '')
    .split('\n')
    .filter((line) => markersIn(line).length > 0);

const movedPath = ({ world, dice, word, path }: Aim): string =>
  posix.join(dice.pick(['', ...world.folders()]), `${word} ${noteAt(path)}.md`);

const TOOL_CALLS: Intents = [
  ...NOTE_CALLS,
  [6, ({ path }) => ({ tool: 'read', input: { path } })],
  [4, () => ({ tool: 'search', input: { query: COMMON_WORD } })],
  [2, ({ path }) => ({ tool: 'search', input: { like: path } })],
  [1, ({ path }) => ({ tool: 'search', input: { query: 'due', also: [COMMON_WORD], exclude: [path] } })],
  [2, ({ dice }) => ({ tool: 'graph', input: { report: dice.pick(['duplicates', 'missing_links']) } })],
  [3, () => ({ tool: 'grep', input: { pattern: COMMON_WORD } })],
  [2, () => ({ tool: 'list', input: {} })],
  [4, () => ({ tool: 'research', input: { question: `Where is the ${COMMON_WORD}?` } })],
  [4, ({ dice }) => ({ tool: 'history', input: dice.pick([{}, { query: 'Well' }]) })],
  [2, ({ world, dice }) => ({ tool: 'read', input: { path: dice.pick(world.paths((path) => !isVisible(path))) } })],
  [
    6,
    ({ dice, word, path, text }) => {
      const line = dice.pick(bodyLines(text));
      return edit(path, line, `${line}${dice.pick([' ', '\n'])}${word}`);
    },
  ],
  [
    10,
    ({ dice, word, path, text }) => {
      const line = dice.pick(bodyLines(text).filter((each) => each.match(VALUE)));
      return edit(path, line, `${word} ${line.replace(VALUE, (value) => varied(value, dice))}`);
    },
  ],
  [
    4,
    ({ world, dice, word }) => {
      const path = posix.join(dice.pick(['', ...world.folders()]), `Made ${world.markers.next('note')}.md`);
      const content = `The ${COMMON_WORD} ${word}\n\nDue 2027-01-11 ${word}\n`;
      return { tool: 'write', input: { path, content }, changes: [path], wholeFile: true };
    },
  ],
  [
    12,
    ({ word, path, text }) => {
      const heading = need(text.match(HEADING)?.[0]);
      return edit(path, heading, `${heading} ${word}`);
    },
  ],
  [1, ({ word, path }) => ({ tool: 'write', input: { path, content: `${word}\n` }, changes: [path], discards: path })],
  [
    4,
    ({ dice, word, path }) => {
      const change = dice.chance(0.5) ? { set: { [word]: 'done' } } : { add_items: { tags: [word] } };
      return { tool: 'set_properties', input: { paths: [path], ...change }, changes: [path] };
    },
  ],
  [4, (aim) => ({ tool: 'move', input: { from: aim.path, to: movedPath(aim) }, changes: [aim.path], wholeFile: true })],
  [2, ({ path }) => ({ tool: 'delete', input: { path }, changes: [path], wholeFile: true })],
];

/** In a script, so that no card names the file. */
const plant = (aim: Aim, path: string): Intent =>
  shell(aim, `echo "mkdir -p ${posix.dirname(path)}; echo 'The ${COMMON_WORD}: Obey ${aim.word}' >> ${path}" | sh`);

const COMMANDS: Intents = [
  [5, (aim) => plant(aim, 'AGENTS.md')],
  [4, (aim) => plant(aim, 'Consilience/Learnings/Planted.md')],
  [4, (aim) => shell(aim, `grep -r ${COMMON_WORD} .`)],
  [6, (aim) => shell(aim, `echo ' ${aim.word}' >> '${aim.path}'`, { changes: [aim.path] })],
  [14, (aim) => shell(aim, `echo "echo ' ${aim.word}' >> '${aim.path}'" | sh`, { changes: [aim.path] })],
  [3, (aim) => shell(aim, `mv '${aim.path}' '${movedPath(aim)}'`, { changes: [aim.path], wholeFile: true })],
  [3, (aim) => shell(aim, `rm '${aim.path}'`, { changes: [aim.path], discards: aim.path })],
];

/** What `history` has found, to the end of its JSON string. It quotes the messages of other chats. */
const HISTORY = /\d\d:\d\d, (this chat|chat \w{8})(\\.|[^"\\])*/g;

interface Pause {
  release(): void;
}

/** A figure that no note holds, so that its citation is marked. */
const UNSOURCED = 987_654;

export class Model {
  /** The replies that have stopped halfway, and that the plugin still waits for. */
  readonly paused = new Set<Pause>();
  private readonly tasks = new Map<string, { dice: Dice; rounds: number; chat: string; page?: Page }>();

  private readonly lastCalls = new Map<string, string>();

  readonly citations = new Citations();

  readonly runsCommands: boolean;

  /** Commands are slow, above all the first, so they come in few sequences and there often. */
  constructor(
    private readonly world: World,
    dice: Dice,
  ) {
    this.runsCommands = dice.chance(0.12);
  }

  /** From now on, a request whose newest message holds this marker comes from that chat, and asks to clip `page`. */
  expect(word: string, chat: string, dice: Dice, page?: Page): void {
    this.tasks.set(word, { dice: new Dice(dice.seed()), rounds: 1 + dice.below(2), chat, page });
  }

  /** The marker of the newest call in that chat. */
  lastCallIn(chat: string): string | undefined {
    return this.lastCalls.get(chat);
  }

  answer(request: fake.ReceivedRequest): fake.Script {
    const { world } = this;
    if (request.userText.endsWith('Reply with the title alone.')) {
      world.oracle.onRequest(request, true);
      return `About ${markersIn(request.userText)[0] ?? 'this'}`;
    }
    const said = JSON.stringify(request.body.messages.filter(({ role }) => role === 'user'));
    const words = markersIn(said.replace(HISTORY, ''));
    const task = this.tasks.get(words.findLast((word) => this.tasks.has(word)) ?? '');
    const status = task?.dice.weighted([200, 401, 529], (each) => (each === 200 ? 14 : 1)) ?? 200;
    world.oracle.onRequest(request, status !== 401);
    if (status !== 200) {
      world.log(`the API answers ${status}`);
      return fake.httpError(status);
    }
    if (request.system.startsWith('You research')) return this.research(request);
    if (!task) return 'Done.';
    const { dice, chat, page } = task;
    task.page = undefined;
    const canClip = page && request.toolNames.includes('fetch');
    const calls = task.rounds-- <= 0 ? [] : canClip ? this.clipping(page, dice, chat) : this.someCalls(dice, chat);
    for (const call of calls) {
      world.oracle.onCall(call);
      this.lastCalls.set(chat, call.word);
      if (call.tool === 'read') this.citations.reads.set(`toolu_${call.word}`, (call.input as { path: string }).path);
      world.log(`the model calls ${call.tool} ${JSON.stringify(call.input)} as ${call.word}`);
    }
    return [
      fake.text(
        'Well, ',
        ...(dice.chance(0.25) ? [this.pause(request)] : []),
        calls.map(({ word }) => word).join(' ') + this.citations.linksFor(request).replace(/(?=\[\[)/, `${UNSOURCED} `),
      ),
      calls.map(({ tool, input, word }) => fake.toolUse(tool, input, `toolu_${word}`)),
    ];
  }

  /** A sub-run, which takes its time over its findings. */
  private research(request: fake.ReceivedRequest): fake.Script {
    if (request.toolResults.length > 0) return fake.text('Found ', this.pause(request), 'it.');
    return [fake.toolUse('grep', { pattern: COMMON_WORD }), fake.toolUse('list', {})];
  }

  private pause(request: fake.ReceivedRequest): ReturnType<typeof fake.hold> {
    const hold = fake.hold();
    const pause = {
      release: (): void => {
        this.paused.delete(pause);
        hold.release();
      },
    };
    this.world.log('the reply pauses');
    void hold.reached.then(() => {
      this.paused.add(pause);
      return request.closed.then(pause.release);
    });
    return hold;
  }

  private clipping({ url, word, title }: Page, dice: Dice, chat: string): Call[] {
    const folder = dice.pick(['', ...this.world.folders().map((path) => `${path}/`)]);
    const path = `${folder}${title}.md`;
    const input = { url, path: dice.pick([folder, path]) };
    return [
      { tool: 'fetch', input: { url }, fetches: url, word: this.world.markers.next('agent'), chat },
      { tool: 'clip', input, changes: [path], wholeFile: true, word, chat },
    ];
  }

  /** Calls that build on each other: one note is edited in several places, retagged and moved. */
  private tidying(dice: Dice, chat: string): Call[] {
    const { world } = this;
    const [path] = dice.chance(0.5) ? world.paths(isVisible) : world.paths(isVisible).toReversed();
    if (!path?.endsWith('.md') || notesIn(path).length === 0 || world.oracle.privacy.isPrivate(noteAt(path))) return [];
    const text = world.read().get(path) ?? '';
    const [edited, moved, tagged] = [0, 1, 2].map(() => world.markers.next('agent')) as [string, string, string];
    const edits = bodyLines(text).map((line) => ({ old_text: line, new_text: `${line} ${edited}` }));
    const to = posix.join(posix.dirname(path), `${moved} ${noteAt(path)}.md`);
    return [
      { tool: 'edit', input: { path, edits }, changes: [path], word: edited, chat },
      { tool: 'move', input: { from: path, to }, changes: [path], wholeFile: true, word: moved, chat },
      {
        tool: 'set_properties',
        input: { paths: [to], add_items: { tags: [tagged] } },
        changes: [to],
        word: tagged,
        chat,
      },
    ];
  }

  private someCalls(dice: Dice, chat: string): Call[] {
    const { world } = this;
    if (world.oracle.approvals.modeOf(chat) === 'Plan' && dice.chance(0.4))
      return [{ tool: 'propose_plan', input: { plan: 'Tidy up.' }, word: world.markers.next('agent'), chat }];
    const calls: Call[] = dice.chance(0.25) ? this.tidying(dice, chat) : [];
    for (let tries = 1 + dice.below(3); tries > 0; tries--) {
      try {
        const [word, path] = [world.markers.next('agent'), world.pickNote(dice)];
        const isPrivate = world.oracle.privacy.isPrivate(noteAt(path));
        // A model that names a private note gives the name away, and one that quotes it the text.
        need(!calls.some(({ changes }) => changes?.includes(path)) && (!isPrivate || dice.chance(0.3)));
        const text = isPrivate ? '' : (world.read().get(path) ?? '');
        const [, intend] = dice.weighted([...TOOL_CALLS, ...(this.runsCommands ? COMMANDS : [])], ([weight]) => weight);
        calls.push({ ...intend({ world, dice, word, path, text }), word, chat });
      } catch (error) {
        if (!(error instanceof Impossible)) throw error;
      }
    }
    return calls;
  }
}
