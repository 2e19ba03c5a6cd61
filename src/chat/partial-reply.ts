import type { Block } from '../model/model';
import type { ChatFiles } from './chat-files';
import type { EventOf } from './events';
import { parseLine } from './log-format';

const SAVE_EVERY_MS = 500;

export interface Arriving {
  id: string;
  turnId: string;
  setup: string;
  blocks: readonly Block[];
}

/** One line of the file: the reply's text from the offset `from` on. */
type Piece = Omit<Arriving, 'blocks'> & { at: number; from: number; text: string };

/** The API splits a paragraph at each citation; any other block between two texts parts them. */
const textOf = (blocks: readonly Block[]): string =>
  blocks
    .map((block, index) => (block.type === 'text' ? block.text : blocks[index - 1]?.type === 'text' ? '\n\n' : ''))
    .join('');

/** Saves a reply's text as it arrives. Each piece is written once, beside the log, until the log has the reply. */
export class PartialReply {
  private waiting: { reply: Arriving; since: number; timer: number } | null = null;
  private written: { id: string; text: string } | null = null;
  private hasFile = false;

  /** `enqueue` runs a write in turn with the log's own. */
  constructor(
    private readonly files: ChatFiles,
    private readonly chatId: string,
    private readonly enqueue: (write: () => Promise<void>) => void,
  ) {}

  update(reply: Arriving): void {
    this.waiting ??= { reply, since: Date.now(), timer: window.setTimeout(() => this.save(), SAVE_EVERY_MS) };
    this.waiting.reply = reply;
    // Timers crawl in a hidden window.
    if (Date.now() - this.waiting.since >= SAVE_EVERY_MS) this.save();
  }

  /** What a crash left of a reply. */
  async read(): Promise<{ turnId: string; message: EventOf<'assistant-message'> } | null> {
    const lines = await this.files.readPartial(this.chatId).catch(() => '');
    this.hasFile = lines !== '';
    const pieces = lines
      .split('\n')
      .map((line) => parseLine<Piece>(line))
      .filter((piece): piece is Piece => typeof piece?.text === 'string');
    const last = pieces.at(-1);
    if (!last) return null;
    const { id, turnId, setup, at } = last;
    const text = pieces.reduce((sofar, piece) => sofar.slice(0, piece.from) + piece.text, '').toWellFormed();
    const blocks: Block[] = [{ type: 'text', text, citations: null }];
    return { turnId, message: { type: 'assistant-message', id, setup, blocks, times: [], at } };
  }

  /** No more text is coming. The file is removed if `isLogged` holds after the writes that are under way. */
  end(isLogged: () => boolean): void {
    this.stopWaiting();
    this.enqueue(async () => {
      if (!this.hasFile || !isLogged()) return;
      [this.hasFile, this.written] = [false, null];
      // One that is left behind does no harm.
      await this.files.removePartial(this.chatId).catch(() => {});
    });
  }

  private stopWaiting(): void {
    window.clearTimeout(this.waiting?.timer);
    this.waiting = null;
  }

  private save(): void {
    if (!this.waiting) return;
    const { blocks, ...reply } = this.waiting.reply;
    const text = textOf(blocks);
    this.stopWaiting();
    this.enqueue(async () => {
      const { written } = this;
      // A request that is tried again starts its text afresh.
      const from = written?.id === reply.id && text.startsWith(written.text) ? written.text.length : 0;
      if (from === text.length) return;
      const piece: Piece = { ...reply, at: Date.now(), from, text: text.slice(from) };
      this.hasFile = true;
      // A full disk is reported by the log. The line break comes first, in case the last write was cut short.
      await this.files.appendPartial(this.chatId, `\n${JSON.stringify(piece)}`).then(
        () => (this.written = { id: reply.id, text }),
        () => {},
      );
    });
  }
}
