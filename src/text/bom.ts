export const BOM = '\uFEFF';

/** The byte order mark that a text starts with, or nothing. */
export const bomOf = (text: string): string => (text.startsWith(BOM) ? BOM : '');

export const withoutBom = (text: string): string => text.slice(bomOf(text).length);
