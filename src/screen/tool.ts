import type { CallContext, Content, Prepared, RunContext, Tool, ToolOutput } from '../tools/tool';
import { parseComputerCall, pointsOf, type ActionNames } from './actions';
import {
  SCREEN_ENDED,
  type ScreenAction,
  type ScreenControlOptions,
  type ScreenOutcome,
  type ScreenProblem,
  type ScreenSystem,
  type ScreenWindow,
} from './screen';
import { ScreenSession } from './session';

interface ComputerOptions {
  screen: ScreenSystem;
  /** The pill's texts in the user's language. */
  labels: ScreenControlOptions['labels'];
  actionNames: ActionNames;
  /** Tells the user why screen control cannot work, and what to do. */
  onUnavailable: (problems: ScreenProblem[]) => void;
  /** The title of the window that shows the chat, now. */
  hostTitle: () => string;
}

const ESCAPED = 'The user pressed ESC to stop screen control. Do not use the screen again unless they ask.';
const BUSY = 'Another chat is controlling the screen. Tell the user, who can try again when it has finished.';
const LOOK_AGAIN =
  'Not executed: the user took the mouse and has now handed it back. The screen may have changed, so take a screenshot first.';

const acts = (action: ScreenAction): boolean => !['screenshot', 'zoom', 'wait'].includes(action.type);

/** There is one screen, so all chats must share one instance. */
export const computerTool = (options: ComputerOptions): Tool => new ComputerTool(options);

class ComputerTool implements Tool {
  readonly name = 'computer';
  readonly toolset = 'computer';
  readonly description = "Looks at the user's screen and operates other applications with the mouse and keyboard.";
  readonly schema = { type: 'object' };

  private latest?: ScreenSession;
  /** A turn that awaits approval to use the screen, and the window that had the focus when its card appeared. */
  private asking?: { chatId: string; returnTo?: ScreenWindow };
  private cardWaiting = false;
  private readonly whenAnswered = new Set<() => void>();

  constructor(private readonly options: ComputerOptions) {}

  async prepare(input: unknown, context: CallContext): Promise<Prepared> {
    const { action, summary } = parseComputerCall(context.name, input, this.options.actionNames);
    const session = this.sessionOf(context.chatId);
    if (!session && this.asking?.chatId !== context.chatId) {
      await this.assertAvailable();
      this.asking = { chatId: context.chatId };
    }
    const resumes = session?.paused === true;
    const shown = acts(action) && { action: summary, points: pointsOf(action) };
    // After a takeover only a screenshot is allowed, since the screen may have changed.
    const effects: Prepared['effects'] = resumes
      ? [{ kind: 'takeover' }]
      : [{ kind: 'screen', acts: acts(action), ...shown }];
    return { summary, effects, run: (run) => this.run(action, resumes, context, run) };
  }

  async onCardWaiting(waiting: boolean): Promise<void> {
    const { latest, asking, options } = this;
    this.cardWaiting = waiting;
    if (latest && !latest.end) {
      await latest.ready.then(
        () => options.screen.setCardWaiting(this.cardWaiting),
        () => {}, // The action that started it reports that.
      );
    } else if (waiting && asking) {
      asking.returnTo = await options.screen.focusedWindow();
    }
    if (!this.cardWaiting) for (const wake of this.whenAnswered) wake();
  }

  async onTurnEnd(chatId: string): Promise<void> {
    const { latest } = this;
    if (this.asking?.chatId === chatId) this.asking = undefined;
    if (latest?.chatId !== chatId) return;
    latest.onEscape = undefined;
    await latest.finish();
    if (this.latest === latest) this.latest = undefined;
  }

  /** Before any card, so that the user is not asked to allow what cannot work. */
  private async assertAvailable(): Promise<void> {
    const { problems, detail } = await this.options.screen.status();
    if (problems.length === 0) return;
    this.options.onUnavailable(problems);
    const message = `Screen control is not available (${problems.join(', ')}). Do not retry; point the user to the settings.`;
    throw new Error(detail ? `${message} ${detail}` : message);
  }

  /** After a crash a turn may start again. After ESC it may not. */
  private sessionOf(chatId: string): ScreenSession | undefined {
    const { latest } = this;
    if (latest?.end === 'escape' && latest.chatId === chatId) throw new Error(ESCAPED);
    if (!latest || latest.end) return undefined;
    if (latest.chatId !== chatId) throw new Error(BUSY);
    return latest;
  }

  private begin(chatId: string): ScreenSession {
    const { screen, labels } = this.options;
    this.latest = new ScreenSession(screen, { labels, returnTo: this.asking?.returnTo }, chatId);
    this.asking = undefined;
    return this.latest;
  }

  private async run(action: ScreenAction, resumes: boolean, call: CallContext, run: RunContext): Promise<ToolOutput> {
    const { screen, hostTitle } = this.options;
    call.signal.throwIfAborted();
    const session = this.sessionOf(call.chatId) ?? this.begin(call.chatId);
    session.onEscape = () => run.stopTurn();
    // Stop ends the helper itself, the quickest way to be sure that no further key follows.
    const finish = (): void => void session.finish();
    call.signal.addEventListener('abort', finish);
    try {
      await session.ready;
      await this.noCardWaiting(call.signal);
      if (resumes) {
        session.paused = false;
        await screen.resume();
        if (acts(action)) throw new Error(LOOK_AGAIN);
      }
      return toOutput(call.name, await screen.act(action, hostTitle()));
    } catch (error) {
      // If it was ESC, the turn is stopped before the model hears of a failure and tries again.
      if ((error as { code?: unknown }).code === SCREEN_ENDED) await session.finish();
      throw error;
    } finally {
      call.signal.removeEventListener('abort', finish);
    }
  }

  /** Also waits for other chats' cards. */
  private async noCardWaiting(signal: AbortSignal): Promise<void> {
    if (this.cardWaiting) await this.options.screen.setCardWaiting(true);
    while (this.cardWaiting && !signal.aborted) {
      await new Promise<void>((wake) => {
        this.whenAnswered.add(wake);
        signal.addEventListener('abort', () => wake(), { once: true });
      });
    }
    this.whenAnswered.clear();
    signal.throwIfAborted();
  }
}

function toOutput(name: string, { jpeg, pointer, notes }: ScreenOutcome): ToolOutput {
  const lines = name === 'cursor_position' ? [`X=${pointer.x},Y=${pointer.y}`, ...notes] : notes;
  const text: Content[] = lines.length > 0 ? [{ type: 'text', text: lines.join('\n') }] : [];
  return { content: [...text, { type: 'image', mediaType: 'image/jpeg', base64: jpeg }], web: ['screen'] };
}
