/** A BERT encoder of 384 dimensions, whose vector for a text is that of its first token. */
import type { Kernels } from '../kernels';
import type { Tensors } from './tensors';

export const MAX_TOKENS = 512;
const WIDTH = 384;
const INNER_WIDTH = 1536;
const HEAD_WIDTH = 32;
/** XLM-RoBERTa counts positions from here. */
const FIRST_POSITION = 2;
const EPSILON = 1e-12;
/** The kernels take rows in groups of eight, or on the left of a product in half groups. */
const GROUP = 8;
const FLOAT = 4;
/** The table of all tokens is nine tenths of the model. It stays on disk, and this many rows are kept at hand. */
const MAX_CACHED_TOKENS = 16_000;

/** Where a quantized matrix lies in the kernels' memory. */
interface Matrix {
  values: number;
  scales: number;
  rows: number;
  width: number;
}

interface Linear extends Matrix {
  bias: number;
}

interface Norm {
  weight: Float32Array;
  bias: Float32Array;
}

interface Layer {
  query: Linear;
  key: Linear;
  value: Linear;
  mix: Linear;
  mixNorm: Norm;
  widen: Linear;
  narrow: Linear;
  narrowNorm: Norm;
}

/** The rows that belong to the attention head which starts at `first`. */
const headOf = ({ values, scales, width, bias }: Linear, first: number): Linear => ({
  values: values + 2 * first * width,
  scales: scales + FLOAT * first,
  bias: bias + FLOAT * first,
  rows: HEAD_WIDTH,
  width,
});

export class Encoder {
  private used = 0;
  private readonly layers: Layer[] = [];
  private readonly tokens = new Map<number, Float32Array>();
  private positions: Float32Array = new Float32Array();
  private firstNorm: Norm = { weight: this.positions, bias: this.positions };

  private readonly hidden = this.allocate(MAX_TOKENS * WIDTH);
  private readonly context = this.allocate(MAX_TOKENS * WIDTH);
  /** Each product lands here, and is quantized or added to `hidden` before the next. */
  private readonly product = this.allocate(MAX_TOKENS * INNER_WIDTH);
  private readonly spare = this.allocate(INNER_WIDTH);
  private readonly zeros = this.allocate(MAX_TOKENS);
  private readonly mask = this.allocate(MAX_TOKENS);
  private readonly rooms = {
    input: this.room(MAX_TOKENS, INNER_WIDTH),
    keys: this.room(MAX_TOKENS, HEAD_WIDTH),
    values: this.room(HEAD_WIDTH, MAX_TOKENS),
    attention: this.room(MAX_TOKENS, MAX_TOKENS),
  };

  private constructor(
    private readonly kernels: Kernels,
    private readonly tensors: Tensors,
  ) {}

  static async load(kernels: Kernels, tensors: Tensors): Promise<Encoder> {
    const encoder = new Encoder(kernels, tensors);
    await encoder.loadWeights();
    return encoder;
  }

  /** The vector is not normalised. */
  async encode(ids: readonly number[]): Promise<Float32Array> {
    const tokens = await this.tokenVectors(ids);
    const rows = Math.ceil(ids.length / GROUP) * GROUP;
    this.floats(this.mask, rows).fill(0).fill(-1e9, ids.length);
    this.floats(this.hidden, rows * WIDTH).set(this.positions.subarray(0, rows * WIDTH));
    const added = this.floats(this.product, rows * WIDTH).fill(0);
    tokens.forEach((token, at) => added.set(token, at * WIDTH));
    this.addAndNormalize(rows, this.firstNorm);
    // Of the last layer only the first token's output is used.
    for (const layer of this.layers) this.apply(layer, rows, layer === this.layers.at(-1) ? GROUP / 2 : rows);
    return this.floats(this.hidden, WIDTH).slice();
  }

  /** Updates the first `outputs` of the rows of `hidden`. */
  private apply(layer: Layer, rows: number, outputs: number): void {
    const { kernels, product, rooms } = this;
    const input = this.quantize(this.hidden, rooms.input, rows, WIDTH);
    for (let first = 0; first < WIDTH; first += HEAD_WIDTH) {
      const value = headOf(layer.value, first);
      this.multiply(input, headOf(layer.key, first));
      const keys = this.quantize(product, rooms.keys, rows, HEAD_WIDTH);
      // This order gives the values transposed. Their bias can be added afterwards, since attention sums to 1.
      this.multiply(value, { ...input, bias: this.zeros });
      const values = this.quantize(product, rooms.values, HEAD_WIDTH, rows);
      this.multiply({ ...input, rows: outputs }, headOf(layer.query, first));
      this.multiply(this.quantize(product, rooms.attention, outputs, HEAD_WIDTH), { ...keys, bias: this.mask });
      kernels.softmax(product, outputs, FLOAT * rows, Math.LOG2E / Math.sqrt(HEAD_WIDTH));
      const attention = this.quantize(product, rooms.attention, outputs, rows);
      this.multiply(attention, { ...values, bias: value.bias }, this.context + FLOAT * first, WIDTH);
    }
    this.multiply(this.quantize(this.context, rooms.input, outputs, WIDTH), layer.mix);
    this.addAndNormalize(outputs, layer.mixNorm);
    this.multiply(this.quantize(this.hidden, rooms.input, outputs, WIDTH), layer.widen);
    const rowSize = FLOAT * INNER_WIDTH;
    for (let row = 0; row < outputs; row++) kernels.gelu(product + row * rowSize, rowSize, this.spare);
    this.multiply(this.quantize(product, rooms.input, outputs, INNER_WIDTH), layer.narrow);
    this.addAndNormalize(outputs, layer.narrowNorm);
  }

  /** hidden = LayerNorm(hidden + product) */
  private addAndNormalize(rows: number, { weight, bias }: Norm): void {
    const [hidden, added] = [this.floats(this.hidden, rows * WIDTH), this.floats(this.product, rows * WIDTH)];
    for (let start = 0; start < hidden.length; start += WIDTH) {
      let [sum, squares] = [0, 0];
      for (let at = start; at < start + WIDTH; at++) {
        const value = (hidden[at] = (hidden[at] ?? 0) + (added[at] ?? 0));
        sum += value;
        squares += value * value;
      }
      const mean = sum / WIDTH;
      const scale = 1 / Math.sqrt(squares / WIDTH - mean * mean + EPSILON);
      for (let at = 0; at < WIDTH; at++)
        hidden[start + at] = ((hidden[start + at] ?? 0) - mean) * scale * (weight[at] ?? 0) + (bias[at] ?? 0);
    }
  }

  private quantize(from: number, room: Matrix, rows: number, width: number): Matrix {
    this.kernels.quantize(from, rows, FLOAT * width, room.values, room.scales);
    return { ...room, rows, width };
  }

  private multiply(a: Matrix, b: Linear, out = this.product, outWidth = b.rows): void {
    const [width, stride] = [FLOAT * a.width, FLOAT * outWidth];
    this.kernels.multiply(a.values, a.scales, a.rows, b.values, b.scales, b.rows, width, b.bias, out, stride);
  }

  private async tokenVectors(ids: readonly number[]): Promise<Float32Array[]> {
    const known = new Map(ids.map((id) => [id, this.tokens.get(id)]));
    const missing = [...known.keys()].filter((id) => !known.get(id));
    if (missing.length > 0) {
      const rows = await this.tensors.rows('embeddings.word_embeddings.weight', missing);
      if (this.tokens.size > MAX_CACHED_TOKENS) this.tokens.clear();
      rows.forEach((row, at) => [known, this.tokens].forEach((map) => map.set(missing[at] ?? 0, row)));
    }
    return ids.flatMap((id) => known.get(id) ?? []);
  }

  private async loadWeights(): Promise<void> {
    const { tensors } = this;
    const norm = async (name: string): Promise<Norm> => ({
      weight: await tensors.whole(`${name}.weight`),
      bias: await tensors.whole(`${name}.bias`),
    });
    const linear = async (name: string): Promise<Linear> => {
      const { weight, bias } = await norm(name);
      const [rows, width] = [bias.length, weight.length / bias.length];
      const matrix = { ...this.room(rows, width), bias: this.allocate(rows) };
      this.floats(matrix.bias, rows).set(bias);
      this.floats(this.product, weight.length).set(weight);
      this.quantize(this.product, matrix, rows, width);
      return matrix;
    };
    const type = await tensors.whole('embeddings.token_type_embeddings.weight');
    this.positions = (await tensors.whole('embeddings.position_embeddings.weight'))
      .subarray(FIRST_POSITION * WIDTH)
      .map((value, at) => value + (type[at % WIDTH] ?? 0));
    this.firstNorm = await norm('embeddings.LayerNorm');
    while (tensors.has(`encoder.layer.${this.layers.length}.output.dense.weight`)) {
      const layer = `encoder.layer.${this.layers.length}`;
      this.layers.push({
        query: await linear(`${layer}.attention.self.query`),
        key: await linear(`${layer}.attention.self.key`),
        value: await linear(`${layer}.attention.self.value`),
        mix: await linear(`${layer}.attention.output.dense`),
        mixNorm: await norm(`${layer}.attention.output.LayerNorm`),
        widen: await linear(`${layer}.intermediate.dense`),
        narrow: await linear(`${layer}.output.dense`),
        narrowNorm: await norm(`${layer}.output.LayerNorm`),
      });
    }
  }

  private room(rows: number, width: number): Matrix {
    return { values: this.allocate((rows * width) / 2), scales: this.allocate(rows), rows, width };
  }

  private allocate(floats: number): number {
    this.used += FLOAT * floats;
    return this.used - FLOAT * floats;
  }

  private floats(start: number, count: number): Float32Array {
    this.kernels.reserve(this.used);
    return new Float32Array(this.kernels.memory.buffer, start, count);
  }
}
