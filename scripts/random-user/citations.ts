/** The lines that the model has cited, each under a label of its own, by which the oracle knows what a link must show. */
import type { ReceivedRequest } from '../../tests/support/fake-api';
import { isVisible, markersIn, noteAt, notesIn } from './notes';

export interface Cited {
  note: string;
  text: string;
}

/** A numbered line, or the line that names its file, as `search` and `grep` write them. */
const LINE = /^(?:(\d+)\t(.*)|\[\[(.*?\.md)#L.*|(.*\.md))$/gm;

export class Citations {
  private readonly all: Cited[] = [];

  /** The path of each `read`, by the call's id. */
  readonly reads = new Map<string, string>();

  byLabel(label: string): Cited | undefined {
    return this.all[Number(/^cited (\d+)$/.exec(label)?.[1])];
  }

  /** Links to a few of the lines that the request's results have given. */
  linksFor({ toolResults }: ReceivedRequest): string {
    const given = toolResults.flatMap(({ id, text: result }) => {
      let path = this.reads.get(id) ?? '';
      return [...result.matchAll(LINE)].flatMap(([, line, text = '', found, matched]) => {
        path = found ?? matched ?? path;
        return line && markersIn(text)[0] && isVisible(path) && notesIn(path)[0] ? { path, line, text } : [];
      });
    });
    return given
      .filter((_, index) => index % 2 === given.length % 2 || index === 0)
      .slice(0, 4)
      .map(({ path, line, text }) => {
        this.all.push({ note: noteAt(path), text: text.trim() });
        return ` [[${path}#L${line}|cited ${this.all.length - 1}]]`;
      })
      .join('');
  }
}
