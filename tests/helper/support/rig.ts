import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installHelper } from '../../../scripts/helper-build';
import { pillText, screenActionText } from '../../../src/i18n/screen';
import { createScreen, helperPath } from '../../../src/screen/node/screen';
import { computerTool } from '../../../src/screen/tool';
import type { Content, ToolOutput } from '../../../src/tools/tool';
import { decodeJpeg, missingPrograms, type Pixels, type TestDesktop } from './desktop';

/** `describe`, or a skipped one that says what to install. */
export function describeWithDesktop(name: string, body: () => void) {
  const missing = missingPrograms();
  if (missing.length === 0) return describe(name, body);
  process.stderr.write(
    `Skipped "${name}": it needs Linux with ${missing.join(', ')}. See docs/reference/screen-control.md.\n`,
  );
  describe.skip(name, body);
}

/** Builds the executable and installs it in a data folder that lasts as long as the enclosing `describe`. */
export function useInstalledHelper() {
  let folder: string;
  beforeAll(async () => {
    folder = process.env.CONSILIENCE_DATA_DIR = mkdtempSync(join(tmpdir(), 'consilience-screen-'));
    await installHelper();
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
}

export function pointAt(desktop: TestDesktop) {
  Object.assign(process.env, { DISPLAY: desktop.env.DISPLAY, XDG_SESSION_TYPE: 'x11' });
  delete process.env.WAYLAND_DISPLAY;
}

/** The real tool, client and executable, called as the gate calls them. */
export function startTurn(hostTitle = 'The chat') {
  const screen = createScreen();
  const labels = { acting: pillText.acting(), waiting: pillText.waiting() };
  const tool = computerTool({
    screen,
    labels,
    actionNames: screenActionText,
    onUnavailable() {},
    hostTitle: () => hostTitle,
  });
  const stop = new AbortController();
  const prepare = (name: string, input: object = {}, chatId = 'chat') =>
    tool.prepare(input, {
      chatId,
      name,
      signal: stop.signal,
      versionSeen: () => undefined,
      userWrote: () => false,
      webSources: [],
      seenPaths: [],
    });
  const context = { progress() {}, async authorize() {}, stopTurn: () => stop.abort(), leftOut: [], approved: true };
  return {
    stop,
    prepare,
    call: async (name: string, input?: object) => (await prepare(name, input)).run(context),
    card: (waiting: boolean) => tool.onCardWaiting!(waiting),
    end: () => tool.onTurnEnd!('chat'),
  };
}

export const pictureOf = (output: ToolOutput) =>
  decodeJpeg((output.content.at(-1) as Extract<Content, { type: 'image' }>).base64);

export const textOf = (output: ToolOutput) => output.content.map((part) => ('text' in part ? part.text : '')).join('');

export const AMBER = [255, 176, 32];

export const isNear = (colour: number[], expected: number[]) =>
  colour.length === 3 && colour.every((value, index) => Math.abs(value - expected[index]) <= 12);

const isColourful = (colour: number[]) => Math.max(...colour) - Math.min(...colour) > 80;

/** What the middle of each edge of each monitor shows. */
export function rimOf(pixels: Pixels, monitors: [number, number][]) {
  let left = 0;
  const colours = monitors.flatMap(([width, height]) => {
    const x = (left += width) - width;
    const points = [
      [x + width / 2, 0],
      [x + width / 2, height - 1],
      [x, height / 2],
      [x + width - 1, height / 2],
    ];
    return points.map((point) => pixels.at(point[0], point[1]));
  });
  const all = (test: (colour: number[]) => boolean) => colours.every(test);
  const state = all((one) => isNear(one, AMBER))
    ? 'amber'
    : all((one) => isColourful(one) && !isNear(one, AMBER))
      ? 'glow'
      : all((one) => !isColourful(one))
        ? 'none'
        : 'mixed';
  return { colours, state };
}

/** The helper that this very process started. */
export function helperPid() {
  const children = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, 'utf8').trim().split(' ');
  return Number(children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(helperPath())));
}
