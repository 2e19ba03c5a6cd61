/** One amount that is written in two units: 1時間30分, "2 years and 6 months", 二割五分. */
import type { Quantity, WrittenQuantity } from './quantities';

const PERCENT = { measure: 'percent', size: 1 };

function totalOf(text: string, first?: WrittenQuantity, second?: WrittenQuantity): Quantity[] {
  if (!first || !second || !/^(?: ?|,? and |と)$/.test(text.slice(first.end, second.start))) return [];
  const [[large], [small]] = [first.readings, second.readings];
  // After 割, 分 is a hundredth and not a minute.
  const unit = text[first.end - 1] === '割' && text[second.end - 1] === '分' ? PERCENT : small?.unit;
  if (!large?.unit || !small || unit?.measure !== large.unit.measure || unit.size >= large.unit.size) return [];
  return [{ ...large, value: (large.value * large.unit.size) / unit.size + small.value, step: small.step, unit }];
}

/** Both parts of such an amount can also be read as the whole. */
export const withCompounds = (text: string, found: readonly WrittenQuantity[]): WrittenQuantity[] =>
  found.map((each, at) => {
    const [ended, begun] = [totalOf(text, found[at - 1], each), totalOf(text, each, found[at + 1])];
    // The 6 of "6 hours 40 minutes" is not rounded.
    const own = begun.length > 0 ? each.readings.map((reading) => ({ ...reading, step: 0 })) : each.readings;
    return { ...each, readings: [...own, ...ended, ...begun] };
  });
