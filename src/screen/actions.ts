import * as z from 'zod/mini';
import type { ScreenAction, ScreenPoint } from './screen';

const MAX_TEXT = 20_000;
const MAX_SECONDS = 300;
const MAX_REPEATS = 100;

const pixel = z.pipe(z.number(), z.transform(Math.round));
const point = z.pipe(
  z.tuple([pixel, pixel]),
  z.transform(([x, y]): ScreenPoint => ({ x, y })),
);
const seconds = z.number().check(z.gte(0), z.lte(MAX_SECONDS));
const times = z.int().check(z.gte(1), z.lte(MAX_REPEATS));
const chord = z.string().check(z.minLength(1), z.maxLength(100));
/** The API sends null for what is left out. */
const optional = <Schema extends z.ZodMiniType>(schema: Schema) =>
  z.pipe(
    z.nullish(schema),
    z.transform((value) => value ?? undefined),
  );
const modifiers = optional(z.string().check(z.maxLength(100)));

// A control character would arrive as a key, such as ESC or Backspace, that the card did not show.
const typeable = z.string().check(
  z.minLength(1),
  z.maxLength(MAX_TEXT, `At most ${MAX_TEXT} characters can be typed at once.`),
  z.refine(
    (text) => !/(?![\t\r\n])[\p{Cc}\p{Cs}]/u.test(text),
    'Control characters cannot be typed. Use the key action.',
  ),
);

const defineAction = <Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  toAction: (input: z.output<z.ZodMiniObject<Shape>>) => ScreenAction,
): z.ZodMiniType<ScreenAction> => z.pipe(z.object(shape), z.transform(toAction));

const click = (button: 'left' | 'middle' | 'right', count: number): z.ZodMiniType<ScreenAction> =>
  defineAction({ coordinate: optional(point), text: modifiers }, (input) => ({
    type: 'click',
    button,
    count,
    at: input.coordinate,
    keys: input.text,
  }));

/** The actions of Claude's computer toolset. */
const ACTIONS = {
  screenshot: defineAction({}, () => ({ type: 'screenshot' })),
  cursor_position: defineAction({}, () => ({ type: 'screenshot' })),
  zoom: defineAction({ region: z.tuple([pixel, pixel, pixel, pixel]) }, ({ region: [x0, y0, x1, y1] }) => ({
    type: 'zoom',
    from: { x: x0, y: y0 },
    to: { x: x1, y: y1 },
  })),
  wait: defineAction({ duration: seconds }, ({ duration }) => ({ type: 'wait', seconds: duration })),
  mouse_move: defineAction({ coordinate: point }, ({ coordinate }) => ({ type: 'move', to: coordinate })),
  left_click: click('left', 1),
  right_click: click('right', 1),
  middle_click: click('middle', 1),
  double_click: click('left', 2),
  triple_click: click('left', 3),
  left_click_drag: defineAction({ start_coordinate: point, coordinate: point, text: modifiers }, (input) => ({
    type: 'drag',
    from: input.start_coordinate,
    to: input.coordinate,
    keys: input.text,
  })),
  left_mouse_down: defineAction({}, () => ({ type: 'button', down: true })),
  left_mouse_up: defineAction({}, () => ({ type: 'button', down: false })),
  scroll: defineAction(
    {
      scroll_direction: z.enum(['up', 'down', 'left', 'right']),
      scroll_amount: z.int().check(z.gte(0), z.lte(MAX_REPEATS)),
      coordinate: optional(point),
      text: modifiers,
    },
    (input) => ({
      type: 'scroll',
      direction: input.scroll_direction,
      notches: input.scroll_amount,
      at: input.coordinate,
      keys: input.text,
    }),
  ),
  type: defineAction({ text: typeable }, ({ text }) => ({ type: 'type', text })),
  key: defineAction({ text: chord, repeat: optional(times) }, ({ text, repeat = 1 }) => ({
    type: 'key',
    keys: text,
    repeat,
    holdSeconds: 0,
  })),
  hold_key: defineAction({ text: chord, duration: seconds }, ({ text, duration }) => ({
    type: 'key',
    keys: text,
    repeat: 1,
    holdSeconds: duration,
  })),
};

/** The translated name of each action. */
export type ActionNames = Record<keyof typeof ACTIONS, () => string>;

const isActionName = (name: string): name is keyof typeof ACTIONS => Object.hasOwn(ACTIONS, name);

export function parseComputerCall(
  name: string,
  input: unknown,
  names: ActionNames,
): { action: ScreenAction; summary: string } {
  if (!isActionName(name)) {
    throw new Error(`There is no computer action "${name}". Use one of: ${Object.keys(ACTIONS).join(', ')}.`);
  }
  const parsed = z.safeParse(ACTIONS[name], input ?? {});
  if (!parsed.success) throw new Error(`Invalid input for ${name}:\n${z.prettifyError(parsed.error)}`);
  return { action: parsed.data, summary: [names[name](), ...details(parsed.data)].filter(Boolean).join(' ') };
}

/** Where the pointer is sent, in order. */
export const pointsOf = (action: ScreenAction): ScreenPoint[] =>
  ['from' in action && action.from, 'to' in action && action.to, 'at' in action && action.at].flatMap((at) => at || []);

const formatPoint = (at: ScreenPoint | undefined): string | undefined => at && `(${at.x}, ${at.y})`;

/** The action's parameters for its card, in symbols that need no translation. */
function details(action: ScreenAction): (string | false | undefined)[] {
  switch (action.type) {
    case 'screenshot':
    case 'button':
      return [];
    case 'wait':
      return [`${action.seconds}s`];
    case 'move':
      return [formatPoint(action.to)];
    case 'click':
      return [action.keys, formatPoint(action.at)];
    case 'zoom':
      return [formatPoint(action.from), '–', formatPoint(action.to)];
    case 'drag':
      return [action.keys, formatPoint(action.from), '→', formatPoint(action.to)];
    case 'scroll':
      return [
        action.keys,
        { up: '↑', down: '↓', left: '←', right: '→' }[action.direction] + action.notches,
        formatPoint(action.at),
      ];
    case 'type':
      return [action.text.replace(/\r\n?|\n/g, '⏎').replaceAll('\t', '⇥')];
    case 'key':
      return [
        action.keys,
        action.repeat > 1 && `×${action.repeat}`,
        action.holdSeconds > 0 && `${action.holdSeconds}s`,
      ];
  }
}
