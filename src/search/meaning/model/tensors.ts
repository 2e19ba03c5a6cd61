/** The first byte and the length of a part of a file. */
export type ByteRange = [start: number, length: number];

/** Those parts of a file, joined. */
export type ReadRanges = (ranges: ByteRange[]) => Promise<Uint8Array>;

type Header = Record<string, { shape: number[]; data_offsets: [number, number] } | undefined>;

const LENGTH_BYTES = 8;

/** A bfloat16 is the upper half of a float. */
function floatsOf(bytes: Uint8Array): Float32Array {
  const floats = new Uint32Array(new Uint16Array(new Uint8Array(bytes).buffer));
  for (let at = 0; at < floats.length; at++) floats[at] = (floats[at] ?? 0) << 16;
  return new Float32Array(floats.buffer);
}

/** The bfloat16 tensors of a safetensors file, read as they are needed. */
export class Tensors {
  private constructor(
    private readonly read: ReadRanges,
    private readonly header: Header,
    private readonly dataStart: number,
  ) {}

  static async open(read: ReadRanges): Promise<Tensors> {
    const length = new DataView(new Uint8Array(await read([[0, LENGTH_BYTES]])).buffer).getUint32(0, true);
    const header = JSON.parse(new TextDecoder().decode(await read([[LENGTH_BYTES, length]]))) as Header;
    return new Tensors(read, header, LENGTH_BYTES + length);
  }

  has(name: string): boolean {
    return name in this.header;
  }

  async whole(name: string): Promise<Float32Array> {
    const [start, end] = this.entry(name).data_offsets;
    return floatsOf(await this.read([[this.dataStart + start, end - start]]));
  }

  async rows(name: string, indices: readonly number[]): Promise<Float32Array[]> {
    const { shape, data_offsets: offsets } = this.entry(name);
    const width = shape[1] ?? 0;
    const ranges = indices.map((index): ByteRange => [this.dataStart + offsets[0] + 2 * width * index, 2 * width]);
    const floats = floatsOf(await this.read(ranges));
    return indices.map((_, at) => floats.subarray(at * width, (at + 1) * width));
  }

  private entry(name: string): NonNullable<Header[string]> {
    const entry = this.header[name];
    if (!entry) throw new Error(`The model has no tensor ${name}.`);
    return entry;
  }
}
