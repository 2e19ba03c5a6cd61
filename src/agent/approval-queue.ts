import type { Answer, Question } from '../permissions/approval';
import { untilAborted } from '../platform/abort';
import { createQueue } from '../platform/queue';

/** Shows one approval card at a time, however many calls are waiting. */
export class ApprovalQueue {
  private open: { question: Question; resolve: (answer: Answer) => void } | null = null;
  private readonly enqueue = createQueue();

  /** `onWaiting(true)` is awaited before a card shows. */
  constructor(
    private readonly onWaiting: (waiting: boolean) => Promise<void>,
    private readonly onChange: () => void,
  ) {}

  get question(): Question | null {
    return this.open?.question ?? null;
  }

  ask(question: Omit<Question, 'id'>, signal: AbortSignal): Promise<Answer> {
    return this.enqueue(() => this.show({ ...question, id: crypto.randomUUID() }, signal));
  }

  /** Replaces what the waiting card of a review shows. It is still the same card. */
  amend(question: Omit<Question, 'id'>): void {
    const { open } = this;
    if (open && open.question.review === question.review) open.question = { ...question, id: open.question.id };
  }

  /** An answer counts only for the card that it was given on. */
  answer(questionId: string, answer: Answer): void {
    if (this.open?.question.id === questionId) this.open.resolve(answer);
  }

  private async show(question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    try {
      await this.onWaiting(true);
      const answered = new Promise<Answer>((resolve) => (this.open = { question, resolve }));
      this.onChange();
      return await untilAborted(answered, signal);
    } finally {
      this.open = null;
      this.onChange();
      await this.onWaiting(false);
    }
  }
}
