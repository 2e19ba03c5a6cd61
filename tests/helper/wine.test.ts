import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buildHelper, helperPackages } from '../../scripts/helper-build';
import { helperPath } from '../../src/screen/node/screen';
import { KEYCODES, startDesktop, until, type TestDesktop } from './support/desktop';
import * as rig from './support/rig';

const MONITORS: [number, number][] = [[1024, 768]];
const { WINDOWS_NODE } = process.env;

// It takes Wine and a Windows Node, so it runs on request only. See docs/reference/screen-control.md.
(WINDOWS_NODE ? describe : describe.skip)('the Windows helper under Wine', () => {
  let folder: string;
  let desktop: TestDesktop;
  let turn: ReturnType<typeof rig.startTurn>;
  let wine: string[];
  const editor = { coordinate: [300, 300] };
  const saved = () => fs.readFileSync(join(folder, 'note.txt'), 'utf16le').slice(1);
  const rimBecomes = (state: string) =>
    until(`the rim is ${state}`, async () => rig.rimOf(await desktop.look(), MONITORS).state === state);

  /** Wine 8 lacks the library that Rust's runtime takes random numbers from, but has the function by another name. */
  function addRandomNumbers(system32: string) {
    fs.writeFileSync(join(folder, 'prng.def'), 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n');
    const options = ['--shared', '--entry=0', 'prng.def', '-o', join(system32, 'bcryptprimitives.dll')];
    execFileSync('x86_64-w64-mingw32-ld', options, { cwd: folder });
  }

  beforeAll(async () => {
    folder = process.env.CONSILIENCE_DATA_DIR = fs.mkdtempSync(join(tmpdir(), 'consilience-wine-'));
    const executable = join(folder, 'helper.exe');
    const target = { platform: 'win32', arch: 'x64', node: WINDOWS_NODE! } as const;
    fs.copyFileSync(await buildHelper(target), executable);
    desktop = await startDesktop(MONITORS);
    rig.pointAt(desktop);
    wine = [`WINEPREFIX=${folder}/wine`, 'WINEDEBUG=-all', 'WINEDLLOVERRIDES=mscoree,mshtml='];
    await desktop.run('env', ...wine, 'sh', '-c', 'winecfg -v win10 >/dev/null 2>&1; wineserver -w');
    addRandomNumbers(join(folder, 'wine/drive_c/windows/system32'));
    const font = await desktop.run('fc-match', '-f', '%{file}', 'Noto Sans CJK JP');
    fs.copyFileSync(font, join(folder, 'wine/drive_c/windows/Fonts/cjk.ttc'));

    const command = [
      ...wine,
      'wine',
      WINDOWS_NODE,
      join(__dirname, 'support/wine-relay.cjs'),
      `Z:${executable}`,
      `Z:${await helperPackages(target)}/koffi`,
    ];
    fs.mkdirSync(dirname(helperPath()));
    const script = `#!/bin/sh\nexec env ${command.map((word) => `'${word}'`).join(' ')}\n`;
    fs.writeFileSync(helperPath(), script, { mode: 0o755 });
    fs.writeFileSync(join(folder, 'note.txt'), '\ufeffold', 'utf16le');
    desktop.start('env', ...wine, 'wine', 'notepad', `Z:${folder}/note.txt`);
    await until('Notepad opens', () => desktop.run('xdotool', 'search', '--name', 'note.txt').catch(() => ''), 120_000);
  }, 900_000);
  afterAll(async () => {
    await desktop.run('env', ...wine, 'sh', '-c', 'wineserver -k; wineserver -w');
    await desktop.close();
    fs.rmSync(folder, { recursive: true, force: true });
  });
  beforeEach(() => void (turn = rig.startTurn()));
  afterEach(() => turn.end());

  test('glows, turns amber, and stays out of its own pictures', async () => {
    const picture = rig.pictureOf(await turn.call('screenshot'));
    await rimBecomes('glow');
    expect(picture.width).toBe(1024);
    expect(rig.rimOf(picture, MONITORS).state).toBe('none');
    await turn.card(true);
    await rimBecomes('amber');
  });

  test('clicks, sends chords and types exactly', async () => {
    await turn.call('left_click', editor);
    expect(rig.textOf(await turn.call('cursor_position'))).toBe('X=300,Y=300');
    await turn.call('key', { text: 'ctrl+a' });
    await turn.call('type', { text: 'こんにちは!@# 🙂\nend' });
    await turn.call('key', { text: 'ctrl+s' });
    await until('the file is saved', () => saved() !== 'old');
    expect(saved()).toBe('こんにちは!@# 🙂\r\nend');
  });

  test("stops on the user's ESC and not on its own", async () => {
    await turn.call('left_click', editor);
    await turn.call('key', { text: 'Escape' });
    expect(turn.stop.signal.aborted).toBe(false);
    await desktop.user.key(KEYCODES.escape);
    await until('the turn is stopped', () => turn.stop.signal.aborted);
    await rimBecomes('none');
  });

  test('pauses when the mouse moves', async () => {
    await turn.call('left_click', editor);
    await desktop.user.move(400, 400);
    await rimBecomes('amber');
  });

  test("keeps out of the chat's window", async () => {
    turn = rig.startTurn('note.txt');
    await expect(turn.call('left_click', editor)).rejects.toThrow("Obsidian's window");
    await expect(turn.call('type', { text: 'y' })).rejects.toThrow('keyboard focus');
    expect(rig.isNear(rig.pictureOf(await turn.call('screenshot')).at(300, 300), [128, 128, 128])).toBe(true);
  });
});
