import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../src/platform/node/file-hash';
import { CaptureError } from '../../src/undo/checkpoints';
import { outsideTrash } from './outside-trash';
import { idsOf, useWorkbench, type Workbench } from './workbench';

const workbench = useWorkbench();
const logOf = (bench: Workbench) => join(bench.storeFolder(), 'log');
const holds = async (bench: Workbench, content: string | Buffer) =>
  (await bench.store.hasBlobs([sha256(Buffer.from(content))]))[0];
const diskBytes = (bench: Workbench) =>
  fs
    .readdirSync(bench.data, { recursive: true, withFileTypes: true })
    .reduce((sum, entry) => sum + (entry.isFile() ? fs.statSync(join(entry.parentPath, entry.name)).size : 0), 0);

describe('space', () => {
  it('never copies a video beside the edits, and is given back when the chat is deleted', async () => {
    const bench = workbench({ 'a.md': 'start', 'video.mp4': '' });
    fs.truncateSync(bench.at('video.mp4'), 200e6);
    await bench.store.buildBaseline();
    for (let edit = 0; edit < 50; edit++) await bench.write('a.md', `${edit} ${randomBytes(2000).toString('hex')}`);
    await bench.command(() => {});
    await bench.undo(await bench.move('video.mp4', 'films/video.mp4'));
    expect(fs.statSync(bench.at('video.mp4')).size).toBe(200e6);
    expect(diskBytes(bench)).toBeLessThan(500_000);
    await bench.checkpoints.forget('chat');
    expect(diskBytes(bench)).toBeLessThan(5000);
    expect(await bench.checkpoints.sizeInBytes()).toBe(fs.statSync(logOf(bench)).size);
    expect(await holds(bench, 'start')).toBe(false);
  });

  it('holds binaries up to the budget, smallest first, and the rest once they are named', async () => {
    const [small, medium, large, other] = [300_000, 400_000, 5e6, 5e6].map((size) => randomBytes(size));
    const bench = workbench(
      { 'l.bin': large, 'o.bin': other, 's.bin': small, 'm.bin': medium, 'a.md': 'text' },
      { binaryBytes: 500_000 },
    );
    await bench.store.buildBaseline();
    expect(await Promise.all([small, medium, large, 'text'].map((each) => holds(bench, each)))).toEqual([
      true,
      false,
      false,
      true,
    ]);

    const changes = await bench.command(() => ['l.bin', 'o.bin'].forEach((path) => bench.put(path, 'cut')), ['l.bin']);
    expect(changes.map(({ uncaptured }) => uncaptured)).toEqual([undefined, true]);
    expect(await bench.checkpoints.available(idsOf(changes))).toEqual([changes[0].id]);
    expect(await bench.steps(changes)).toEqual(['restore l.bin', 'unavailable o.bin']);
    await bench.undo(changes);
    expect([fs.readFileSync(bench.at('l.bin')).equals(large), bench.text('o.bin')]).toEqual([true, 'cut']);
    await bench.checkpoints.forget('chat');
    expect(diskBytes(bench)).toBeLessThan(510_000);
  });

  it('is not spent on a huge new file until an undo deletes it, which can be redone', async () => {
    const bench = workbench({}, { fileBytes: 1e6 });
    const video = randomBytes(5e6);
    const changes = await bench.command(() => bench.put('out.mp4', video), ['out.mp4']);
    expect(diskBytes(bench)).toBeLessThan(5000);
    await bench.undo(await bench.undo(changes));
    expect(fs.readFileSync(bench.at('out.mp4')).equals(video)).toBe(true);
  });

  it('keeps what a fork shares after its origin is deleted', async () => {
    const bench = workbench({ 'a.md': 'a', 'b.md': 'b' });
    const [shared, own] = [await bench.write('a.md', 'A', 'origin'), await bench.write('b.md', 'B', 'origin')];
    await bench.checkpoints.share(idsOf(shared), 'fork');
    await bench.checkpoints.forget('origin');
    expect(await bench.open().steps([...shared, ...own])).toEqual(['restore a.md', 'unavailable b.md']);
  });

  it.each([
    ['age', { historyMs: -1 }],
    ['size', { historyBytes: 5 }],
  ])('lets old changes expire by %s, but never the latest turn', async (_, limits) => {
    const bench = workbench({ 'a.md': 'first text', 'b.md': 'second text' }, limits);
    const [old, latest] = [await bench.write('a.md', 'A', 'old'), await bench.write('b.md', 'B', 'new')];
    await bench.store.tidy();
    expect(await bench.checkpoints.available(idsOf(old, latest))).toEqual(idsOf(latest));
    expect(await holds(bench, 'first text')).toBe(false);
    await bench.undo(latest);
    expect(bench.text('b.md')).toBe('second text');
  });

  it('drops the versions that the user’s own edits have left behind', async () => {
    const bench = workbench();
    for (let edit = 0; edit < 10; edit++) {
      bench.put('a.md', randomBytes(200_000).toString('base64'));
      await bench.store.buildBaseline();
    }
    await bench.store.tidy();
    expect(diskBytes(bench)).toBeLessThan(250_000);
  });

  it('can be read by its owner alone', async () => {
    const bench = workbench();
    await bench.write('a.md', 'a');
    expect([bench.storeFolder(), logOf(bench)].map((path) => fs.statSync(path).mode & 0o077)).toEqual([0, 0]);
  });
});

describe('the vault’s place', () => {
  it('may change, also to another disk', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const changes = await bench.write('a.md', 'A');
    fs.cpSync(bench.root, join(bench.base, 'moved'), { recursive: true });
    fs.rmSync(bench.root, { recursive: true });
    const moved = bench.open(join(bench.base, 'moved'));
    await moved.undo(changes);
    expect(moved.text('a.md')).toBe('a');
  });

  it('is not shared with a copy', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const changes = await bench.write('a.md', 'A');
    fs.cpSync(bench.root, join(bench.base, 'copy'), { recursive: true });
    const copy = bench.open(join(bench.base, 'copy'));
    expect(await copy.steps(changes)).toEqual(['unavailable a.md']);
    await copy.undo(changes);
    expect([bench.text('a.md'), copy.text('a.md')]).toEqual(['A', 'A']);
    expect(await bench.open().steps(changes)).toEqual(['restore a.md']);
  });

  it('has its store removed once it has been gone for three months', async () => {
    const bench = workbench();
    await bench.write('a.md', 'a');
    const log = logOf(bench);
    fs.rmSync(bench.root, { recursive: true });
    const openAnother = () => bench.open(fs.mkdtempSync(join(bench.base, 'other'))).checkpoints.sizeInBytes();
    await openAnother();
    expect(fs.existsSync(log)).toBe(true);
    fs.utimesSync(log, 0, 0);
    await openAnother();
    expect(fs.existsSync(log)).toBe(false);
  });

  it('is recognised after its id was cleaned away', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const changes = await bench.write('a.md', 'A');
    fs.rmSync(bench.at('.consilience'), { recursive: true });
    expect(await bench.open().steps(changes)).toEqual(['restore a.md']);
  });
});

describe('damage', () => {
  it('at any byte of the log is never restored over a note, and leaves the store usable', async () => {
    const bench = workbench({ 'a.md': 'first a', 'b.md': 'first b' });
    const changes = [...(await bench.write('a.md', 'second a')), ...(await bench.write('b.md', 'second b'))];
    const sound = fs.readFileSync(logOf(bench));
    const outcomes = new Set<string>();
    for (let at = 30; at < sound.length; at += 23) {
      const flipped = Buffer.from(sound).fill(sound[at] ^ 0xff, at, at + 1);
      for (const damaged of [flipped, sound.subarray(0, at)]) {
        fs.writeFileSync(logOf(bench), damaged);
        for (const name of ['a', 'b']) bench.put(`${name}.md`, `second ${name}`);
        const window = bench.open();
        await window.undo(changes);
        outcomes.add(`${window.text('a.md')}, ${window.text('b.md')}`);
        const before = window.tree();
        await window.undo(await window.write('a.md', 'third'));
        expect(window.tree()).toEqual(before);
      }
    }
    expect([...outcomes].sort()).toEqual([
      'first a, first b',
      'first a, second b',
      'second a, first b',
      'second a, second b',
    ]);
  });

  it('to a large copy is reported, and the note stays as it is', async () => {
    const bench = workbench({ 'a.pdf': randomBytes(300_000) });
    const changes = await bench.write('a.pdf', 'new');
    const large = join(bench.storeFolder(), 'large');
    fs.writeFileSync(join(large, fs.readdirSync(large)[0]), '');
    expect(await bench.steps(changes)).toEqual(['unavailable a.pdf']);
    await bench.undo(changes, 'undo');
    expect([bench.text('a.pdf'), await bench.checkpoints.available(idsOf(changes))]).toEqual(['new', []]);
  });

  it('such as deleting the whole store does not stop later checkpoints', async () => {
    const bench = workbench({ 'a.md': 'a' });
    await bench.write('a.md', 'b');
    fs.rmSync(bench.data, { recursive: true });
    const changes = await bench.write('a.md', 'c');
    await bench.open().undo(changes);
    expect(bench.text('a.md')).toBe('b');
  });
});

describe('the format', () => {
  const sample = join(__dirname, '../fixtures/checkpoints-v1');

  it('of version 1 can still be opened and undone', async () => {
    const bench = workbench();
    const { before, after, changes } = JSON.parse(fs.readFileSync(join(sample, 'expected.json'), 'utf8'));
    for (const [path, text] of Object.entries<string>(after)) bench.put(path, text);
    await bench.checkpoints.sizeInBytes();
    fs.cpSync(join(sample, 'store'), bench.storeFolder(), { recursive: true });
    await bench.open().undo(changes);
    const files = Object.entries(outsideTrash(bench.tree())).filter(([, is]) => !is.startsWith('folder'));
    expect(Object.fromEntries(files.map(([path]) => [path, sha256(fs.readFileSync(bench.at(path)))]))).toEqual(before);
  });

  it('of a newer version is left untouched, and nothing is changed without a checkpoint', async () => {
    const bench = workbench({ 'a.md': 'a' });
    await bench.checkpoints.sizeInBytes();
    const newer = 'consilience checkpoints 2 anything at all';
    fs.writeFileSync(logOf(bench), newer);
    const window = bench.open();
    await expect(window.checkpoints.start()).rejects.toThrow(/newer version of Consilience/);
    await expect(window.write('a.md', 'A')).rejects.toThrow(CaptureError);
    expect([fs.readFileSync(logOf(bench), 'utf8'), bench.text('a.md')]).toEqual([newer, 'a']);
  });
});

it('records a file tool while the baseline is still being built', async () => {
  const bench = workbench(
    Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`n/${at}.md`, `note ${at} `.repeat(200)])),
  );
  const order: string[] = [];
  const baseline = bench.store.buildBaseline().then(() => order.push('baseline'));
  const changes = await bench.write('n/7.md', 'changed');
  order.push('tool');
  await baseline;
  expect(order).toEqual(['tool', 'baseline']);
  expect(await bench.command(() => {})).toEqual([]);
  await bench.undo(changes);
  expect(bench.text('n/7.md')).toBe('note 7 '.repeat(200));
});
