/**
 * Vectors at one byte a dimension, each under the key of its passage. They lie in the kernels' memory exactly as in
 * their file: the number of dimensions, then records of one size. So adding or erasing one writes only that record.
 */
import type { CachePart } from '../cache';
import type { Kernels } from './kernels';
import type { Patch } from './meaning';

export const MAX_DIMENSIONS = 8192;
/** The query lies before the file's image, at two bytes a dimension. */
const IMAGE = 2 * MAX_DIMENSIONS;
const QUERY_LENGTH = 2 ** 15 - 1;
const FILE_HEADER = 16;
/** Where each field of a record starts. */
const [CHECKSUM, SCALE, KEY, VALUES] = [0, 4, 8, 16];

const padded = (dimensions: number): number => Math.ceil(dimensions / 8) * 8;
const lengthOf = (vector: Float32Array): number =>
  Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;

export const cosine = (a: Float32Array, b: Float32Array): number =>
  a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0) / lengthOf(a) / lengthOf(b);

export class Vectors {
  /** Where in memory each key's record starts. */
  private readonly records = new Map<number, number>();
  private readonly free: number[] = [];
  private end = IMAGE + FILE_HEADER;
  private dimensions = 0;
  private view: DataView;

  constructor(private readonly kernels: Kernels) {
    this.view = new DataView(kernels.memory.buffer);
  }

  /** Takes the file's parts in order. A record that a crash or a full disk left incomplete is dropped. */
  load({ bytes, offset, total }: CachePart): void {
    this.reserve(IMAGE + total);
    new Uint8Array(this.view.buffer).set(bytes, IMAGE + offset);
    if (offset + bytes.length < total) return;
    const dimensions = this.view.getUint32(IMAGE, true);
    if (dimensions === 0 || dimensions > MAX_DIMENSIONS) return;
    this.dimensions = dimensions;
    for (; this.end + this.recordSize <= IMAGE + total; this.end += this.recordSize) {
      const key = this.view.getFloat64(this.end + KEY, true);
      const isWhole = this.view.getUint32(this.end + CHECKSUM, true) === this.checksum(this.end);
      if (isWhole && !this.has(key)) this.records.set(key, this.end);
      else this.free.push(this.end);
    }
  }

  has(key: number): boolean {
    return this.records.has(key);
  }

  /** A vector stays in its record for as long as it is kept. 0 if there is none. */
  recordOf(key: number): number {
    return this.records.get(key) ?? 0;
  }

  put(key: number, vector: Float32Array): Patch[] {
    const patches: Patch[] = [];
    if (this.dimensions === 0) {
      this.view.setUint32(IMAGE, (this.dimensions = vector.length), true);
      patches.push(this.patch(IMAGE, FILE_HEADER));
    }
    this.check(vector);
    const record = this.records.get(key) ?? this.free.pop() ?? this.append();
    const step = vector.reduce((top, value) => Math.max(top, Math.abs(value)), 0) / 127 || 1;
    const rounded = vector.map((value) => Math.round(value / step));
    new Int8Array(this.view.buffer, record + VALUES, padded(vector.length)).fill(0).set(rounded);
    this.view.setFloat32(record + SCALE, 1 / lengthOf(rounded), true);
    this.view.setFloat64(record + KEY, key, true);
    this.view.setUint32(record + CHECKSUM, this.checksum(record), true);
    this.records.set(key, record);
    return [...patches, this.patch(record, this.recordSize)];
  }

  /** Overwrites every other record with zeros. */
  keepOnly(keys: ReadonlySet<number>): Patch[] {
    for (const [key, record] of this.records) {
      if (keys.has(key)) continue;
      this.records.delete(key);
      this.free.push(record);
    }
    const used = this.free.filter((record) => this.view.getFloat64(record + KEY) !== 0);
    return used.map((record) => {
      new Uint8Array(this.view.buffer, record, this.recordSize).fill(0);
      return this.patch(record, this.recordSize);
    });
  }

  /** Points the way of the mean of those that have a vector. */
  sumOf(keys: readonly number[]): Float32Array | undefined {
    const records = keys.flatMap((key) => this.records.get(key) ?? []);
    const { view } = this;
    const sumAt = (at: number): number =>
      records.reduce(
        (sum, record) => sum + view.getInt8(record + VALUES + at) * view.getFloat32(record + SCALE, true),
        0,
      );
    return records.length > 0 ? Float32Array.from({ length: this.dimensions }, (_, at) => sumAt(at)) : undefined;
  }

  /** Gives the cosine of the query and the vector in a record, until this is called again. */
  comparer(query: Float32Array): (record: number) => number {
    if (this.dimensions > 0) this.check(query);
    const [count, factor] = [padded(this.dimensions), QUERY_LENGTH / lengthOf(query)];
    new Int16Array(this.view.buffer, 0, MAX_DIMENSIONS).fill(0).set(query.map((value) => Math.round(value * factor)));
    const [{ dot }, { view }] = [this.kernels, this];
    return (record) => (dot(0, record + VALUES, count) * view.getFloat32(record + SCALE, true)) / QUERY_LENGTH;
  }

  private check({ length }: Float32Array): void {
    if (length === this.dimensions) return;
    throw new Error(
      `The model's vectors now have ${length} dimensions, not ${this.dimensions}. Turn search by meaning off and on.`,
    );
  }

  private get recordSize(): number {
    return VALUES + padded(this.dimensions);
  }

  private append(): number {
    this.reserve((this.end += this.recordSize));
    return this.end - this.recordSize;
  }

  private reserve(bytes: number): void {
    this.kernels.reserve(bytes);
    this.view = new DataView(this.kernels.memory.buffer);
  }

  /** Never that of a record of zeros. */
  private checksum(record: number): number {
    let sum = 1;
    for (let at = record + SCALE; at < record + this.recordSize; at += 4)
      sum = Math.imul(sum ^ (sum >>> 15) ^ this.view.getInt32(at, true), 0x01000193);
    return sum >>> 0;
  }

  private patch(start: number, size: number): Patch {
    return { offset: start - IMAGE, bytes: new Uint8Array(this.view.buffer, start, size).slice() };
  }
}
