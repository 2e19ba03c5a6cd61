import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import type { CallView, WebSearchView } from '../../chat/view';
import { threadText } from '../../i18n/thread';
import { wholeSeconds } from '../base/format';
import { useElapsed } from '../base/hooks';
import { FollowedLink } from '../base/Link';
import { Paged } from '../base/Paged';
import { Markdown } from '../markdown/Markdown';
import { WebLink } from '../markdown/web-links';
import { describeCall, statusOf } from './call-labels';
import { CallChip } from './CallChip';
import { timeOf } from './call-time';
import { Chip, type ChipStatus } from './Chip';

export const Thinking = memo(function Thinking({
  text,
  startedAt,
  durationMs,
}: {
  text: string;
  startedAt: number;
  durationMs?: number;
}): JSX.Element {
  const running = durationMs === undefined;
  const elapsed = useElapsed(running ? startedAt : undefined);
  const n = wholeSeconds(durationMs ?? elapsed);
  return (
    <Chip icon="brain" label={running ? threadText.thinking({ n }) : threadText.thought({ n })} running={running}>
      {() => (
        <div class="csl-reasoning">
          {text || running ? <Markdown text={text} streaming={running} /> : threadText.noReasoning()}
        </div>
      )}
    </Chip>
  );
});

export function Reads({ calls }: { calls: CallView[] }): JSX.Element {
  const ran = calls.filter(({ outcome }) => outcome?.kind === 'ran');
  // One call can read a whole folder.
  const count = ran.reduce((sum, { output }) => sum + (output?.saw?.length ?? 1), 0);
  const total = count + calls.length - ran.length;
  const finished = calls.every(({ state }) => state === 'finished');
  const asking = calls.find(({ state }) => state === 'asking');
  const result = count === total ? threadText.readFiles({ count }) : threadText.readSome({ count, total });
  const ofFiles = { icon: 'files', label: finished ? result : threadText.readingFiles({ count: total }) };
  // The label of files counts those that were not read. Any other names the first call that did not run.
  const failed = calls.find(({ outcome }) => outcome && outcome.kind !== 'ran');
  const shown = calls.find(({ state }) => state === 'running') ?? failed ?? calls.at(-1);
  const other = shown && shown.name !== 'read' ? describeCall(shown) : undefined;
  const flagged = asking ?? (other && failed);
  return (
    <Chip
      {...(other ? { ...other, label: threadText.repeated({ label: other.label, count: calls.length }) } : ofFiles)}
      status={flagged && statusOf(flagged)}
      duration={finished && timeOf(calls)}
      running={calls.some(({ state }) => state === 'running')}
    >
      {() => calls.map((call) => <CallChip key={call.id} call={call} />)}
    </Chip>
  );
}

export function WebSearches({ searches }: { searches: WebSearchView[] }): JSX.Element {
  const running = searches.some(({ results }) => !results);
  const count = searches.length;
  const result = count > 1 ? threadText.searchedQueries({ count }) : threadText.searchedWeb();
  const problem = searches.find(({ error }) => error)?.error;
  const status: ChipStatus =
    problem === 'stopped' ? { text: threadText.stopped() } : { text: threadText.failed(), tone: 'error' };
  return (
    <Chip
      icon="globe"
      label={running ? threadText.searchingWeb() : result}
      summary={count === 1 || running ? searches.at(-1)?.query : undefined}
      status={problem ? status : undefined}
      running={running}
    >
      {() =>
        searches.map(({ id, query, results, error }) => (
          <div key={id}>
            <div class="csl-request">{query}</div>
            {(error ?? results?.length === 0) && <div class="csl-chip-note">{error ?? threadText.noResults()}</div>}
            <ul class="csl-links">
              {results?.map(({ title, url }, index) => (
                <li key={index}>
                  <WebLink address={url} class="csl-file-link">
                    {title || url}
                  </WebLink>
                </li>
              ))}
            </ul>
          </div>
        ))
      }
    </Chip>
  );
}

interface FilesChipProps {
  icon: string;
  label: string;
  paths: string[];
  /** When the files had these paths. Without it they are only named. */
  time?: number;
}

export function FilesChip({ icon, label, paths, time }: FilesChipProps): JSX.Element {
  return (
    <Chip icon={icon} label={label}>
      {() => (
        <div class="csl-links">
          <Paged items={paths} first={20}>
            {(path) => (
              <div key={path}>
                <FollowedLink path={path} time={time} />
              </div>
            )}
          </Paged>
        </div>
      )}
    </Chip>
  );
}
