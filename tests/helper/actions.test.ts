import { FIELD, LAMP, startApplication, type Application } from './support/application';
import { KEYCODES, startDesktop, until, type TestDesktop } from './support/desktop';
import { describeWithDesktop, isNear, pictureOf, pointAt, startTurn, textOf, useInstalledHelper } from './support/rig';

describeWithDesktop('the actions of the computer toolset', () => {
  let desktop: TestDesktop;
  let app: Application;
  let turn: ReturnType<typeof startTurn>;
  const field = { coordinate: [FIELD.x, FIELD.y] };
  const keymap = () => desktop.run('xkbcomp', desktop.env.DISPLAY!, '-w', '0', '-');

  useInstalledHelper();
  beforeAll(async () => {
    // Small enough for screenshot pixels to be screen pixels.
    desktop = await startDesktop([[1024, 768]]);
    pointAt(desktop);
    app = await startApplication(desktop);
  });
  afterAll(async () => {
    await app?.close();
    await desktop?.close();
  });
  beforeEach(async () => {
    await app.reset();
    turn = startTurn();
  });
  afterEach(() => turn.end());

  test('each kind of click arrives with its button, count and modifiers', async () => {
    await turn.call('left_click', { coordinate: [150, 340], text: 'ctrl+shift' });
    await turn.call('right_click', { coordinate: [170, 340], text: null });
    await turn.call('middle_click');
    await turn.call('double_click', { coordinate: [200, 360] });
    await turn.call('triple_click', { coordinate: [250, 400] });
    expect(await app.seen('mousedown')).toMatchObject([
      { x: 150, y: 340, button: 0, ctrl: true, shift: true },
      { x: 170, button: 2, ctrl: false, shift: false },
      { x: 170, button: 1 },
      ...[1, 2].map((clicks) => ({ x: 200, clicks })),
      ...[1, 2, 3].map((clicks) => ({ x: 250, clicks })),
    ]);
  });

  test('dragging works whole and in halves', async () => {
    await turn.call('left_click_drag', { start_coordinate: [120, 330], coordinate: [280, 410] });
    await turn.call('mouse_move', { coordinate: [700, 500] });
    await turn.call('left_mouse_down');
    await turn.call('mouse_move', { coordinate: [800, 550] });
    await turn.call('left_mouse_up');
    expect(await app.seen('mousedown')).toMatchObject([{ x: 120 }, { x: 700 }]);
    expect(await app.seen('mouseup')).toMatchObject([{ x: 280, y: 410 }, { x: 800 }]);
    expect(textOf(await turn.call('cursor_position'))).toBe('X=800,Y=550');
    await expect(turn.call('left_mouse_up')).rejects.toThrow('already up');
  });

  test('scrolling goes the way it is asked to', async () => {
    for (const scroll_direction of ['down', 'up', 'right', 'left']) {
      await turn.call('scroll', { coordinate: [700, 500], scroll_direction, scroll_amount: 1 });
    }
    expect(await app.seen('wheel')).toMatchObject([{ dy: 1 }, { dy: -1 }, { dx: 1 }, { dx: -1 }]);
  });

  test('text arrives exactly, with more different characters than there are spare keys, and the keymap is put back', async () => {
    const ascii = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
    const text = `こんにちは!@# 🙂\n${ascii}\nいろはにほへとちりぬるをわかよたれそつねならむ有為の奥山今日越えて 𠮷 👨‍👩‍👧 Éé ß Жж か\u3099 ¥€`;
    await turn.call('left_click', field);
    const before = await keymap();
    await turn.call('type', { text: text.replaceAll('\n', '\r\n') });
    expect(await app.text()).toBe(text);
    expect(await keymap()).toBe(before);
  });

  test('Caps Lock does not change the text, and stays on', async () => {
    await turn.call('left_click', field);
    // While a card waits, a key of the user's is no takeover.
    await turn.card(true);
    await desktop.user.key(KEYCODES.capsLock);
    await turn.card(false);
    await turn.call('type', { text: 'aBé' });
    await desktop.user.key(38);
    await desktop.user.key(KEYCODES.capsLock);
    await until(
      'the keys are in',
      async () => (await app.seen('keyup')).filter(({ key }) => key === 'CapsLock').length === 2,
    );
    expect(await app.text()).toBe('aBéA');
  });

  test.each(['jp', 'de', 'fr'])('text and chords arrive on the %s layout', async (layout) => {
    await desktop.run('setxkbmap', layout);
    try {
      await turn.call('left_click', field);
      await turn.call('type', { text: 'old' });
      await turn.call('key', { text: 'ctrl+a' });
      await turn.call('type', { text: 'yz qa 12 @[]\\_^~`"| あ' });
      expect(await app.text()).toBe('yz qa 12 @[]\\_^~`"| あ');
    } finally {
      await desktop.run('setxkbmap', 'us');
    }
  });

  test('keys are named as xdotool names them', async () => {
    await turn.call('left_click', field);
    const names = { Return: 'Enter', BackSpace: 'Backspace', Page_Down: 'PageDown', Left: 'ArrowLeft', A: 'A' };
    const chords = { 'ctrl+period': '.', 'ctrl+?': '?', 'ctrl+bracketleft': '[', super: 'Meta', KP_Enter: 'Enter' };
    for (const text of Object.keys({ ...names, ...chords })) await turn.call('key', { text });
    const keys = (await app.seen('keydown'))
      .map(({ key }) => key)
      .filter((key) => key !== 'Control' && key !== 'Shift');
    expect(keys).toEqual(Object.values({ ...names, ...chords }));
  });

  test('a key that the keyboard lacks is refused, and leaves no modifier down', async () => {
    await turn.call('left_click', field);
    await expect(turn.call('key', { text: 'ctrl+F20' })).rejects.toThrow('no key for "f20"');
    await turn.call('type', { text: 'still here' });
    expect(await app.text()).toBe('still here');
  });

  test('a key can be repeated or held', async () => {
    await turn.call('left_click', field);
    await turn.call('type', { text: 'abcdef' });
    await turn.call('key', { text: 'BackSpace', repeat: 4 });
    expect(await app.text()).toBe('ab');
    await turn.call('hold_key', { text: 'x', duration: 1.5 });
    expect(await app.text()).toMatch(/^abxx+$/);
    expect((await app.seen('keyup')).at(-1)).toMatchObject({ key: 'x' });
  });

  test.each([0, 1200])('the picture after a click shows a reaction that comes after %i ms', async (delay) => {
    await app.page.evaluate(`reactAfterMs = ${delay}`);
    const output = await turn.call('left_click', { coordinate: [LAMP.x, LAMP.y] });
    expect(isNear(pictureOf(output).at(LAMP.x, LAMP.y), [0, 255, 0])).toBe(true);
    expect(output.web).toEqual(['screen']);
  });

  test('a screen that never settles is reported as such', async () => {
    await app.page.evaluate(`lamp.animate({ left: ['0px', '800px'] }, { duration: 2000, iterations: Infinity })`);
    expect(textOf(await turn.call('mouse_move', field))).toContain('still changing');
  });

  test('zoom enlarges a region, and wait ends with a picture', async () => {
    const zoomed = pictureOf(await turn.call('zoom', { region: [50, 320, 150, 370] }));
    expect([zoomed.width, zoomed.height]).toEqual([300, 150]);
    expect([isNear(zoomed.at(100, 75), [255, 255, 255]), isNear(zoomed.at(200, 75), [0, 0, 255])]).toEqual([
      true,
      true,
    ]);
    expect(pictureOf(await turn.call('wait', { duration: 0.1 })).width).toBe(1024);
  });

  test.each([
    ['left_click', { coordinate: [1024, 10] }, 'not on a display'],
    ['left_click', { coordinate: [1] }, 'Invalid input'],
    ['left_click', { coordinate: [5, 5], text: 'Delete' }, 'Only ctrl'],
    ['zoom', { region: [300, 300, 100, 100] }, 'top left first'],
    ['key', { text: 'hello world' }, 'is not a key'],
    ['key', { text: 'ctrl+' }, 'is not a key'],
    ['type', { text: 'a\u001bb' }, 'Control characters'],
    ['type', { text: 'a'.repeat(20_001) }, 'At most 20000'],
    ['wait', { duration: 1e6 }, 'Invalid input'],
    ['constructor', {}, 'no computer action'],
  ])('a bad %s is refused with a reason and sends nothing', async (name, input, reason) => {
    await expect(turn.call(name, input)).rejects.toThrow(reason);
    expect(await app.page.evaluate('seen')).toEqual([]);
  });
});
