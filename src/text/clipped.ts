/** At most `length` characters, with an ellipsis where more followed. */
export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
