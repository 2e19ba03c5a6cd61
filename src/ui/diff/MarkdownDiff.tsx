import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { FileDiff } from '../../diff/changes';
import { mayHideTarget } from '../../markdown/partial-links';
import { extensionOf } from '../../paths';
import { Paged } from '../base/Paged';
import { Markdown } from '../markdown/Markdown';
import { FileBody } from './FileBlock';
import { runsOf, SIGNS } from './rows';

const MAX_RENDERED_LENGTH = 20_000;
const ROLES = { same: undefined, removed: 'deletion', added: 'insertion' } as const;

/** Shown as source: syntax that needs its context (fences, rules, rows) or that rendering hides (HTML, comments). */
const NEEDS_SOURCE = /^.\s*(```|~~~|---|\||\[[^\]]+\]:)|<[a-z!/]|%%/im;
const BLANK_CHANGE = /^[+-]\s*$/;

function readsWellRendered({ path, hunks }: FileDiff): boolean {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const length = lines.reduce((sum, line) => sum + line.length + 1, 0);
  if (extensionOf(path) !== 'md' || length > MAX_RENDERED_LENGTH) return false;
  const changesText = lines.some((line) => !line.startsWith(' ') && !BLANK_CHANGE.test(line));
  const text = lines.join('\n');
  return changesText && !NEEDS_SOURCE.test(text) && !mayHideTarget(text);
}

/** A note's changes as they will read, where that shows them faithfully; otherwise as source. */
export function MarkdownDiff({ file }: { file: FileDiff }): JSX.Element {
  const rendered = useMemo(() => readsWellRendered(file), [file]);
  if (!rendered) return <FileBody file={file} />;
  return (
    <div class="csl-file-body csl-markdown-diff">
      <Paged items={file.hunks} first={10}>
        {(hunk, index) => (
          <>
            {index > 0 && <div class="csl-diff-gap" role="separator" />}
            {runsOf(hunk).map((run) => {
              const [kind, text] = [run[0]?.kind ?? 'same', run.map((line) => line.text).join('\n')];
              return (
                text.trim() && (
                  <div class="csl-markdown-run" data-kind={kind} data-sign={SIGNS[kind]} role={ROLES[kind]}>
                    <Markdown text={text} />
                  </div>
                )
              );
            })}
          </>
        )}
      </Paged>
    </div>
  );
}
