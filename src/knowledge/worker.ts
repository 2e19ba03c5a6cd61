import { expose, proxy, transfer, type ProxyMarked } from 'comlink';
import { Engine } from './engine';
import type { ReadNotes } from './corpus';

class HostedEngine extends Engine {
  /** Handed over, since copying a large index would hold up the window. */
  override snapshot(): Uint8Array {
    const bytes = super.snapshot();
    return transfer(bytes, [bytes.buffer]);
  }
}

const host = { open: (readNotes: ReadNotes): Engine & ProxyMarked => proxy(new HostedEngine(readNotes)) };

export type EngineHost = typeof host;

expose(host);
