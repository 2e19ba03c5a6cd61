import { mayReferTo } from '../../markdown/named-paths';
import { taskLinesIn, type TaskLine } from '../../markdown/tasks';
import type { FileText } from '../../vault/disk';
import type { GrepQuery, GrepResult } from '../../vault/vault';
import { lineFinder } from './find-lines';
import { searchable } from './searchable';

type Lines = GrepResult['files'][number]['lines'];

const TEXT_NAME = /\.(md|txt|csv|tsv|log|html?|srt)$/i;
const MAX_LINE = 300;
const MAX_ANSWER = 40_000;

/** The vault's text, held in a worker so that a pattern which never ends can be ended. */
export class TextStore {
  private readonly texts = new Map<string, FileText>();

  /** Null removes a file. */
  put(entries: [path: string, file: FileText | null][]): void {
    for (const [path, file] of entries) {
      if (file) this.texts.set(path, { ...file, text: searchable(file.text) });
      else this.texts.delete(path);
    }
  }

  grep(paths: string[], query: GrepQuery): Omit<GrepResult, 'skipped'> {
    const { offset, limit, context, filesOnly } = query;
    const findLines = lineFinder(new RegExp(query.source, `${query.flags}m`));
    const result: Omit<GrepResult, 'skipped'> = {
      files: [],
      total: { lines: 0, files: 0 },
      returned: 0,
      misread: paths.filter((path) => this.isMisread(path)),
    };
    let room = MAX_ANSWER;
    const wants = (position: number): boolean => position >= offset && result.returned < limit && room > 0;
    for (const path of paths) {
      const text = this.readable(path);
      if (!text) continue;
      const hits = findLines(text);
      if (hits.length === 0) continue;
      const lines: Lines = [];
      if (filesOnly && wants(result.total.files)) {
        result.files.push({ path, matches: hits.length, lines });
        result.returned++;
        room -= path.length;
      } else if (!filesOnly && wants(result.total.lines + hits.length - 1)) {
        const excerpt = excerpts(text, hits, context);
        for (let index = Math.max(0, offset - result.total.lines); index < hits.length && wants(offset); index++) {
          const added = excerpt(index).filter(({ number }) => number > (lines.at(-1)?.number ?? 0));
          lines.push(...added);
          result.returned++;
          room -= added.reduce((sum, line) => sum + line.text.length + 8, 0);
        }
        result.files.push({ path, matches: hits.length, lines });
        room -= path.length;
      }
      result.total.files++;
      result.total.lines += hits.length;
    }
    return result;
  }

  containing(paths: string[], text: string): string[] {
    const wanted = text.normalize('NFC');
    return paths.filter((path) => this.readable(path)?.includes(wanted));
  }

  taskLines(paths: string[]): TaskLine[][] {
    return paths.map((path) => taskLinesIn(this.readable(path) ?? ''));
  }

  /** Private notes count here, since their links must survive a move too. So does a note whose text is unknown. */
  linking(paths: string[], targets: string[], moving: string[]): string[] {
    const mayRefer = mayReferTo(targets, moving);
    return paths.filter((path) => !this.texts.has(path) || mayRefer(this.texts.get(path)?.text ?? ''));
  }

  /** UTF-16 is loaded no more than a binary file is, so only its name says that it is text. */
  private isMisread(path: string): boolean {
    const file = this.texts.get(path);
    return (!file || (file.misread === true && !file.marked)) && TEXT_NAME.test(path);
  }

  /** The mark is read with the text, so it holds even if Obsidian has not yet noticed that the note changed. */
  private readable(path: string): string | undefined {
    const file = this.texts.get(path);
    return file?.marked ? undefined : file?.text;
  }
}

/** Gives the lines to show for each hit. A long line is cut down to the part around its match. */
function excerpts(text: string, hits: number[], context: number): (hit: number) => Lines {
  const lines = text.slice(0, -1).split('\n');
  const columns = new Map<number, number>();
  let [line, start] = [0, 0];
  const hitLines = hits.map((offset) => {
    while (offset > start + (lines[line]?.length ?? Infinity)) start += (lines[line++]?.length ?? 0) + 1;
    columns.set(line, offset - start);
    return line;
  });
  return (hit) => {
    const middle = hitLines[hit] ?? 0;
    const first = Math.max(0, middle - context);
    return lines
      .slice(first, middle + context + 1)
      .map((whole, index) => ({ number: first + index + 1, text: clip(whole, columns.get(first + index) ?? 0) }));
  };
}

function clip(line: string, column: number): string {
  if (line.length <= MAX_LINE) return line;
  const start = Math.max(0, column - MAX_LINE / 2);
  const part = line.slice(start, start + MAX_LINE).toWellFormed();
  return `${start > 0 ? `[from column ${start + 1}]…` : ''}${part}${start + MAX_LINE < line.length ? '…' : ''}`;
}
