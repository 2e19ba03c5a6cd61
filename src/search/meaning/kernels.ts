/** The functions of `kernels.wat`, which describes them. */
interface Exports {
  memory: WebAssembly.Memory;
  quantize(from: number, rows: number, width: number, to: number, scales: number): void;
  multiply(
    ...args: [
      ...a: [values: number, scales: number, rows: number],
      ...b: [values: number, scales: number, rows: number],
      ...rest: [width: number, bias: number, out: number, stride: number],
    ]
  ): void;
  softmax(values: number, rows: number, width: number, factor: number): void;
  gelu(values: number, size: number, spare: number): void;
  dot: (query: number, vector: number, count: number) => number;
}

export interface Kernels extends Exports {
  /** Grows the memory to this size at least. That detaches every view of it. */
  reserve(bytes: number): void;
}

const PAGE_BYTES = 2 ** 16;

export async function loadKernels(binary: Uint8Array<ArrayBuffer>): Promise<Kernels> {
  const exports = (await WebAssembly.instantiate(binary)).instance.exports as unknown as Exports;
  const { memory } = exports;
  const reserve = (bytes: number): void => {
    if (bytes > memory.buffer.byteLength) memory.grow(Math.ceil((bytes - memory.buffer.byteLength) / PAGE_BYTES));
  };
  return { ...exports, reserve };
}
