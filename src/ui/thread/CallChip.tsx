import type { JSX } from 'preact';
import type { CallView } from '../../chat/view';
import type { FileDiff } from '../../diff/changes';
import { describeError } from '../../i18n/errors';
import { refusalText, threadText } from '../../i18n/thread';
import { diffText } from '../../i18n/undo';
import { dataUrl } from '../../model/message';
import { isDiskFull } from '../../platform/errors';
import { withoutWrapper } from '../../web/untrusted-text';
import { showErrors } from '../base/show-errors';
import { formatDuration, wholeSeconds } from '../base/format';
import { useElapsed } from '../base/hooks';
import { IconButton } from '../base/Icon';
import { FollowedLink } from '../base/Link';
import { LongText, Paged } from '../base/Paged';
import { useServices } from '../context';
import { openFullDiff } from '../diff/diff-view';
import { FileBlock } from '../diff/FileBlock';
import { Markdown } from '../markdown/Markdown';
import { openLocation } from '../markdown/open';
import { usePane } from '../pane/pane-context';
import { QueryTable } from '../query/QueryTable';
import { describeAllowedBy, describeCall, statusOf } from './call-labels';
import { Chip } from './Chip';
import { ServerOutput, ServerText } from './ServerOutput';
import { SubRun, type StepView } from './SubRun';

const LIVE_OUTPUT_LENGTH = 8000;
const FILES_OPEN_AT_FIRST = 3;

const isMcp = (name: string): boolean => name.startsWith('mcp__');

/** Its diff would be mostly the properties that the plugin keeps. */
const isNewLearning = ({ name, diffs = [] }: CallView): boolean =>
  name === 'learn' && diffs.every(({ kind }) => kind === 'created');

/** Undefined for a call that has not run. */
const endOf = ({ startedAt, durationMs = 0 }: CallView): number | undefined => startedAt && startedAt + durationMs;

/** A call that is waiting its turn, or could not be prepared, has no summary. */
function pathGiven({ input }: CallView): string {
  const { path, from } = (input ?? {}) as Record<string, unknown>;
  return [path, from].find((value) => typeof value === 'string') ?? '';
}

function Elapsed({ since }: { since: number }): JSX.Element {
  return <>{wholeSeconds(useElapsed(since))}s</>;
}

interface CallChipProps {
  call: CallView;
  /** Draws a step of the call's sub-run. */
  Step?: StepView;
}

export function CallChip({ call, Step }: CallChipProps): JSX.Element {
  const { state, startedAt, durationMs } = call;
  const running = state === 'running';
  const writes = call.name !== 'learn' && Boolean(call.diffs?.length);
  const finishedIn = durationMs === undefined ? undefined : formatDuration(durationMs);
  return (
    <>
      <Chip
        {...describeCall(call)}
        summary={call.summary || pathGiven(call)}
        status={statusOf(call)}
        duration={running && startedAt ? <Elapsed since={startedAt} /> : finishedIn}
        running={running}
        expanded={Boolean(writes || (running && call.progress && !isMcp(call.name)))}
      >
        {() => (call.subRun && Step ? <SubRun call={call} run={call.subRun} Step={Step} /> : <CallBody call={call} />)}
      </Chip>
      {call.output?.table && <QueryTable table={call.output.table} call={call} />}
    </>
  );
}

function CallBody({ call }: { call: CallView }): JSX.Element {
  const { diffs = [], outcome, allowedBy, progress } = call;
  // The result of a call that was not allowed only tells the model how to behave. The user is given the reason below.
  const output = outcome?.kind === 'refused' || outcome?.kind === 'denied' ? undefined : call.output;
  // A diff says all that the model's "done" would.
  const showsOutput = diffs.length === 0 || outcome?.kind === 'failed';
  const [first] = output?.content ?? [];
  const failure = outcome?.kind === 'failed' && first?.type === 'text' ? first.text : '';
  const facts = [
    isDiskFull(failure) && describeError(failure),
    allowedBy && describeAllowedBy(allowedBy),
    outcome?.kind === 'refused' && refusalText[outcome.reason](),
    outcome?.kind === 'denied' && outcome.note && threadText.yourNote({ note: outcome.note }),
    typeof output?.exitCode === 'number' && threadText.exitCode({ code: output.exitCode }),
  ].filter(Boolean);
  return (
    <>
      {diffs.length > 0 && !isNewLearning(call) ? <Proposal call={call} diffs={diffs} /> : <Request call={call} />}
      {output?.learning && isNewLearning(call) && <FollowedLink path={output.learning.path} time={endOf(call)} />}
      {call.state === 'running' && progress && (
        <div class="csl-output is-live">
          <div>{progress.slice(-LIVE_OUTPUT_LENGTH)}</div>
        </div>
      )}
      {isMcp(call.name) &&
        output &&
        (output.remark ? <div class="csl-output">{output.remark}</div> : <ServerOutput content={output.content} />)}
      {showsOutput &&
        !isMcp(call.name) &&
        output?.content.map((part, index) =>
          part.type === 'image' ? (
            <img
              key={index}
              class="csl-chip-image"
              src={dataUrl(part.mediaType, part.base64)}
              alt={threadText.screenshot()}
            />
          ) : (
            part.text && (
              <div key={index} class="csl-output">
                <LongText text={output.web ? withoutWrapper(part.text) : part.text} />
              </div>
            )
          ),
        )}
      {facts.length > 0 && <div class="csl-chip-note">{facts.join(' · ')}</div>}
    </>
  );
}

/** The full input, which the chip's row truncates. */
function Request({ call }: { call: CallView }): JSX.Element | null {
  const { name, input, toolset, summary } = call;
  const fields = Object.entries(typeof input === 'object' && input ? input : {}) as [string, unknown][];
  const only = fields.length === 1 ? fields[0]?.[1] : undefined;
  if (fields.length === 0) return null;
  if (isMcp(name))
    return (
      <div class="csl-request">
        <ServerText text={JSON.stringify(input)} exact />
      </div>
    );
  const learned = name === 'learn' && fields.find(([key]) => key === 'content')?.[1];
  if (typeof learned === 'string') return <Markdown text={learned} />;
  if (typeof only === 'string' && name === 'propose_plan') return <Markdown text={only} />;
  const asText = ([key, value]: [string, unknown]): string =>
    `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
  const given = typeof only === 'string' ? only : fields.map(asText).join('\n');
  const text = (toolset === 'computer' && summary) || given;
  return (
    <div class="csl-request">
      {name === 'read' && text === only ? (
        <FollowedLink path={text} time={endOf(call)} />
      ) : (
        <LongText text={text} exact />
      )}
    </div>
  );
}

function Proposal({ call, diffs }: { call: CallView; diffs: FileDiff[] }): JSX.Element {
  const { app, vault } = useServices();
  const { chat } = usePane();
  const leftOut = new Set(call.leftOut);
  return (
    <div class="csl-files">
      <Paged items={diffs} first={8}>
        {(file, index) => {
          const { path, from } = file;
          // A move does not record whether it is of a folder.
          const isFolder =
            file.opaque === 'folder' || (from && [path, from].some((one) => app.vault.getFolderByPath(one)));
          const showDiff = (): void =>
            showErrors(openFullDiff(app, { chatId: chat.id, callId: call.id, path, at: endOf(call) ?? Date.now() }));
          // Until it has been moved, a file is still at its old path; until it has been created, there is only its diff.
          const open = async (event: MouseEvent): Promise<void> => {
            const time = endOf(call) ?? Date.now();
            const followed = await Promise.all([path, from ?? path].map((one) => vault.follow(one, time)));
            const present = followed.find((one) => one && app.vault.getFileByPath(one));
            if (present) await openLocation(app, { path: present }, event);
            else showDiff();
          };
          return (
            <FileBlock
              key={index}
              file={file}
              versions={() => chat.versions(call.id, path)}
              startOpen={index < FILES_OPEN_AT_FIRST}
              leftOut={leftOut.has(path)}
            >
              <span class="csl-file-actions">
                {!isFolder && (
                  <button type="button" class="csl-plain csl-file-action" onClick={(event) => showErrors(open(event))}>
                    {diffText.openFile()}
                  </button>
                )}
                {file.hunks.length > 0 && (
                  <IconButton icon="file-diff" label={diffText.fullDiff()} onClick={showDiff} />
                )}
              </span>
            </FileBlock>
          );
        }}
      </Paged>
    </div>
  );
}
