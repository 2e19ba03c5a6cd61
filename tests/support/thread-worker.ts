import { resolveObjectURL } from 'node:buffer';
import { Worker } from 'node:worker_threads';
import { FROM_CHROMIUM_114 } from './renderer';

type Listener = (event: object) => void;

const prelude = `${FROM_CHROMIUM_114}
const { parentPort } = require('node:worker_threads');
globalThis.self = globalThis;
globalThis.postMessage = (message, transfer) => parentPort.postMessage(message, transfer);
globalThis.addEventListener = (type, listener) => parentPort.addEventListener(type, listener);
globalThis.removeEventListener = (type, listener) => parentPort.removeEventListener(type, listener);
Object.defineProperty(globalThis, 'onmessage', { set: (listener) => addEventListener('message', listener) });
`;

/** A Web Worker for a Blob's address, on a Node thread. */
export class ThreadWorker {
  private readonly listeners = { message: new Set<Listener>(), error: new Set<Listener>() };
  private readonly thread: Promise<Worker>;

  constructor(url: string) {
    this.thread = resolveObjectURL(url)!
      .text()
      .then((source) => {
        const thread = new Worker(`${prelude}\n${source}`, { eval: true, execArgv: [] });
        thread.on('message', (data) => [...this.listeners.message].forEach((listener) => listener({ data })));
        thread.on('error', (error) => {
          if (this.listeners.error.size === 0) throw error;
          this.listeners.error.forEach((listener) => listener({ error, message: error.message }));
        });
        thread.unref();
        return thread;
      });
  }

  addEventListener(type: 'message' | 'error', listener: Listener) {
    this.listeners[type]?.add(listener);
  }

  removeEventListener(type: 'message' | 'error', listener: Listener) {
    this.listeners[type]?.delete(listener);
  }

  postMessage(message: unknown, transfer: any[] = []) {
    void this.thread.then((thread) => thread.postMessage(message, transfer));
  }

  terminate() {
    void this.thread.then((thread) => thread.terminate());
  }
}
