/**
 * The build puts this in place of two parts of linkedom that reading a page never uses: its parser of style sheets
 * and a second serialiser, 280 KB together.
 */
export const parse = (): null => null;

export default parse;
