/** One worker holds the index, and each of the others a copy of the model. */
import { expose, proxy, transfer, type ProxyMarked } from 'comlink';
import { loadKernels } from './kernels';
import { loadModel, type Embed, type ReadModel } from './model/model';
import { PassageIndex } from './passage-index';
import { Vectors } from './vectors';

class HostedIndex extends PassageIndex {
  /** Handed over, since copying it would hold up the window. */
  override snapshot(): Uint8Array {
    const bytes = super.snapshot();
    return transfer(bytes, [bytes.buffer]);
  }
}

const host = {
  openIndex: async (kernels: Uint8Array<ArrayBuffer>, model: string): Promise<PassageIndex & ProxyMarked> =>
    proxy(new HostedIndex(new Vectors(await loadKernels(kernels)), model)),
  openModel: async (kernels: Uint8Array<ArrayBuffer>, read: ReadModel): Promise<{ embed: Embed } & ProxyMarked> =>
    proxy({ embed: await loadModel(kernels, read) }),
};

export type MeaningHost = typeof host;

expose(host);
