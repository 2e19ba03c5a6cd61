import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, Outcome } from '../../helper/protocol';
import { pillText } from '../../src/i18n/screen';
import { startHelper } from '../../src/screen/node/helper-process';
import { LAMP, startApplication, type Application } from '../../tests/helper/support/application';
import { decodeJpeg, missingPrograms, startDesktop, type TestDesktop } from '../../tests/helper/support/desktop';
import { buildHelper } from '../helper-build';
import { median, timeMs, type Result, type Suite } from './benchmark';

const FULL_HD: [number, number] = [1920, 1080];
const SCALE = 1366 / 1920;
const [SHOTS, CLICKS, LATE_CLICKS] = [15, 5, 3];
/** The reference demo waits this long after every action, whatever the application does. */
const REFERENCE_SLEEP_MS = 2000;
const GLOW_SECONDS = 10;
const CPU_BUDGET_PERCENT = 5;

interface Stage {
  desktop: TestDesktop;
  app: Application;
  folder: string;
}

/** The method of Anthropic's reference demo: scrot, then convert, then base64. */
async function referenceShot({ desktop, folder }: Stage): Promise<string> {
  const file = join(folder, 'shot.png');
  await desktop.run('scrot', '-o', '-p', file);
  await desktop.run('convert', file, '-resize', '1366x768!', file);
  return readFileSync(file).toString('base64');
}

async function referenceClick(stage: Stage): Promise<string> {
  await stage.desktop.run('xdotool', 'mousemove', `${LAMP.x}`, `${LAMP.y}`, 'click', '1');
  await sleep(REFERENCE_SLEEP_MS);
  return referenceShot(stage);
}

async function withHelper<T>(use: (act: (action: Action) => Promise<Outcome>) => Promise<T>): Promise<T> {
  const helper = startHelper(await buildHelper());
  const act = (action: Action): Promise<Outcome> =>
    helper.request({ type: 'act', action, host: { program: process.execPath, title: '' } });
  try {
    await helper.hello;
    await helper.request({ type: 'begin', labels: { acting: pillText.acting(), waiting: pillText.waiting() } });
    await act({ type: 'screenshot' });
    return await use(act);
  } finally {
    helper.close();
    await helper.exited;
  }
}

async function repeat<T>(times: number, measure: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < times) results.push(await measure());
  return results;
}

async function* shots(stage: Stage): AsyncIterable<Result> {
  const runs = await withHelper((act) =>
    repeat(SHOTS, async () => {
      // By turns, so that a busy moment on the machine hits both.
      const reference = await timeMs(() => referenceShot(stage));
      const start = performance.now();
      return { ...(await act({ type: 'screenshot' })).ms, whole: performance.now() - start, reference };
    }),
  );
  const result = (name: string, part: keyof (typeof runs)[number]): Result => ({
    name,
    ours: median(runs.map((run) => run[part])),
    baseline: median(runs.map((run) => run.reference)),
    unit: 'ms',
  });
  // Capture, scale and encode; hiding the glow; and the round trip, which also proves first that the glow is up.
  yield* [result('screen-shot', 'picture'), result('screen-hide-glow', 'hide'), result('screen-shot-whole', 'whole')];
}

/** A click and the picture after it. It counts only if the picture shows the reaction. */
async function clicks(stage: Stage, name: string, reactAfterMs: number, times: number): Promise<Result> {
  await stage.app.page.evaluate(`reactAfterMs = ${reactAfterMs}`);
  const baseline = median(await repeat(times, () => timeMs(() => referenceClick(stage))));
  const at = { x: Math.round(LAMP.x * SCALE), y: Math.round(LAMP.y * SCALE) };
  const isGreen = ({ jpeg }: Outcome): boolean => (decodeJpeg(jpeg).at(at.x, at.y)[1] ?? 0) > 128;
  const ours = await withHelper((act) =>
    repeat(times, async () => {
      const wasGreen = isGreen(await act({ type: 'screenshot' }));
      const start = performance.now();
      const outcome = await act({ type: 'click', button: 'left', count: 1, at });
      const ms = performance.now() - start;
      if (isGreen(outcome) === wasGreen) throw new Error(`${name}: the picture missed the application's reaction.`);
      return ms;
    }),
  );
  const note = `${REFERENCE_SLEEP_MS} ms of the baseline is its fixed sleep`;
  return { name, ours: median(ours), baseline, unit: 'ms', note };
}

/** Processor time of the helper, the one child of this process that runs its executable, in hundredths of a second. */
function helperTicks(): number {
  const children = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, 'utf8').trim().split(' ');
  const stats = children.map((pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(' '));
  const helper = stats.find((fields) => fields[1]?.startsWith('(consilience'));
  return Number(helper?.[13]) + Number(helper?.[14]);
}

async function glowCost(name: string): Promise<Result> {
  const ours = await withHelper(async () => {
    await sleep(1000);
    const before = helperTicks();
    await sleep(GLOW_SECONDS * 1000);
    return (helperTicks() - before) / GLOW_SECONDS;
  });
  return { name, ours, baseline: CPU_BUDGET_PERCENT, unit: '% of a core' };
}

async function* onDesktop(
  monitors: [number, number][],
  run: (desktop: TestDesktop) => AsyncIterable<Result>,
): AsyncIterable<Result> {
  const desktop = await startDesktop(monitors);
  Object.assign(process.env, { DISPLAY: desktop.env.DISPLAY, XDG_SESSION_TYPE: 'x11', WAYLAND_DISPLAY: '' });
  try {
    yield* run(desktop);
  } finally {
    await desktop.close();
  }
}

async function* latencies(desktop: TestDesktop, wanted: (name: string) => boolean): AsyncIterable<Result> {
  const stage = { desktop, app: await startApplication(desktop), folder: mkdtempSync(join(tmpdir(), 'screen-')) };
  try {
    // A blank page would flatter both encoders.
    const prose = 'A page of ordinary text, as most windows show. 画面の多くは文字です。'.repeat(120);
    await stage.app.page.evaluate(`document.body.append(${JSON.stringify(prose)})`);
    if (SHOT_NAMES.some(wanted)) yield* shots(stage);
    if (wanted('screen-click')) yield await clicks(stage, 'screen-click', 0, CLICKS);
    if (wanted('screen-click-late')) yield await clicks(stage, 'screen-click-late', 1200, LATE_CLICKS);
  } finally {
    await stage.app.close();
    rmSync(stage.folder, { recursive: true });
  }
}

/** Each on two monitors. */
const GLOWS: { name: string; monitor: [number, number]; dpi: number }[] = [
  { name: 'screen-glow-cpu', monitor: FULL_HD, dpi: 96 },
  { name: 'screen-glow-cpu-4k', monitor: [3840, 2160], dpi: 192 },
];
const SHOT_NAMES = ['screen-shot', 'screen-hide-glow', 'screen-shot-whole'];
const LATENCY_NAMES = [...SHOT_NAMES, 'screen-click', 'screen-click-late'];

export default {
  names: [...LATENCY_NAMES, ...GLOWS.map(({ name }) => name)],
  async *run(wanted) {
    const missing = missingPrograms(['scrot']);
    if (missing.length > 0) return console.error(`The screen benchmarks need Linux with ${missing.join(', ')}.`);
    if (LATENCY_NAMES.some(wanted)) yield* onDesktop([FULL_HD], (desktop) => latencies(desktop, wanted));
    for (const { name, monitor, dpi } of GLOWS.filter((glow) => wanted(glow.name))) {
      yield* onDesktop([monitor, monitor], async function* (desktop) {
        await desktop.run(
          'xprop',
          '-root',
          '-f',
          'RESOURCE_MANAGER',
          '8s',
          '-set',
          'RESOURCE_MANAGER',
          `Xft.dpi: ${dpi}`,
        );
        yield await glowCost(name);
      });
    }
  },
} satisfies Suite;
