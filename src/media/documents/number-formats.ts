/** The library that reads the cells drops their number formats, and with them a percent sign, currency or unit. */
import { format, getFormatInfo, isValidFormat } from 'numfmt';
import { childrenOf, findAll, type Archive } from './archive';

/** A built-in format names no currency: Excel shows that of the computer on which the file is opened. */
const [WHOLE, CENTS] = ['#,##0" in local currency"', '#,##0.00" in local currency"'];
/** The built-in formats that carry a unit. */
const BUILT_IN: Record<string, string> = {
  5: WHOLE,
  6: WHOLE,
  7: CENTS,
  8: CENTS,
  9: '0%',
  10: '0.00%',
  42: WHOLE,
  44: CENTS,
};
/** A currency's locale would turn 1,234 into 1.234, which Excel does not do. */
const LOCALE = /\[\$([^\]-]*)-[^\]]*\]/g;

/** Excel shows 15 digits, so that 0.1 + 0.2 is 0.3. */
const rounded = (value: number): number => Number(value.toPrecision(15));

/** The format code of each cell style, by its index. */
export function styleFormats(archive: Archive, path: string): (string | undefined)[] {
  const styles = archive.part(path);
  const own = childrenOf(childrenOf(styles, 'numFmts')[0]);
  const codes = new Map(own.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  return findAll(childrenOf(styles, 'cellXfs')[0], 'xf').map(({ attributes: { numFmtId = '' } }) => {
    const code = (codes.get(numFmtId) ?? BUILT_IN[numFmtId])?.replace(LOCALE, '"$1"');
    return code && isValidFormat(code) ? code : undefined;
  });
}

/** As Excel shows it, followed by the exact value where that rounds or hides it. */
export function shownNumber(value: number, code?: string): string {
  const exact = String(rounded(value));
  const text = code ? format(code, value, { throws: false }).trim() : '';
  if (!code || !/\d/.test(text) || text === exact) return exact;
  const { scale, maxDecimals, type } = getFormatInfo(code);
  const scaled = rounded(value * scale);
  return type !== 'scientific' && Number(scaled.toFixed(maxDecimals)) === scaled ? text : `${text} (${exact})`;
}
