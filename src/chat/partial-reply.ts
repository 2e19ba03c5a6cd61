import type { Block } from '../model/message';
import type { ChatFiles } from './chat-files';
import type { EventOf } from './events';
import { parseLine } from './log-format';

const SAVE_EVERY_MS = 500;

export interface StreamingReply {
  id: string;
  turnId: string;
  setup: string;
  destination?: string;
  blocks: readonly Block[];
}

/** One line of the file: the reply's text from the offset `from` on. */
type Chunk = Omit<StreamingReply, 'blocks'> & { at: number; from: number; text: string };

/** The API splits a paragraph at each citation; any other block between two texts separates them. */
const paragraphsOf = (blocks: readonly Block[]): string =>
  blocks
    .map((block, index) => (block.type === 'text' ? block.text : blocks[index - 1]?.type === 'text' ? '\n\n' : ''))
    .join('');

/** Saves a reply's text as it arrives. Each chunk is written once, beside the log, until the log has the reply. */
export class PartialReply {
  private pending: { reply: StreamingReply; since: number; timer: number } | null = null;
  private written: { id: string; text: string } | null = null;
  private hasFile = false;

  /** `enqueue` runs a write in turn with the log's own. */
  constructor(
    private readonly files: ChatFiles,
    private readonly chatId: string,
    private readonly enqueue: (write: () => Promise<void>) => void,
  ) {}

  update(reply: StreamingReply): void {
    this.pending ??= { reply, since: Date.now(), timer: window.setTimeout(() => this.save(), SAVE_EVERY_MS) };
    this.pending.reply = reply;
    // Timers are throttled in a hidden window.
    if (Date.now() - this.pending.since >= SAVE_EVERY_MS) this.save();
  }

  /** What a crash left of a reply. */
  async read(): Promise<{ turnId: string; message: EventOf<'assistant-message'> } | null> {
    const lines = await this.files.readPartial(this.chatId).catch(() => '');
    this.hasFile = lines !== '';
    const chunks = lines
      .split('\n')
      .map((line) => parseLine<Chunk>(line))
      .filter((chunk): chunk is Chunk => typeof chunk?.text === 'string');
    const last = chunks.at(-1);
    if (!last) return null;
    const { id, turnId, setup, destination, at } = last;
    const text = chunks.reduce((sofar, chunk) => sofar.slice(0, chunk.from) + chunk.text, '').toWellFormed();
    const content: Block[] = [{ type: 'text', text }];
    return { turnId, message: { type: 'assistant-message', id, setup, destination, content, times: [], at } };
  }

  /** No more text is coming. The file is removed if `isLogged` holds after the writes that are under way. */
  end(isLogged: () => boolean): void {
    this.cancelSave();
    this.enqueue(async () => {
      if (!this.hasFile || !isLogged()) return;
      [this.hasFile, this.written] = [false, null];
      // One that is left behind does no harm.
      await this.files.removePartial(this.chatId).catch(() => {});
    });
  }

  private cancelSave(): void {
    window.clearTimeout(this.pending?.timer);
    this.pending = null;
  }

  private save(): void {
    if (!this.pending) return;
    const { blocks, ...reply } = this.pending.reply;
    const text = paragraphsOf(blocks);
    this.cancelSave();
    this.enqueue(async () => {
      const { written } = this;
      // A request that is tried again starts its text afresh.
      const from = written?.id === reply.id && text.startsWith(written.text) ? written.text.length : 0;
      if (from === text.length) return;
      const chunk: Chunk = { ...reply, at: Date.now(), from, text: text.slice(from) };
      this.hasFile = true;
      // A full disk is reported by the log. The line break comes first, in case the last write was cut short.
      await this.files.appendPartial(this.chatId, `\n${JSON.stringify(chunk)}`).then(
        () => (this.written = { id: reply.id, text }),
        () => {},
      );
    });
  }
}
