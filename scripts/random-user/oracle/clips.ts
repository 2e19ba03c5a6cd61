/** A clip that is reported as done has been in its note whole, under its source. */
import type { Call } from '../model';
import { type Files, noteAt, notesIn } from '../notes';
import type { Page } from '../site';
import { Broken } from './broken';

export class Clips {
  /** By the marker of their call. */
  private readonly unseen = new Map<string, Page>();

  expect(page: Page): void {
    this.unseen.set(page.word, page);
  }

  look(files: Files): void {
    for (const { word, url, title, paragraphs } of this.unseen.values()) {
      const parts = [`title: ${title}`, `source: ${url}`, ...paragraphs];
      const texts = [...files].filter(([path]) => noteAt(path) === notesIn(title)[0]).map(([, text]) => text);
      if (texts.some((text) => parts.every((part) => text.includes(part)))) this.unseen.delete(word);
    }
  }

  checkResult({ word }: Call, isError: boolean): void {
    if (!isError && this.unseen.has(word)) throw new Broken('written', 'a clip lacks part of its page', word);
  }
}
