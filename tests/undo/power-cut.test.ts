import { once, openAgent } from '../support/agent';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CaptureError } from '../../src/undo/checkpoints';
import { toolUse } from '../support/fake-api';
import { useWorkbench } from './workbench';

const workbench = useWorkbench();
const [OLD, NEW] = ['The meeting is on Monday.\n', 'Moved: the meeting is on Tuesday.\n'];

afterEach(() => jest.restoreAllMocks());

/** What is flushed, and each write to a note, in order. */
async function watchDisk(): Promise<string[]> {
  const steps: string[] = [];
  const pathOf = (fd: number) => fs.readlinkSync(`/proc/self/fd/${fd}`);
  function flushed(path: string) {
    if (path.endsWith('.md')) steps.push('flush note');
    else if (basename(path) === 'log') steps.push('flush checkpoint');
    else if (path.includes('.jsonl') && path.includes('/chats/')) steps.push('flush chat');
    else if (dirname(dirname(path)).endsWith('/writes')) steps.push('flush journal');
  }
  function spy(target: any, name: string, note: (self: any, first: any) => unknown) {
    const real = target[name];
    jest.spyOn(target, name).mockImplementation(function (this: any, ...args: any[]) {
      note(this, args[0]);
      return real.apply(this, args);
    });
  }
  const handle = await fs.promises.open(__filename);
  await handle.close();
  for (const name of ['sync', 'datasync']) spy(Object.getPrototypeOf(handle), name, ({ fd }) => flushed(pathOf(fd)));
  for (const name of ['fsyncSync', 'fdatasync']) spy(fs, name, (_, fd) => flushed(pathOf(fd)));
  spy(fs, 'ftruncateSync', (_, fd) => pathOf(fd).endsWith('.md') && steps.push('write note'));
  return steps;
}

(process.platform === 'linux' ? describe : describe.skip)('the order of flushes', () => {
  async function stepsOf(count: number, checkpoints = true) {
    const paths = Array.from({ length: count }, (_, at) => `${at}.md`);
    const agent = await openAgent(Object.fromEntries(paths.map((path) => [path, OLD])));
    agent.chat.setMode('auto-edit');
    if (!checkpoints) agent.services.checkpoints.record = () => Promise.reject(new CaptureError('No room.'));
    const steps = await watchDisk();
    agent.api.reply(toolUse('set_properties', { paths, set: { done: true } }));
    agent.api.reply('Done.');
    await agent.run('Mark them', once);
    expect(steps.slice(0, steps.indexOf('write note'))).toContain('flush chat');
    return steps.filter((step) => step !== 'flush chat');
  }

  test('a note is written after its checkpoint, and is on disk before that is closed', async () => {
    expect(await stepsOf(1)).toEqual(['flush checkpoint', 'write note', 'flush note', 'flush checkpoint']);
  });

  test('many notes share one flush', async () => {
    expect(await stepsOf(70)).toEqual(['flush checkpoint', ...Array(70).fill('write note'), 'flush checkpoint']);
  });

  test('with no checkpoint, the journal takes its place', async () => {
    expect(await stepsOf(1, false)).toEqual(['flush journal', 'write note', 'flush note']);
  });
});

/** The power goes during the first write, which leaves `left` and no journal. The window never gets further. */
async function cutDuring(bench: ReturnType<typeof workbench>, left: string, work: () => unknown) {
  await new Promise<void>((cut) => {
    bench.vault.apply = () => (bench.put('a.md', left), cut(), new Promise(() => {}));
    work();
  });
  await bench.store.dispose();
  const window = bench.open();
  await window.checkpoints.start();
  return window.text('a.md');
}

describe.each([
  ['empty', () => ''],
  ['zeros', (_: string, to: string) => '\0'.repeat(to.length)],
  ['a mixture', (from: string, to: string) => (to.slice(0, 9) + from.slice(9).padEnd(99, '\0')).slice(0, to.length)],
])('a note that a power cut left %s', (_, tear) => {
  test('is rolled back after a file tool', async () => {
    const bench = workbench({ 'a.md': OLD });
    expect(await cutDuring(bench, tear(OLD, NEW), () => bench.write('a.md', NEW))).toBe(OLD);
  });

  test('is restored after an undo', async () => {
    const bench = workbench({ 'a.md': OLD });
    const changes = await bench.write('a.md', NEW);
    expect(await cutDuring(bench, tear(NEW, OLD), () => bench.undo(changes))).toBe(OLD);
  });
});

test('what the user wrote after the power came back stays', async () => {
  const bench = workbench({ 'a.md': OLD });
  expect(await cutDuring(bench, 'The meeting', () => bench.write('a.md', NEW))).toBe('The meeting');
});

test('a journal entry that did not reach the disk whole is not written into the note', async () => {
  const agent = await openAgent({ 'a.md': OLD });
  agent.api.reply('Hello.');
  await agent.run('Hello');
  await agent.services.system.files.beginWrite('a.md', Buffer.from(OLD), Buffer.from(NEW));
  await agent.restart(() => {
    const journals = join(process.env.CONSILIENCE_DATA_DIR!, 'writes');
    for (const entry of fs.readdirSync(journals, { recursive: true, withFileTypes: true })) {
      const file = join(entry.parentPath, entry.name);
      if (entry.isFile()) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('Monday', '\0'.repeat(6)));
    }
    fs.writeFileSync(join(agent.root, 'a.md'), 'Moved');
  });
  expect(agent.text('a.md')).toBe('Moved');
});
