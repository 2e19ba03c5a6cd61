import { moment } from '../../vault/obsidian/moment';
import { DateValue, isDuration, parseDuration, type Duration } from './dates';
import { bareText, equals, Link, quantityOf, textOf, typeOf, type Value } from './values';

type Operator = (left: Value, right: Value) => Value;

const invalid = (left: Value, right: Value): Error =>
  new Error(`Invalid operator between ${typeOf(left)} and ${typeOf(right)}`);

export function asDuration(value: Value): Duration {
  const duration = isDuration(value) ? value : parseDuration(textOf(value));
  if (!duration) throw new Error(`Unable to parse "${textOf(value)}" as a duration, such as "7d" or "1M".`);
  return duration;
}

const isText = (value: Value): boolean => ['String', 'Link', 'Tag'].includes(typeOf(value));

/** A missing value is neither more nor less than anything. */
const ordering =
  (holds: (difference: number) => boolean): Operator =>
  (left, right) => {
    if (left === null || right === null) return false;
    const [x, y] = [quantityOf(left, right), quantityOf(right, left)];
    if (x !== undefined && y !== undefined) return holds(x - y);
    // Beside a date, a link may be to the note of a month or to anything else.
    if ([left, right].some((side) => side === '' || (side instanceof Link && (x ?? y) !== undefined))) return false;
    if (!isText(left) || !isText(right)) throw invalid(left, right);
    const [a, b] = [bareText(left), bareText(right)];
    return holds(a < b ? -1 : a > b ? 1 : 0);
  };

const arithmetic =
  (calculate: (x: number, y: number) => number, otherwise?: Operator): Operator =>
  (left, right) => {
    if (typeof left === 'number' && typeof right === 'number') return calculate(left, right);
    if (left === null || right === null) return null;
    const result = otherwise?.(left, right) ?? null;
    if (result === null) throw invalid(left, right);
    return result;
  };

function shift(left: Value, right: Value, sign: 1 | -1): Value {
  if (left instanceof DateValue && (typeof right === 'string' || isDuration(right)))
    return left.plus(asDuration(right), sign);
  return isDuration(left) && isDuration(right) ? left.clone()[sign > 0 ? 'add' : 'subtract'](right) : null;
}

const scaling = (calculate: (x: number, y: number) => number): Operator =>
  arithmetic(calculate, (left, right) =>
    isDuration(left) && typeof right === 'number' ? moment.duration(calculate(left.asMilliseconds(), right)) : null,
  );

const add = arithmetic(
  (x, y) => x + y,
  (left, right) => {
    if (Array.isArray(left) && Array.isArray(right)) return [...left, ...right];
    const isLabel = left instanceof DateValue && typeof right === 'string' && !/^\s*[+-]?\d/.test(right);
    const shifted = isLabel ? null : shift(left, right, 1);
    return shifted ?? (isText(left) || isText(right) ? textOf(left) + textOf(right) : null);
  },
);

/** All but `&&` and `||`, which may leave their right side unevaluated. */
export const OPERATORS: Record<string, Operator> = {
  '==': equals,
  '!=': (left, right) => !equals(left, right),
  '<': ordering((difference) => difference < 0),
  '<=': ordering((difference) => difference <= 0),
  '>': ordering((difference) => difference > 0),
  '>=': ordering((difference) => difference >= 0),
  '+': (left, right) => (typeof left === 'string' ? left + textOf(right) : add(left, right)),
  '-': arithmetic(
    (x, y) => x - y,
    (left, right) =>
      left instanceof DateValue && right instanceof DateValue ? left.since(right) : shift(left, right, -1),
  ),
  '*': scaling((x, y) => x * y),
  '/': scaling((x, y) => x / y),
  '%': arithmetic((x, y) => x % y),
};
