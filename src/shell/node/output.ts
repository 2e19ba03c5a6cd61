const HEAD = 20_000;
const TAIL = 10_000;

const isLowSurrogate = (text: string, index: number): boolean => /[\udc00-\udfff]/.test(text.charAt(index));

/** Keeps the start and the end of a stream of text, in bounded memory and without splitting a character. */
export class BoundedOutput {
  private head = '';
  private tail = '';
  private length = 0;

  /** `onText` is given the start as it arrives. */
  constructor(private readonly onText: (text: string) => void) {}

  add(text: string): void {
    const room = this.tail ? 0 : HEAD - this.head.length;
    const cut = room > 0 && isLowSurrogate(text, room) ? room - 1 : room;
    if (cut > 0) this.onText(text.slice(0, cut));
    this.head += text.slice(0, cut);
    this.tail = (this.tail + text.slice(cut)).slice(-TAIL);
    this.length += text.length;
  }

  text(): string {
    const tail = this.tail.slice(isLowSurrogate(this.tail, 0) ? 1 : 0);
    const missing = this.length - this.head.length - tail.length;
    if (missing === 0) return this.head + tail;
    return `${this.head}\n[${missing} characters left out. Narrow the command to see them.]\n${tail}`;
  }
}
