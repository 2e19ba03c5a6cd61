/** LF and NFC, so that a pattern finds a note however it was saved. */
export function searchable(text: string): string {
  const tidy = text.replaceAll('\r\n', '\n').normalize('NFC');
  return tidy === '' || tidy.endsWith('\n') ? tidy : `${tidy}\n`;
}
