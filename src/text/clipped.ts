/** At most `length` characters, and then `mark` where more followed. */
export const clipped = (text: string, length: number, mark = '…'): string =>
  text.length > length ? text.slice(0, length).toWellFormed() + mark : text;
