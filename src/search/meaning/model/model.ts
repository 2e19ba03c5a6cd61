import { loadKernels } from '../kernels';
import { Encoder, MAX_TOKENS } from './encoder';
import { TOKENIZER, WEIGHTS } from './files';
import { Tensors, type ByteRange } from './tensors';
import { Tokenizer, type TokenizerFile } from './tokenizer';

export type ReadModel = (name: string, ranges: ByteRange[]) => Promise<Uint8Array>;

export type Embed = (text: string) => Promise<Float32Array>;

export async function loadModel(kernels: Uint8Array<ArrayBuffer>, read: ReadModel): Promise<Embed> {
  const json = new TextDecoder().decode(await read(TOKENIZER.name, [[0, TOKENIZER.size]]));
  const tokenizer = new Tokenizer(JSON.parse(json) as TokenizerFile);
  const tensors = await Tensors.open((ranges) => read(WEIGHTS.name, ranges));
  const encoder = await Encoder.load(await loadKernels(kernels), tensors);
  return (text) => encoder.encode(tokenizer.encode(text, MAX_TOKENS));
}
