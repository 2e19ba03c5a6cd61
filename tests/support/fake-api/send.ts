import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from './compose';
import { errorBody, type Json } from './wire';

export function sendJson(response: ServerResponse, status: number, body: Json | string, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', 'request-id': 'req_fake', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

/** Plays the steps until they end, one of them breaks the response, or the client hangs up. */
export async function sendSteps(response: ServerResponse, steps: Step[]) {
  let pace: { chars: number; ms: number } | undefined;
  let flushed: Promise<unknown> = Promise.resolve();
  const write = (chunk: string | Buffer) => {
    if (!response.headersSent)
      response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': 'req_fake' });
    flushed = new Promise((resolve) => response.write(chunk, resolve));
  };
  const emit = (event: Json) =>
    write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  const inSlices = async (length: number, size: number, send: (from: number, to: number) => void) => {
    for (let from = 0; from < length && !response.destroyed; from += size) {
      send(from, from + size);
      if (pace) await (pace.ms ? sleep(pace.ms) : flushed);
    }
  };

  for (const step of steps) {
    if (response.destroyed) return;
    if (step.kind === 'event') emit(step.event);
    else if (step.kind === 'pace') pace = step;
    else if (step.kind === 'wait') await sleep(step.ms, null, { ref: false });
    else if (step.kind === 'hold') await flushed.then(() => step.pass());
    else if (step.kind === 'slices') {
      const chars = [...step.text];
      await inSlices(chars.length, pace?.chars ?? Math.max(16, Math.ceil(chars.length / 200)), (from, to) =>
        emit(step.event(chars.slice(from, to).join(''))),
      );
    } else if (step.kind === 'recorded') {
      const bytes = Buffer.from(step.sse);
      await inSlices(bytes.length, pace?.chars ?? bytes.length, (from, to) => write(bytes.subarray(from, to)));
    } else {
      if (step.kind === 'error-event') emit(errorBody(step.status, step.message));
      if (step.kind === 'drop') return void flushed.then(() => response.destroy());
      break;
    }
  }
  response.end();
}
