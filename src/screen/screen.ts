/** Why screen control cannot work on this device. The texts are `screenProblemText` in `i18n/screen`. */
export type ScreenProblem =
  | 'helper-missing'
  | 'helper-outdated'
  | 'helper-broken'
  | 'wayland'
  | 'no-display'
  | 'accessibility'
  | 'screen-recording';

export interface ScreenStatus {
  /** Empty when screen control can work. */
  problems: ScreenProblem[];
  /** What a broken helper said, untranslated. */
  detail?: string;
}

/** The two files of a release that the user downloads, and where they go. */
export interface HelperRelease {
  version: string;
  archive: string;
  checksums: string;
  folder: string;
}

export type InstallProblem = 'archive-missing' | 'checksums-missing' | 'other-release' | 'damaged';

/** In pixels of the screenshot, which shows all displays as they are arranged. */
export interface ScreenPoint {
  x: number;
  y: number;
}

/** `keys` is a chord such as "ctrl+s". Without `at`, the pointer stays where it is. */
export type ScreenAction =
  | { type: 'screenshot' }
  | { type: 'zoom'; from: ScreenPoint; to: ScreenPoint }
  | { type: 'wait'; seconds: number }
  | { type: 'move'; to: ScreenPoint }
  | { type: 'click'; button: 'left' | 'middle' | 'right'; count: number; at?: ScreenPoint; keys?: string }
  | { type: 'drag'; from: ScreenPoint; to: ScreenPoint; keys?: string }
  | { type: 'button'; down: boolean }
  | { type: 'scroll'; direction: 'up' | 'down' | 'left' | 'right'; notches: number; at?: ScreenPoint; keys?: string }
  | { type: 'type'; text: string }
  | { type: 'key'; keys: string; repeat: number; holdSeconds: number };

export interface ScreenOutcome {
  /** The settled screen, or the zoomed region, as a base64 JPEG. */
  jpeg: string;
  pointer: ScreenPoint;
  /** What the model should know about this picture. */
  notes: string[];
}

export interface ScreenWindow {
  id: number;
  app: string;
  program: string;
  title: string;
}

export interface ScreenControlOptions {
  /** Gets the focus back before the first action. */
  returnTo?: ScreenWindow;
  /** The pill's two texts. */
  labels: { acting: string; waiting: string };
}

/** `ready`: the indicator and the ESC hook are up. `paused`: the user took the mouse or keyboard. */
type ScreenEvent = 'ready' | 'paused';

export type ScreenEnd = 'escape' | 'finished' | 'crashed';

/** The `code` of the error that a call gets when the helper ends under it. */
export const SCREEN_ENDED = 'screen-ended';

export interface ScreenSystem {
  /** Shows nothing and asks the user for nothing. */
  status(): Promise<ScreenStatus>;
  /** Null if no helper is built for this system. */
  release(): Promise<HelperRelease | null>;
  /** Checks and unpacks what the user has put in the release's folder. Downloads nothing. */
  install(): Promise<InstallProblem | null>;
  focusedWindow(): Promise<ScreenWindow | undefined>;
  /**
   * Runs the helper until ESC or `signal` ends it, and resolves once nothing is held down any more. It throws if the
   * helper cannot start. The other calls work between `ready` and the end.
   */
  control(
    options: ScreenControlOptions,
    onEvent: (event: ScreenEvent) => void,
    signal: AbortSignal,
  ): Promise<ScreenEnd>;
  /** Windows whose title contains `hostTitle` count as Obsidian's. Errors are worded for the model. */
  act(action: ScreenAction, hostTitle: string): Promise<ScreenOutcome>;
  /** Once this resolves with `waiting` set, the helper sends no input. */
  setCardWaiting(waiting: boolean): Promise<void>;
  /** Ends a takeover. Input stays refused until the next screenshot. */
  resume(): Promise<void>;
}
