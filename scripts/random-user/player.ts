/** The process that plays sequences. It is one of its own because it replaces the timers, and may hang. */
import '../../tests/support/dom';
import { readFileSync } from 'node:fs';
import { expose } from 'comlink';
import { endpointOf } from '../soak/endpoint';
import { watchSignals } from './commands';
import { type Outcome, play, type Setup, shrink, uncaught } from './sequence';
import { keepToOwnServers } from './sockets';
import { takeOverTime } from './time';

const setup = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as Setup;

const player = {
  play: (seed: number): Promise<Outcome> => play(setup, seed),
  shrink: (failed: Outcome): Promise<Outcome> => shrink(setup, failed),
  bytes: (): number => process.memoryUsage.rss(),
};

export type Player = typeof player;

takeOverTime();
watchSignals();
keepToOwnServers((error) => uncaught.push(error));
// Nothing is laid out, and working out styles for the editor is slow.
window.getComputedStyle = globalThis.getComputedStyle = (element) => (element as HTMLElement).style;
// Node's own holds on to every dead app.
AbortSignal.any = (signals) => {
  const controller = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) controller.abort(signal.reason);
    signal.addEventListener('abort', () => controller.abort(signal.reason), { once: true });
  }
  return controller.signal;
};
Object.assign(window.HTMLElement.prototype, { showPopover() {} });
// A full disk makes the plugin complain, as it should.
Object.assign(console, { warn() {}, error() {} });
process.on('uncaughtException', (error) => uncaught.push(error));
process.on('disconnect', () => process.exit());
expose(player, endpointOf(process));
