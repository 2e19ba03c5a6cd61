import { buildSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { createWrites } from '../../src/vault/node/writes';
import { tempVault } from '../support/temp-vault';

const OLD = '会議は月曜日です。\n'.repeat(50);
const VERSIONS = { longer: `前置き\n${OLD}後書き\n`, shorter: '短い\n', 'as long': OLD.replaceAll('月', '火') };
const bytes = (text: string) => Buffer.from(text);

function open() {
  const data = (process.env.CONSILIENCE_DATA_DIR = tempVault());
  const root = tempVault({ 'a.md': OLD });
  const note = join(root, 'a.md');
  const copies = () => fs.readdirSync(data, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  return { data, root, note, copies, text: () => fs.readFileSync(note, 'utf8') };
}

afterEach(() => jest.restoreAllMocks());

test('a note keeps its creation time, its mode and its links, and no copy of it stays', async () => {
  const { root, note, copies } = open();
  fs.chmodSync(note, 0o640);
  fs.linkSync(note, join(root, 'hard.md'));
  fs.symlinkSync('a.md', join(root, 'soft.md'));
  const { ino, birthtimeMs, mode } = fs.statSync(note);
  expect(await createWrites(root).replace('soft.md', bytes(OLD), bytes('new'))).toBe(true);
  expect(fs.statSync(note)).toMatchObject({ ino, birthtimeMs, mode });
  expect([fs.readFileSync(join(root, 'hard.md'), 'utf8'), fs.readlinkSync(join(root, 'soft.md'))]).toEqual([
    'new',
    'a.md',
  ]);
  expect(copies()).toEqual([]);
});

test('a file that is not as expected is left alone', async () => {
  const { root, text } = open();
  const writes = createWrites(root);
  expect([
    await writes.replace('a.md', bytes('other'), bytes('new')),
    await writes.replace('a.md', null, bytes('new')),
  ]).toEqual([false, false]);
  expect(text()).toBe(OLD);
});

test('an unusable data folder does not stop a write', async () => {
  const { data, root, text } = open();
  fs.writeFileSync(join(data, 'writes'), '');
  await createWrites(root).replace('a.md', bytes(OLD), bytes('new'));
  expect(text()).toBe('new');
});

/** The first `times` writes into a file at a position get halfway and fail. */
function failWrites(times: number) {
  const real: any = fs.writeSync;
  jest.spyOn(fs, 'writeSync').mockImplementation(((file, buffer, offset, length, position) => {
    if (typeof position !== 'number' || times-- <= 0) return real(file, buffer, offset, length, position);
    real(file, buffer, offset, length >> 1, position);
    throw new Error('EIO: i/o error');
  }) as any);
}

describe.each(Object.entries(VERSIONS))('a write that makes a note %s', (_, next) => {
  test('leaves the old bytes when it fails', async () => {
    const { root, text, copies } = open();
    failWrites(1);
    await expect(createWrites(root).replace('a.md', bytes(OLD), bytes(next))).rejects.toThrow('EIO');
    expect([text(), copies()]).toEqual([OLD, []]);
  });

  test('is taken back once the disk works again, if that fails too', async () => {
    const { root, text } = open();
    const writes = createWrites(root);
    failWrites(Infinity);
    await expect(writes.replace('a.md', bytes(OLD), bytes(next))).rejects.toThrow('EIO');
    jest.restoreAllMocks();
    await writes.replace('b.md', null, bytes('b'));
    expect(text()).toBe(OLD);
  });

  test('leaves a whole version after a kill at any step, with no checkpoint', () => {
    const contents = `
      require('../undo/faults').strikeAt(Number(process.argv[2]), 'kill');
      require('../../src/vault/node/writes').createWrites(process.argv[3])
        .replace('a.md', Buffer.from(${JSON.stringify(OLD)}), Buffer.from(${JSON.stringify(next)}));`;
    const outfile = join(tempVault(), 'write.cjs');
    buildSync({ stdin: { contents, resolveDir: __dirname }, outfile, bundle: true, platform: 'node' });
    let torn = 0;
    for (let step = 0, killed = true; killed; step++) {
      const { data, root, text, copies } = open();
      const env = { CONSILIENCE_DATA_DIR: data };
      killed = spawnSync(process.execPath, [outfile, String(step), root], { env }).signal === 'SIGKILL';
      const left = text();
      if (left !== OLD && left !== next) torn++;
      createWrites(root);
      expect([text(), copies()]).toEqual([left === next ? next : OLD, []]);
    }
    expect(torn).toBeGreaterThan(0);
  });
});

test.each([
  ['an emptied note is filled again', '', OLD],
  ['half a note is made whole', '前置き\n', OLD],
  ['what was written since stays', 'mine', 'mine'],
])("after a kill during Obsidian's own write, %s", async (_, left, expected) => {
  const { root, note, text } = open();
  await createWrites(root).beginWrite('a.md', bytes(OLD), bytes(VERSIONS.longer));
  fs.writeFileSync(note, left);
  createWrites(root);
  expect(text()).toBe(expected);
});
