import { localDate } from '../../vault/note-filter';
import { moment } from '../../vault/obsidian/moment';

export type Duration = ReturnType<typeof moment.duration>;

export const isDuration = (value: unknown): value is Duration => moment.isDuration(value);

const DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?(Z|[+-]\d\d:?\d\d)?)?$/;
const DURATION_PART =
  /([+-]?\d+(?:\.\d+)?) ?(years?|months?|weeks?|days?|hours?|minutes?|seconds?|[yMwdhms])(?![a-z])/g;
const DAY_MS = 86_400_000;

/** A day or an instant, in the device's time zone. */
export class DateValue {
  constructor(
    readonly time: number,
    readonly hasTime: boolean,
  ) {}

  /** Null unless the text is a date that exists. Not left to moment, which is too slow for every property of a vault. */
  static parse(text: string): DateValue | null {
    const [, year, month, day, hour, minute = 0, second = 0, zone] = DATE.exec(text) ?? [];
    if (!year) return null;
    const date = new Date(Number(year), Number(month) - 1, Number(day));
    if (date.getMonth() !== Number(month) - 1 || Number(hour) > 23 || Number(minute) > 59) return null;
    if (!hour) return new DateValue(date.getTime(), false);
    const time = zone ? Date.parse(text) : date.setHours(Number(hour), Number(minute), 0, Number(second) * 1000);
    return Number.isNaN(time) ? null : new DateValue(time, true);
  }

  get day(): DateValue {
    return new DateValue(new Date(this.time).setHours(0, 0, 0, 0), false);
  }

  plus(duration: Duration, sign: 1 | -1): DateValue {
    const moved = moment(this.time)[sign > 0 ? 'add' : 'subtract'](duration);
    return new DateValue(moved.valueOf(), this.hasTime || duration.asMilliseconds() % DAY_MS !== 0);
  }

  /** Between two days it is whole days, also across a change of the clocks. */
  since(other: DateValue): Duration {
    const ms = this.time - other.time;
    return moment.duration(this.hasTime || other.hasTime ? ms : Math.round(ms / DAY_MS) * DAY_MS);
  }

  get clock(): string {
    return new Date(this.time).toTimeString().slice(0, 8);
  }

  toString(): string {
    return this.hasTime ? `${localDate(this.time)}T${this.clock}` : localDate(this.time);
  }
}

/** Reads "1M", "2 weeks" or "1d 12h". */
export function parseDuration(text: string): Duration | null {
  const parts = [...text.matchAll(DURATION_PART)];
  if (parts.length === 0 || text.replace(DURATION_PART, '').trim() !== '') return null;
  return parts.reduce((sum, [, amount, unit]) => sum.add(Number(amount), unit as 'd'), moment.duration());
}
