import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createScreen, helperPath } from '../../src/screen/node/screen';
import { startDesktop } from './support/desktop';
import { describeWithDesktop, pointAt, startTurn, useInstalledHelper } from './support/rig';

const status = () => createScreen().status();

describe('a helper that cannot be used', () => {
  const testOnUnix = process.platform === 'win32' ? test.skip : test;
  beforeEach(() => void (process.env.CONSILIENCE_DATA_DIR = mkdtempSync(join(tmpdir(), 'consilience-screen-'))));
  afterEach(() => rmSync(process.env.CONSILIENCE_DATA_DIR!, { recursive: true }));

  function install(script: string, mode = 0o755) {
    mkdirSync(dirname(helperPath()));
    writeFileSync(helperPath(), `#!/bin/sh\n${script}\n`, { mode });
  }

  test('missing: settings and the model are both told', async () => {
    expect(await status()).toEqual({ problems: ['helper-missing'] });
    // Before there is anything to put on a card.
    await expect(startTurn().prepare('screenshot')).rejects.toThrow(/helper-missing.*settings/);
  });

  testOnUnix('of another version', async () => {
    install(`echo '{"type":"hello","version":0,"problems":[]}'; cat > /dev/null`);
    expect((await status()).problems).toEqual(['helper-outdated']);
    await expect(startTurn().call('screenshot')).rejects.toThrow('helper-outdated');
  });

  testOnUnix.each([
    ['echo "no libX11" >&2; exit 1', 0o755, 'no libX11'],
    ['echo garbage; exec cat', 0o755, 'unexpectedly'],
    ['', 0o644, 'EACCES'],
  ])('broken: %s', async (script, mode, detail) => {
    install(script, mode);
    expect(await status()).toMatchObject({ problems: ['helper-broken'], detail: expect.stringContaining(detail) });
    await expect(startTurn().call('screenshot')).rejects.toThrow(detail);
  });

  testOnUnix('is never given an API key', async () => {
    process.env.CONSILIENCE_API_KEY = 'dummy';
    install('echo "key=[$CONSILIENCE_API_KEY]" >&2; exit 1');
    expect((await status()).detail).toContain('key=[]');
  });
});

describeWithDesktop('the installed helper', () => {
  useInstalledHelper();

  test('is ready on X11, and refuses Wayland or no display', async () => {
    const desktop = await startDesktop([[640, 480]]);
    try {
      pointAt(desktop);
      expect((await status()).problems).toEqual([]);
      process.env.XDG_SESSION_TYPE = 'wayland';
      expect((await status()).problems).toEqual(['wayland']);
      await expect(startTurn().call('screenshot')).rejects.toThrow('wayland');
      process.env.XDG_SESSION_TYPE = 'x11';
      delete process.env.DISPLAY;
      expect((await status()).problems).toEqual(['no-display']);
    } finally {
      await desktop.close();
    }
  });
});
