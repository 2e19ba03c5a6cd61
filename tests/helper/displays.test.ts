import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { helperPath } from '../../src/screen/node/screen';
import { KEYCODES, startDesktop, until, type TestDesktop } from './support/desktop';
import * as rig from './support/rig';

rig.describeWithDesktop('other kinds of desktop', () => {
  let desktop: TestDesktop;
  let turn: ReturnType<typeof rig.startTurn>;
  const rimBecomes = (state: string, monitors: [number, number][]) =>
    until(`the rim is ${state}`, async () => rig.rimOf(await desktop.look(), monitors).state === state);
  const scratch = (name: string) => join(process.env.CONSILIENCE_DATA_DIR!, name);

  async function start(...options: Parameters<typeof startDesktop>) {
    desktop = await startDesktop(...options);
    rig.pointAt(desktop);
    turn = rig.startTurn();
  }
  async function openTerminal(geometry: string, ...command: string[]) {
    const child = desktop.start('xterm', '-geometry', geometry, '-bg', 'white', '-e', ...command);
    const focused = () => desktop.run('xdotool', 'getactivewindow', 'getwindowpid').then(Number, () => 0);
    await until('the terminal has the focus', async () => (await focused()) === child.pid);
  }

  rig.useInstalledHelper();
  afterEach(async () => {
    await turn.end();
    await desktop.close();
  });

  test('two large HiDPI monitors come in one picture, whose pixels lead to the right place', async () => {
    await start([
      [2560, 1440],
      [1280, 720],
    ]);
    await desktop.run('xprop', '-root', '-f', 'RESOURCE_MANAGER', '8s', '-set', 'RESOURCE_MANAGER', 'Xft.dpi: 192');
    const { width, height } = rig.pictureOf(await turn.call('screenshot'));
    expect([width, height]).toEqual([1673, 627]);
    await turn.call('mouse_move', { coordinate: [1394, 157] });
    expect(await desktop.run('xdotool', 'getmouselocation')).toMatch(/^x:3200 y:361 /);
    expect(rig.textOf(await turn.call('cursor_position'))).toBe('X=1394,Y=157');
    await expect(turn.call('left_click', { coordinate: [1394, 500] })).rejects.toThrow('not on a display');
    await turn.card(true);
    await until(
      'the rim is twice as wide',
      async () => String((await desktop.look()).at(5, 700)) === String(rig.AMBER),
    );
  });

  test('without a compositor the glow is a thin border, not a black frame', async () => {
    await start([[800, 600]], { compositor: false });
    await openTerminal('60x30+0+100', 'cat');
    const picture = rig.pictureOf(await turn.call('screenshot'));
    expect(rig.rimOf(picture, [[800, 600]]).state).toBe('none');
    await rimBecomes('glow', [[800, 600]]);
    expect((await desktop.look()).at(12, 300)).toEqual([255, 255, 255]);
  });

  test('a compositor that draws shadows draws none for the glow', async () => {
    await start([[800, 600]], { compositor: false });
    await openTerminal('200x80+0+0', 'cat');
    desktop.start('picom', '--backend', 'xrender', '--config', '/dev/null', '-c', '--shadow-radius', '30');
    await until('picom runs', () => desktop.run('xdotool', 'search', '--class', 'picom').catch(() => ''));
    await turn.call('screenshot');
    await rimBecomes('glow', [[800, 600]]);
    expect((await desktop.look()).at(28, 300)).toEqual([255, 255, 255]);
  });

  test('a monitor that appears gets its glow, and the model must look again', async () => {
    const monitors: [number, number][] = [
      [800, 600],
      [640, 480],
    ];
    await start(monitors);
    await desktop.run('xrandr', '--delmonitor', 'M1');
    expect(rig.pictureOf(await turn.call('screenshot')).width).toBe(800);
    await desktop.run('xrandr', '--setmonitor', 'M1', '640/300x480/200+800+0', 'none');
    await rimBecomes('glow', monitors);
    await expect(turn.call('left_click', { coordinate: [9, 9] })).rejects.toThrow('Take a screenshot first');
    expect(rig.pictureOf(await turn.call('screenshot')).width).toBe(1440);
  });

  test('text arrives exactly in a terminal, which answers no pings', async () => {
    await start([[800, 600]]);
    writeFileSync(scratch('typed'), '');
    await openTerminal('60x10+100+100', 'tee', scratch('typed'));
    const text = 'こんにちは!@# 🙂 いろはにほへとちりぬるをわかよたれそつねならむ\n';
    await turn.call('type', { text });
    await until('the line is in', () => readFileSync(scratch('typed'), 'utf8').endsWith('\n'));
    expect(readFileSync(scratch('typed'), 'utf8')).toBe(text);
  });

  test('the self-test passes for a user who does as it asks', async () => {
    await start([[800, 600]]);
    const log = () => readFileSync(scratch('log'), 'utf8');
    writeFileSync(scratch('log'), '');
    await openTerminal(
      '80x20+100+100',
      'sh',
      '-c',
      '{ "$0" --self-test; echo "exit $?"; } > "$1"',
      helperPath(),
      scratch('log'),
    );
    await until('it asks for the mouse', () => log().includes('Move the mouse'), 90_000);
    await desktop.user.move(20, 20);
    await until('it asks for ESC', () => log().includes('press ESC'));
    await desktop.user.key(KEYCODES.escape);
    await until('it ends', () => log().includes('exit'));
    expect(log()).not.toContain('FAIL');
    expect(log()).toContain('ok    ESC stops\nexit 0');
  });
});
