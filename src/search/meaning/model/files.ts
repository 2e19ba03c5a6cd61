/** The model that runs on the device. `docs/benchmarks.md` says how it was chosen. */

export interface PinnedFile {
  name: string;
  size: number;
  sha256: string;
}

export const MODEL_NAME = 'ibm-granite/granite-embedding-107m-multilingual';
export const MODEL_REVISION = 'd6cffd338414d6a1c1f5decfad5fec62eebc90d5';

export const TOKENIZER: PinnedFile = {
  name: 'tokenizer.json',
  size: 9_081_382,
  sha256: '7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78',
};

export const WEIGHTS: PinnedFile = {
  name: 'model.safetensors',
  size: 214_000_232,
  sha256: 'ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283',
};

export const MODEL_BYTES = TOKENIZER.size + WEIGHTS.size;
