import type { Rect, Size } from './geometry';
import type { AppWindow, Button, Direction, Point, Problem } from './protocol';

/**
 * What each operating system supplies. Positions are in the units of its pointer: pixels on X11 and Windows, points
 * on macOS. Nothing here decides anything.
 */
export interface Desktop {
  /** The main display comes first. */
  displays(): Promise<Display[]>;
  /** One frame per display. The caller may draw on them; they are valid until the next capture. */
  capture(displays: Display[]): Promise<Frame[]>;
  input: Input;
  windows: Windows;
  openOverlay(surfaces: Surface[]): Promise<Overlay>;
  /** Throws unless ESC can be detected. */
  listen(listener: Listener): Promise<EscapeHook>;
}

export interface Display extends Rect {
  /** How many units the user's settings make of one nominal pixel, so that the indicator keeps its apparent size. */
  zoom: number;
  /** Physical pixels per unit. */
  density: number;
}

/** One 32-bit word per pixel. */
export interface Bitmap extends Size {
  pixels: Uint32Array;
}

export interface Frame extends Bitmap {
  display: Display;
  /** The order of the bytes in memory. The fourth has no meaning. */
  order: 'rgb' | 'bgr';
}

export interface Input {
  pointer(): Point;
  move(to: Point): void;
  /** `clicks` counts the presses of a double or triple click, from 1. */
  button(button: Button, down: boolean, clicks: number): void;
  notch(direction: Direction): void;
  /** `key` is one of nut-js's names. */
  key(key: string, down: boolean): void;
  /** What to press on the user's layout for a named key or an ASCII character, if it is there at all. */
  keysFor(key: string): Promise<string[] | undefined>;
  /** Prepares the keyboard for these characters, which `use` then types in order. */
  typing(characters: string[], use: (type: TypeCharacter) => Promise<void>): Promise<void>;
}

/** Types any one character. `check` is awaited last thing before the key goes down, and may throw. */
export type TypeCharacter = (character: string, check: () => Promise<void>) => Promise<void>;

export interface PlacedWindow extends AppWindow {
  rect: Rect;
  /** False if what lies under it may show through. */
  opaque: boolean;
}

export interface Windows {
  /** The visible windows, topmost first. */
  stack(): Promise<PlacedWindow[]>;
  /** The one that a click there would reach. */
  at(point: Point): Promise<AppWindow | undefined>;
  /** The one that a key would reach. */
  focused(): Promise<AppWindow | undefined>;
  focus(window: AppWindow): Promise<void>;
}

/** One window of the indicator. */
export interface Surface extends Rect {
  /** The part to keep where windows cannot be translucent. */
  solid: Rect;
}

/** Topmost windows that take neither clicks nor focus. */
export interface Overlay {
  /** How they come out in a capture: in their exact colours, in colours that the system adjusts, or not at all. */
  inCapture: 'exact' | 'adjusted' | 'absent';
  /** Stretches a premultiplied BGRA bitmap over one surface. */
  paint(surface: number, bitmap: Bitmap): void;
  /** Showing also raises them. */
  setVisible(visible: boolean): Promise<void>;
  /** Whether the system says that all of them are on screen. */
  isUp(): Promise<boolean>;
  close(): void;
}

export interface Listener {
  /** `maybeOwn` is false where the system shows that the agent did not send it. */
  escape(maybeOwn: boolean): void;
  /** The user pressed a mouse button. */
  click(): void;
  /** The user pressed a key other than ESC. */
  key(): void;
}

export interface EscapeHook {
  isUp(): boolean;
  /** ESC is kept from other applications, except while the agent itself presses it. */
  swallow(on: boolean): Promise<void>;
}

export interface Platform {
  /** Asks the user for nothing, and loads nothing that could crash without a display. */
  problems(): Promise<Problem[]>;
  open(): Promise<Desktop>;
}
