/** One amount that is written in two units: 1時間30分, "2 years and 6 months", 二割五分. */
import { DAY, type Quantity, type WrittenQuantity } from './quantities';

const PERCENT = { measure: 'percent', size: 1 };

interface Compound {
  start: number;
  end: number;
  /** In the smaller unit, and in the larger. */
  totals: Quantity[];
  /** "8 hours and 30 minutes of exercise" is two amounts, and 1日30分 is a rate. */
  isDoubtful: boolean;
}

function compoundOf(text: string, first?: WrittenQuantity, second?: WrittenQuantity): Compound[] {
  if (!first || !second) return [];
  const between = text.slice(first.end, second.start);
  if (!/^(?: ?|,? and |と)$/.test(between)) return [];
  const [[large], [small]] = [first.readings, second.readings];
  // After 割, 分 is a hundredth and not a minute.
  const unit = text[first.end - 1] === '割' && text[second.end - 1] === '分' ? PERCENT : small?.unit;
  if (!large?.unit || !small || unit?.measure !== large.unit.measure || unit.size >= large.unit.size) return [];
  const ratio = large.unit.size / unit.size;
  const value = large.value * ratio + small.value;
  return [
    {
      start: first.start,
      end: second.end,
      totals: [
        { ...large, value, step: small.step, unit },
        { ...large, value: value / ratio, step: small.step / ratio },
      ],
      isDoubtful: between.trim() !== '' || small.value >= ratio || (unit.measure === 'time' && large.unit.size >= DAY),
    },
  ];
}

/**
 * Both parts of such an amount can also be read as the whole. A source that says 2時間30分 says neither 2時間 nor 30分,
 * while a claim's parts may stand apart in its source, as in 2:30.
 */
export const withCompounds = (
  text: string,
  found: readonly WrittenQuantity[],
  side: 'claim' | 'source',
): WrittenQuantity[] =>
  found.map((each, at) => {
    const [ended, begun] = [compoundOf(text, found[at - 1], each), compoundOf(text, each, found[at + 1])];
    const compounds = [...ended, ...begun];
    const totals = compounds.flatMap((compound) => compound.totals);
    const whole = compounds.find(({ isDoubtful }) => !isDoubtful);
    if (whole && side === 'source') return { ...each, readings: totals };
    // The 6 of "6 hours 40 minutes" is not rounded.
    const own = begun.length > 0 ? each.readings.map((reading) => ({ ...reading, step: 0 })) : each.readings;
    const { start, end } = whole ?? each;
    return { ...each, start, end, readings: [...own, ...totals] };
  });
