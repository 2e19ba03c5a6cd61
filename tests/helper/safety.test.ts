import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { helperPath } from '../../src/screen/node/screen';
import { FIELD, LAMP, startApplication, type Application } from './support/application';
import { KEYCODES, startDesktop, until, type TestDesktop } from './support/desktop';
import * as rig from './support/rig';

const MONITORS: [number, number][] = [
  [800, 600],
  [640, 480],
];
const LONG_TEXT = 'abcdefghij'.repeat(300);

rig.describeWithDesktop('what keeps the user in charge', () => {
  let desktop: TestDesktop;
  let app: Application;
  let turn: ReturnType<typeof rig.startTurn>;
  const field = { coordinate: [FIELD.x, FIELD.y] };
  const rim = async () => rig.rimOf(await desktop.look(), MONITORS);
  const rimBecomes = (state: string) => until(`the rim is ${state}`, async () => (await rim()).state === state);
  const failure = (call: Promise<unknown>) => call.then(() => 'no failure', String);
  const sees = (type: string, fields: object) =>
    until(`${type} arrives`, async () =>
      (await app.seen(type)).some((event) => Object.entries(fields).every(([name, value]) => event[name] === value)),
    );

  /** A terminal on the second monitor, with the focus. */
  async function withTerminal(options: string[], use: (terminal: { coordinate: number[] }) => Promise<void>) {
    const child = desktop.start('xterm', '-geometry', '40x10+900+100', '-bg', 'red', ...options, '-e', 'cat');
    try {
      await until('it has the focus', async () => (await focusedPid()) === child.pid);
      await until('it is drawn', async () => rig.isNear((await desktop.look()).at(1050, 200), [255, 0, 0]));
      await use({ coordinate: [1050, 200] });
    } finally {
      child.kill();
      await once(child, 'exit');
    }
  }
  const focusedPid = () => desktop.run('xdotool', 'getactivewindow', 'getwindowpid').then(Number, () => 0);

  rig.useInstalledHelper();
  beforeAll(async () => {
    desktop = await startDesktop(MONITORS);
    rig.pointAt(desktop);
    app = await startApplication(desktop);
  });
  afterAll(async () => {
    await app?.close();
    await desktop?.close();
  });
  beforeEach(async () => {
    await app.reset();
    turn = rig.startTurn();
  });
  afterEach(() => turn.end());

  describe('the indicator', () => {
    test('turns on every monitor, stands still in amber for a card, and goes with the turn', async () => {
      await turn.call('screenshot');
      await rimBecomes('glow');
      const { colours } = await rim();
      await until('every edge has moved on', async () =>
        (await rim()).colours.every((colour, edge) => String(colour) !== String(colours[edge])),
      );
      await turn.card(true);
      await rimBecomes('amber');
      for (let look = 0; look < 5; look++) expect((await rim()).colours).toEqual(Array(8).fill(rig.AMBER));
      await turn.end();
      await rimBecomes('none');
    });

    test('is in none of the pictures that the model gets', async () => {
      for (let round = 0; round < 10; round++) {
        const picture = rig.pictureOf(await turn.call('screenshot'));
        expect(rig.rimOf(picture, MONITORS).state).toBe('none');
        expect(rig.isNear(picture.at(400, 52), [255, 255, 255])).toBe(true);
      }
      await until('the pill is back', async () => rig.isNear((await desktop.look()).at(400, 52), [24, 24, 31]));
    });

    test('lets clicks through the glow and the pill, and takes no focus', async () => {
      const focused = await focusedPid();
      await turn.call('left_click', { coordinate: [10, 300] });
      await turn.card(true);
      await desktop.user.move(400, 60);
      await desktop.user.click();
      await sees('mousedown', { x: 400, y: 60 });
      await sees('mousedown', { x: 10, y: 300 });
      expect(await focusedPid()).toBe(focused);
    });

    test('if it is taken off the screen, nothing is done', async () => {
      await turn.call('screenshot');
      const [strip] = (await desktop.run('xdotool', 'search', '--class', 'consilience-indicator')).split('\n');
      await desktop.run('xdotool', 'windowunmap', '--sync', strip);
      await expect(turn.call('left_click', field)).rejects.toThrow('indicator cannot be shown');
      await expect(turn.call('screenshot')).rejects.toThrow('indicator cannot be shown');
      expect(await app.seen('mousedown')).toEqual([]);
    });
  });

  describe('ESC', () => {
    test('ends long typing with at most one more key, stops the turn, and reaches no application', async () => {
      await turn.call('left_click', field);
      const typing = failure(turn.call('type', { text: LONG_TEXT }));
      await until('typing is under way', async () => (await app.text()).length > 20);
      await desktop.user.key(KEYCODES.escape);
      // A key of the user's own marks the moment in the text.
      await desktop.user.key(10);
      await typing;
      await until('the turn is stopped', () => turn.stop.signal.aborted);
      await rimBecomes('none');
      expect(await app.text()).toMatch(/^[a-j]+1[a-j]?$/);
      expect(await app.seen('keydown')).not.toContainEqual(expect.objectContaining({ key: 'Escape' }));
      await expect(turn.prepare('screenshot')).rejects.toThrow('pressed ESC');
    });

    test("of the agent's own reaches the application and stops nothing; another program's does stop it", async () => {
      await turn.call('left_click', field);
      await turn.call('key', { text: 'Escape', repeat: 5 });
      expect(await app.seen('keydown')).toMatchObject(Array(5).fill({ key: 'Escape' }));
      expect(turn.stop.signal.aborted).toBe(false);
      await desktop.run('xdotool', 'key', 'Escape');
      await until('the turn is stopped', () => turn.stop.signal.aborted);
    });

    test('is heard while the agent holds its own down', async () => {
      await turn.call('left_click', field);
      const holding = failure(turn.call('hold_key', { text: 'Escape', duration: 100 }));
      await until('it repeats', async () => (await app.seen('keydown')).length > 3);
      expect(turn.stop.signal.aborted).toBe(false);
      await desktop.user.key(KEYCODES.escape);
      expect(await holding).toContain('pressed ESC');
    });

    test('works while a card waits', async () => {
      await turn.call('screenshot');
      await turn.card(true);
      await desktop.user.key(KEYCODES.escape);
      await until('the turn is stopped', () => turn.stop.signal.aborted);
    });

    test('in the middle of Japanese text leaves the keymap as it was', async () => {
      const keymap = () => desktop.run('xkbcomp', desktop.env.DISPLAY!, '-w', '0', '-');
      await turn.call('left_click', field);
      const before = await keymap();
      const typing = failure(turn.call('type', { text: 'あいうえお'.repeat(500) }));
      await until('typing is under way', async () => (await app.text()).length > 10);
      await desktop.user.key(KEYCODES.escape);
      await typing;
      expect(await keymap()).toBe(before);
    });
  });

  describe('the mouse', () => {
    test('pauses typing until the user hands back, and the model must look before it acts again', async () => {
      await turn.call('left_click', field);
      const typing = failure(turn.call('type', { text: LONG_TEXT }));
      await until('typing is under way', async () => (await app.text()).length > 5);
      await desktop.user.move(700, 500);
      const typed = Number(/took the mouse.* (\d+) of 3000 characters/.exec(await typing)?.[1]);
      await rimBecomes('amber');

      expect((await turn.prepare('type', { text: '!' })).effects).toEqual([{ kind: 'takeover' }]);
      await expect(turn.call('type', { text: '!' })).rejects.toThrow('take a screenshot first');
      await expect(turn.call('type', { text: '!' })).rejects.toThrow('Take a screenshot first');
      await turn.call('screenshot');
      await turn.call('type', { text: '!' });
      expect(await app.text()).toBe(`${LONG_TEXT.slice(0, typed)}!`);
    });

    test('pauses on a key, so that two texts are not mixed', async () => {
      await turn.call('left_click', field);
      const typing = failure(turn.call('type', { text: LONG_TEXT }));
      await until('typing is under way', async () => (await app.text()).length > 20);
      await desktop.user.key(10);
      expect(await typing).toContain('took the mouse or keyboard');
      await rimBecomes('amber');
      expect(await app.text()).toMatch(/^[a-j]+1[a-j]?$/);
    });

    test('pauses on a click too', async () => {
      await turn.call('mouse_move', field);
      await desktop.user.click();
      await rimBecomes('amber');
    });

    test('may answer a card; focus and pointer then return to where the agent was working', async () => {
      await withTerminal(['-class', 'obsidian'], async ({ coordinate: [x, y] }) => {
        await turn.call('left_click', field);
        await turn.call('mouse_move', { coordinate: [LAMP.x, LAMP.y] });
        const focused = await focusedPid();
        await turn.card(true);
        const held = turn.call('type', { text: 'after' });
        await desktop.user.move(x, y);
        await desktop.user.click();
        await until('the pane has the focus', async () => (await focusedPid()) !== focused);
        expect(await app.text()).toBe('');
        await turn.card(false);
        await held;
        expect(await app.text()).toBe('after');
        expect(rig.textOf(await turn.call('cursor_position'))).toContain(`X=${LAMP.x},Y=${LAMP.y}`);
      });
    });

    test('pauses it when moved again after a card was answered', async () => {
      await turn.call('screenshot');
      await turn.card(true);
      await turn.card(false);
      await rimBecomes('glow');
      let x = 100;
      await until('a movement counts', async () => {
        // The rest between movements is part of the input: one that never rests is still the user's answer to the card.
        await sleep(500);
        await desktop.user.move((x = 300 - x), 100);
        return (await rim()).state === 'amber';
      });
    });

    test('may answer the very first card too, before anything glows', async () => {
      await withTerminal(['-class', 'obsidian'], async ({ coordinate: [x, y] }) => {
        const pane = await focusedPid();
        await desktop.user.move(FIELD.x, FIELD.y);
        await desktop.user.click();
        await until('the application has the focus', async () => (await focusedPid()) !== pane);
        await turn.prepare('type', { text: 'after' });
        await turn.card(true);
        expect((await rim()).state).toBe('none');
        await desktop.user.move(x, y);
        await desktop.user.click();
        await until('the pane has the focus', async () => (await focusedPid()) === pane);
        await turn.card(false);
        await turn.call('type', { text: 'after' });
        expect(await app.text()).toBe('after');
      });
    });

    test('is not needed for a card to cut typing short', async () => {
      await turn.call('left_click', field);
      const typing = failure(turn.call('type', { text: LONG_TEXT }));
      await until('typing is under way', async () => (await app.text()).length > 5);
      await turn.card(true);
      await desktop.user.key(10);
      expect(await typing).toContain('A card is waiting');
      await sees('keyup', { key: '1' });
      expect(await app.text()).toMatch(/^[a-j]+1$/);
    });
  });

  describe("Obsidian's windows", () => {
    const execPath = process.execPath;
    afterEach(() => void (process.execPath = execPath));

    test.each([
      ['class', ['-class', 'obsidian']],
      ['title', ['-title', 'The chat - Browser']],
      ['executable', []],
    ])('known by their %s get no input and are blank in pictures', async (sign, options) => {
      if (sign === 'executable') process.execPath = await desktop.run('sh', '-c', 'readlink -f $(which xterm)');
      await withTerminal(options, async (terminal) => {
        const output = await turn.call('screenshot');
        expect(rig.isNear(rig.pictureOf(output).at(1050, 200), [128, 128, 128])).toBe(true);
        expect(rig.textOf(output)).toContain('grey area is Obsidian');
        const zoomed = rig.pictureOf(await turn.call('zoom', { region: [1000, 150, 1100, 220] }));
        expect(rig.isNear(zoomed.at(100, 100), [128, 128, 128])).toBe(true);
        for (const [name, input] of Object.entries({
          left_click: terminal,
          mouse_move: terminal,
          scroll: { ...terminal, scroll_direction: 'down', scroll_amount: 1 },
          left_click_drag: { start_coordinate: field.coordinate, ...terminal },
          type: { text: 'y' },
          key: { text: 'Return' },
          hold_key: { text: 'space', duration: 1 },
        })) {
          await expect(turn.call(name, input)).rejects.toThrow('never sends input to Obsidian');
        }
        expect(await app.seen('mousedown')).toEqual([]);
      });
    });

    test('are told from others, which can be seen and typed into', async () => {
      await withTerminal([], async (terminal) => {
        await turn.call('left_click', terminal);
        expect(rig.isNear(rig.pictureOf(await turn.call('type', { text: 'y' })).at(1050, 200), [255, 0, 0])).toBe(true);
      });
    });

    test('end typing when they take the focus halfway, and can be switched away from', async () => {
      await turn.call('left_click', field);
      const typing = failure(turn.call('type', { text: LONG_TEXT }));
      await until('typing is under way', async () => (await app.text()).length > 5);
      await withTerminal(['-class', 'obsidian'], async () => {
        expect(await typing).toContain('Obsidian has the keyboard focus');
        const focused = await focusedPid();
        await turn.call('key', { text: 'alt+Tab' });
        await until('the focus has left', async () => (await focusedPid()) !== focused);
      });
    });
  });

  describe('held keys and buttons', () => {
    test.each([
      ['ESC', () => desktop.user.key(KEYCODES.escape)],
      ['Stop', () => turn.stop.abort()],
      ['a takeover', () => desktop.user.move(20, 20)],
      ['a killed helper', () => process.kill(rig.helperPid(), 'SIGKILL')],
      ['a frozen helper', () => process.kill(rig.helperPid(), 'SIGSTOP') && turn.stop.abort()],
    ])('are let go on %s', async (_, interrupt) => {
      await turn.call('left_click', field);
      await turn.call('left_mouse_down');
      await app.page.evaluate('seen = []');
      const holding = failure(turn.call('hold_key', { text: 'shift', duration: 100 }));
      await sees('keydown', { key: 'Shift' });
      await interrupt();
      expect(await holding).not.toBe('no failure');
      await sees('keyup', { key: 'Shift' });
      await sees('mouseup', { button: 0 });
    });

    test('are let go, and the glow ends, when the plugin is killed', async () => {
      const host = { program: '', title: '' };
      const actions = [
        { type: 'click', button: 'left', count: 1, at: FIELD },
        { type: 'key', keys: 'shift', repeat: 1, holdSeconds: 100 },
      ];
      const requests = [
        { type: 'begin', labels: { acting: 'Acting', waiting: 'Waiting' } },
        ...actions.map((action) => ({ type: 'act', action, host })),
      ];
      const script = `
        const helper = require('child_process').spawn(process.argv[1], { detached: true });
        const requests = JSON.parse(process.argv[2]);
        require('readline').createInterface({ input: helper.stdout }).on('line', (line) => {
          if (/"(hello|done)"/.test(line)) helper.stdin.write(JSON.stringify({ id: 0, ...requests.shift() }) + '\\n');
        });`;
      const plugin = spawn(process.execPath, ['-e', script, helperPath(), JSON.stringify(requests)], {
        env: desktop.env,
      });
      try {
        await sees('keydown', { key: 'Shift' });
      } finally {
        plugin.kill('SIGKILL');
      }
      await sees('keyup', { key: 'Shift' });
      await rimBecomes('none');
    });
  });

  test('one chat at a time has the screen', async () => {
    await turn.call('screenshot');
    await expect(turn.prepare('screenshot', {}, 'other')).rejects.toThrow('Another chat');
    await turn.end();
    expect((await turn.prepare('screenshot', {}, 'other')).effects).toEqual([{ kind: 'screen', acts: false }]);
  });
});
