/** Only a new mount namespace can be given a small disk, so this file runs itself again inside one. */
import { openVault } from '../support/open-vault';
import { once, openAgent } from '../support/agent';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statfsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MarkdownView } from 'obsidian';
import { toolUse } from '../support/fake-api';
import { tempVault } from '../support/temp-vault';

const DISK_BYTES = 2 ** 18;
const disk = process.env.SMALL_DISK;
const withDiskAt = (folder: string) => ['--dev-bind', '/', '/', '--size', String(DISK_BYTES), '--tmpfs', folder];

if (disk) {
  const [old, long] = ['old\n'.repeat(500), 'new\n'.repeat(DISK_BYTES / 3)];
  function leaveRoom(bytes: number) {
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize - bytes));
  }

  test.each([
    ['a note', 'a.md', old],
    ['a note with a byte order mark', 'a.md', `\uFEFF${old}`],
    ['a file that Obsidian does not list', '.a.md', old],
    ['a new note', 'a.md', null],
    ['a new file that Obsidian does not list', '.a.md', null],
  ])('%s is as before when the disk fills up halfway', async (_, path, before) => {
    const folder = mkdtempSync(join(disk, 'vault-'));
    if (before) writeFileSync(join(folder, path), before);
    const { vault, exists, close } = await openVault({}, { folder });
    const edit = {
      kind: 'write' as const,
      path,
      before: before ? Buffer.from(before) : null,
      after: Buffer.from(long),
    };
    await expect(vault.apply([edit])).rejects.toThrow('ENOSPC');
    const after = exists(path) ? readFileSync(join(folder, path), 'utf8') : null;
    await close();
    rmSync(folder, { recursive: true });
    expect(after === before).toBe(true);
  });

  test('an open note is as before, on disk and in its editor, when there is no room for the edit', async () => {
    const folder = mkdtempSync(join(disk, 'vault-'));
    writeFileSync(join(folder, 'a.md'), old);
    const { app, vault, text, close } = await openVault({}, { folder });
    await app.workspace.openLinkText('a.md', '');
    const view = app.workspace.getMostRecentLeaf().view as MarkdownView;
    const append = (line: string) =>
      vault.apply([{ kind: 'write', path: 'a.md', before: Buffer.from(old), after: Buffer.from(old + line) }]);
    await expect(append(long)).rejects.toThrow('ENOSPC');
    expect([text('a.md'), view.editor.getValue()]).toEqual([old, old]);

    // The disk fills up at the last moment, so that Obsidian's own write is cut short.
    const modify = app.vault.modify.bind(app.vault);
    jest.spyOn(app.vault, 'modify').mockImplementationOnce((...args) => (leaveRoom(0), modify(...args)));
    await expect(append('x'.repeat(9000))).rejects.toThrow('ENOSPC');
    expect([text('a.md'), view.editor.getValue()]).toEqual([old, old]);
    await close();
    rmSync(folder, { recursive: true });
  });

  test('no note is cut short, however little room there is', async () => {
    const folder = mkdtempSync(join(disk, 'vault-'));
    const before = Buffer.from('old\n'.repeat(2500));
    const after = Buffer.from('newer\n'.repeat(4000));
    writeFileSync(join(folder, 'a.md'), before);
    const { vault, text, close } = await openVault({}, { folder });
    const outcomes = new Set<string>();
    for (let room = 0; room <= 20_480; room += 4096) {
      leaveRoom(room);
      const outcome = await vault.apply([{ kind: 'write', path: 'a.md', before, after }]).then(
        () => 'written',
        () => 'failed',
      );
      outcomes.add(outcome);
      expect(text('a.md') === String(outcome === 'written' ? after : before)).toBe(true);
      rmSync(join(disk, 'ballast'));
      writeFileSync(join(folder, 'a.md'), before);
    }
    expect([...outcomes]).toEqual(['failed', 'written']);
    await close();
    rmSync(folder, { recursive: true });
  });

  async function editTwoNotes() {
    const folder = mkdtempSync(join(disk, 'vault-'));
    for (const name of ['a.md', 'b.md']) writeFileSync(join(folder, name), old);
    // Not on the small disk, so that it is the notes that fill it.
    symlinkSync(tempVault(), join(folder, '.consilience'));
    const agent = await openAgent({}, { folder });
    agent.chat.setMode('auto-edit');
    agent.api.reply(toolUse('set_properties', { paths: ['a.md', 'b.md'], set: { text: 'x'.repeat(40_000) } }));
    agent.api.always('Done.');
    const leaveRoomForOne = () => leaveRoom(60_000);
    return { agent, leaveRoomForOne };
  }

  test('a call that meets a full disk at its second note is taken back whole', async () => {
    const { agent, leaveRoomForOne } = await editTwoNotes();
    const { files } = agent.services.system;
    const { replace } = files;
    jest.spyOn(files, 'replace').mockImplementationOnce((...args) => (leaveRoomForOne(), replace(...args)));
    await agent.run('Go');
    expect(agent.api.lastToolResults()).toMatchObject([{ isError: true, text: expect.stringContaining('ENOSPC') }]);
    expect(['a.md', 'b.md'].map((name) => agent.text(name) === old)).toEqual([true, true]);
  });

  test('so full a disk that the user goes on without a checkpoint still cuts no note short', async () => {
    const { agent, leaveRoomForOne } = await editTwoNotes();
    leaveRoomForOne();
    const { cards, changes } = await agent.run('Go', once);
    expect(cards).toMatchObject([{ card: { kind: 'no-checkpoint' } }]);
    expect(changes).toMatchObject([{ path: 'a.md', uncaptured: true }]);
    expect(agent.api.lastToolResults()[0].text).toContain('modified: a.md');
    expect(agent.api.lastToolResults()).toMatchObject([{ isError: true, text: expect.stringContaining('ENOSPC') }]);
    expect([agent.text('a.md').endsWith(old), agent.text('b.md') === old]).toEqual([true, true]);
  });

  afterEach(() => rmSync(join(disk, 'ballast'), { force: true }));
} else {
  const canMount = spawnSync('bwrap', [...withDiskAt('/tmp'), 'true']).status === 0;

  (canMount ? test : test.skip)('a disk that really fills up leaves no note cut short', () => {
    const folder = tempVault();
    const jest = [process.execPath, require.resolve('jest/bin/jest'), '-i', '--forceExit', __filename];
    const { status, stderr } = spawnSync('bwrap', [...withDiskAt(folder), ...jest], {
      env: { ...process.env, SMALL_DISK: folder },
      encoding: 'utf8',
    });
    expect(stderr).toMatch(/Tests: +9 passed/);
    expect(status).toBe(0);
  });
}
