import type { ScreenControlOptions, ScreenEnd, ScreenSystem } from './screen';

/** One turn's screen control, from its first action to its end. */
export class ScreenSession {
  paused = false;
  end?: ScreenEnd;
  onEscape?: () => void;
  /** Rejects if the helper cannot start. */
  readonly ready: Promise<unknown>;
  private readonly ended: Promise<void>;
  private readonly finished = new AbortController();

  constructor(
    screen: ScreenSystem,
    options: ScreenControlOptions,
    readonly chatId: string,
  ) {
    let onReady = (): void => {};
    const started = new Promise<void>((resolve) => (onReady = resolve));
    const control = screen.control(
      options,
      (event) => (event === 'ready' ? onReady() : (this.paused = true)),
      this.finished.signal,
    );
    this.ready = Promise.race([started, control]);
    this.ended = control.then(
      (end) => {
        this.end = end;
        if (end === 'escape') this.onEscape?.();
      },
      () => void (this.end = 'crashed'),
    );
  }

  /** Resolves once the glow is gone and nothing is held down. */
  finish(): Promise<void> {
    this.finished.abort();
    return this.ended;
  }
}
