import { expose, proxy, transfer, type ProxyMarked } from 'comlink';
import type { Nearest } from '../search';
import type { ReadNotes } from './corpus';
import { Engine } from './engine';

class HostedEngine extends Engine {
  /** Handed over, since copying a large index would hold up the window. */
  override snapshot(): Uint8Array {
    const bytes = super.snapshot();
    return transfer(bytes, [bytes.buffer]);
  }
}

const host = {
  open: (readNotes: ReadNotes, nearest?: Nearest): Engine & ProxyMarked =>
    proxy(new HostedEngine(readNotes, undefined, nearest)),
};

export type EngineHost = typeof host;

expose(host);
