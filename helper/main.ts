import { createInterface } from 'node:readline';
import { Control } from './control';
import type { Platform } from './desktop';
import { loadPlatform } from './load-platform';
import { releaseHeld } from './held';
import { EXIT_ON_ESCAPE, PROTOCOL_VERSION, type Message, type Request, type Results } from './protocol';
import { selfTest } from './self-test';

/** Written in by the build. */
declare const NOTICES: string;

const send = (message: Message): void => void process.stdout.write(`${JSON.stringify(message)}\n`);

/** Exiting guarantees that no further key is sent, and removes the glow. */
const onEscape = (): never => process.exit(EXIT_ON_ESCAPE);

async function serve(platform: Platform): Promise<void> {
  let control: Promise<Control> | undefined;

  async function answer(request: Request): Promise<Results[keyof Results] | void> {
    if (request.type === 'focused') return (await platform.open()).windows.focused();
    if (request.type === 'release') return releaseHeld((await platform.open()).input, request.held);
    if (request.type === 'begin') {
      control ??= platform.open().then((desktop) => Control.begin(desktop, request.labels, send, onEscape));
      const begun = await control;
      return request.returnTo && begun.returnTo(request.returnTo);
    }
    if (!control) throw new Error('Screen control has not begun.');
    if (request.type === 'act') return (await control).act(request.action, request.host);
    if (request.type === 'card') return (await control).setCardWaiting(request.waiting);
    if (request.type === 'resume') return (await control).resume();
    throw new Error('Unknown request.');
  }

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
  process.stdout.on('error', () => process.exit(0));
  send({ type: 'hello', version: PROTOCOL_VERSION, problems: await platform.problems() });
  createInterface({ input: process.stdin })
    .on('close', () => process.exit(0))
    .on('line', (line) => {
      const { id, ...request } = JSON.parse(line) as Request & { id: number };
      answer(request).then(
        (result) => send({ type: 'done', id, result: result ?? undefined }),
        (error: Error) => send({ type: 'failed', id, message: error.message }),
      );
    });
}

async function main([flag]: string[]): Promise<void> {
  if (flag === undefined) return serve(await loadPlatform());
  if (flag === '--self-test') process.exit((await selfTest(await loadPlatform())) ? 0 : 1);
  if (flag === '--licenses') return void process.stdout.write(NOTICES);
  process.stdout.write(
    `The screen helper of Consilience (protocol ${PROTOCOL_VERSION}). The plugin starts it when needed.\n\n` +
      '  --self-test   check permissions, the glow, capture, the pointer, typing and ESC on this computer\n' +
      '  --licenses    print the notices of the software in it\n',
  );
  process.exitCode = flag === '--help' ? 0 : 2;
}

// The plugin shows what was said here, so it is the message alone, without a line of bundled source.
process.on('uncaughtException', (error) => {
  process.stderr.write(`${error.message}\n`);
  process.exit(1);
});
void main(process.argv.slice(2));
