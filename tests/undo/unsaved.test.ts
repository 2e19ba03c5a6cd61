import crypto from 'node:crypto';
import fs from 'node:fs';
import { CaptureError } from '../../src/undo/checkpoints';
import { useWorkbench } from './workbench';

const workbench = useWorkbench();
afterEach(() => jest.restoreAllMocks());

function failing(name: 'openSync' | 'lstatSync' | 'readdirSync' | 'createReadStream', path: string, code?: string) {
  const real = fs[name] as (...args: unknown[]) => never;
  jest.spyOn(fs, name).mockImplementation((at, ...rest) => {
    if (String(at).replace(/\/$/, '') === path) throw Object.assign(new Error('It failed.'), { code });
    return real(at, ...rest);
  });
}

test.each([
  ['a note cannot be read', 'openSync', 'd/a.md', 'EIO'],
  ['a note is locked', 'openSync', 'd/a.md', 'EBUSY'],
  ['reading throws anything at all', 'openSync', 'd/a.md', undefined],
  ['an attachment cannot be read', 'createReadStream', 'd/b.pdf', 'EMFILE'],
  ['a note cannot be examined', 'lstatSync', 'd/a.md', 'EIO'],
  ['a folder cannot be listed', 'readdirSync', 'd', 'EIO'],
] as const)('nothing runs when %s', async (_, name, path, code) => {
  const bench = workbench({ 'd/a.md': 'a', 'd/b.pdf': Buffer.alloc(300_000) });
  failing(name, bench.at(path), code);
  await bench.store.buildBaseline();
  const act = jest.fn();
  await expect(bench.command(act)).rejects.toThrow(CaptureError);
  await expect(bench.remove('d')).rejects.toThrow(CaptureError);
  const moveAndEdit = [{ kind: 'move', from: 'd', to: 'e' } as const, bench.writing('e/a.md', 'A', 'd/none.md')];
  await expect(bench.tool(moveAndEdit)).rejects.toThrow(CaptureError);
  jest.restoreAllMocks();
  expect([act.mock.calls, bench.text('d/a.md')]).toEqual([[], 'a']);
});

test('a merge is still offered when the store is tidied while the undo is planned', async () => {
  const bench = workbench({ 'a.md': 'one\n\ntwo\n' });
  const changes = await bench.write('a.md', 'ONE\n\ntwo\n');
  await bench.write('b.md', 'b', 'deleted chat');
  bench.put('a.md', 'ONE\n\ntwo\nthree\n');
  const { verifyBlobs } = bench.store;
  jest.spyOn(bench.store, 'verifyBlobs').mockImplementationOnce(async (hashes) => {
    await bench.checkpoints.forget('deleted chat');
    return verifyBlobs(hashes);
  });
  expect(await bench.steps(changes)).toEqual(['merge a.md']);
});

test('checkpoints work on a Node without crypto.hash', async () => {
  jest.spyOn(crypto, 'hash').mockImplementation(() => {
    throw new TypeError('crypto.hash is not a function');
  });
  const bench = workbench({ 'a.md': 'a' });
  await bench.undo(await bench.command(() => bench.put('a.md', 'A')));
  expect(bench.text('a.md')).toBe('a');
});
