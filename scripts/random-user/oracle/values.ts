/** Every value in a note was written by someone. */
import { parseDocument } from 'yaml';
import type { Files } from '../notes';
import { Broken } from './broken';

/** A link is one value, but for the words of its heading. Quotes, brackets and commas around a value are YAML's. */
const valuesIn = (text: string): string[] =>
  text.replace(/(\[\[[^\]#]*)#(.*?)\]\]/g, '$1]] $2').match(/\[\[.*?\]\]|(?:[^\s"'[\],]|,(?=\d))+/g) ?? [];

function propertiesOf(text: string): string[] | null {
  const document = parseDocument(/^---\n([^]*?)^---$/m.exec(text.startsWith('---') ? text : '')?.[1] ?? '');
  if (document.errors.length > 0) return null;
  return Object.values((document.toJS() ?? {}) as object)
    .flat()
    .flatMap((value) => (value === null ? [] : String(value)));
}

export class Values {
  private readonly written = new Set(['---', '-', 'x', 'tags:']);
  private readonly checked = new Set<string>();

  add(text: string): void {
    for (const value of [...valuesIn(text), ...(propertiesOf(text) ?? [])]) this.written.add(value);
  }

  check(files: Files): void {
    for (const [path, text] of files) {
      if (this.checked.has(text)) continue;
      const fail = (what: string, detail = ''): Broken =>
        new Broken('written', what, `${detail} in ${path}: ${JSON.stringify(text)}`);
      const value = valuesIn(text).find((each) => !this.written.has(each));
      if (value) throw fail('a note holds a value that nobody wrote', value);
      const properties = propertiesOf(text);
      if (!properties) throw fail('properties are no longer YAML');
      const property = properties.find((each) => !this.written.has(each));
      if (property) throw fail('a property has a value that nobody wrote', property);
      this.checked.add(text);
    }
  }
}
