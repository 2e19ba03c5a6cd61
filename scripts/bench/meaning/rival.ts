/**
 * What Transformers.js does on WASM, with its own tokenizer and runtime: an 8-bit model on one thread, a text at a
 * time. Only the time is used, which depends on the model's shape alone. The multilingual MiniLM and e5-small both have
 * twice the six layers of the English MiniLM, which is a fifth of their size to fetch. So that is run twice, on as many
 * tokens as their vocabulary gives.
 */
import { Tokenizer } from '@huggingface/tokenizers';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOKENIZER } from '../../../src/search/meaning/model/files';
import { fetchFiles, fetchModel } from '../../headless/downloads';
import { timeMs } from '../benchmark';

const MODEL = ['Xenova/all-MiniLM-L6-v2', '751bff37182d3f1213fa05d7196b954e230abad9'] as const;
const WEIGHTS = {
  name: 'onnx/model_quantized.onnx',
  size: 22_972_370,
  sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};
const VOCABULARY_SIZE = 30_522;
const RUNS_FOR_TWELVE_LAYERS = 2;
/** It embeds one passage in this many, as all would take a quarter of an hour. */
const SAMPLE_STEP = 20;

/** The time to embed all the texts, with the model loaded and warm. */
export async function rivalMs(texts: readonly string[]): Promise<number> {
  const { env, InferenceSession, Tensor } = await import('onnxruntime-web');
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(
    readFileSync(join(await fetchFiles(...MODEL, [WEIGHTS]), WEIGHTS.name)),
  );
  const tokenizer = new Tokenizer(
    JSON.parse(readFileSync(join(await fetchModel(), TOKENIZER.name), 'utf8')) as object,
    {},
  );
  async function embed(sample: readonly string[]): Promise<void> {
    for (const { ids } of sample.map((text) => tokenizer.encode(text))) {
      const tensor = (valueOf: (id: number) => number): InstanceType<typeof Tensor> =>
        new Tensor('int64', BigInt64Array.from(ids.map(valueOf), BigInt), [1, ids.length]);
      const input = {
        input_ids: tensor((id) => id % VOCABULARY_SIZE),
        attention_mask: tensor(() => 1),
        token_type_ids: tensor(() => 0),
      };
      for (let run = 0; run < RUNS_FOR_TWELVE_LAYERS; run++) await session.run(input);
    }
  }
  const sample = texts.filter((_, at) => at % SAMPLE_STEP === 0);
  await embed(sample.slice(0, 10));
  const ms = await timeMs(() => embed(sample));
  await session.release();
  return (ms * texts.join('').length) / sample.join('').length;
}
