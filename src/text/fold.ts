/** For matching what was typed, whatever its case. A Japanese keyboard types full-width letters and spaces. */
export const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
