import type { App } from 'obsidian';
import type { JSX } from 'preact';
import type { Notice, TurnEnd } from '../../chat/view';
import { modeText } from '../../i18n/composer';
import { describeError } from '../../i18n/errors';
import { connectionText } from '../../i18n/connections';
import { listOf } from '../../i18n/messages';
import { noticeText, threadText } from '../../i18n/thread';
import { failureCause, failureRemedy } from '../../i18n/turn-failures';
import { showErrors } from '../base/show-errors';
import { wholeSeconds } from '../base/format';
import { LongText } from '../base/Paged';
import { Remark } from '../base/Remark';
import { useServices } from '../context';
import { Markdown } from '../markdown/Markdown';
import { CutNotice, LeanNotice } from '../models/ContextNotices';
import { usePane } from '../pane/pane-context';
import { Chip } from './Chip';
import { FilesChip } from './chips';

export function NoticeItem({ notice }: { notice: Notice }): JSX.Element {
  switch (notice.kind) {
    case 'retry': {
      const values = {
        cause: failureCause[notice.failure](),
        seconds: wholeSeconds(notice.delayMs),
        attempt: notice.attempt,
      };
      return <Remark icon="refresh-cw">{noticeText.retry(values)}</Remark>;
    }
    case 'mode':
      return <Remark icon="shield">{noticeText.mode({ mode: modeText[notice.mode]() })}</Remark>;
    case 'compacted':
      return (
        <Chip
          icon={notice.forPrivacy ? 'lock' : 'fold-vertical'}
          label={notice.forPrivacy ? connectionText.leftOut() : noticeText.compacted()}
        >
          {() => <Markdown text={notice.summary} />}
        </Chip>
      );
    case 'command':
      return (
        <Chip icon="square-slash" label={noticeText.command()}>
          {() => (
            <div class="csl-output">
              <LongText text={notice.prompt} />
            </div>
          )}
        </Chip>
      );
    case 'unknown-command':
      return <Remark icon="square-slash">{noticeText.unknownCommand(notice)}</Remark>;
    case 'no-images':
      return <Remark icon="image-off">{connectionText.noImages()}</Remark>;
    case 'lean':
      return <LeanNotice {...notice} />;
    case 'prompt-cut':
      return <CutNotice {...notice} />;
    case 'truncated':
      return <Remark icon="scissors">{noticeText.truncated()}</Remark>;
    case 'undone':
      return <FilesChip icon="undo-2" label={noticeText.undone()} paths={notice.paths} />;
    case 'withheld':
      return <Remark icon="lock">{noticeText[notice.why ?? 'withheld']({ paths: listOf(notice.paths) })}</Remark>;
    case 'output-withheld':
      return <Remark icon="lock">{noticeText.outputWithheld()}</Remark>;
    case 'retried':
      return <Remark icon="refresh-cw">{noticeText.retried()}</Remark>;
    case 'recovered':
      return <Remark tone="warning">{noticeText[`${notice.work}-${notice.outcome}`]()}</Remark>;
    case 'warning':
      return <Remark tone="warning">{notice.text}</Remark>;
  }
}

type AppWithSettings = App & { setting: { open(): void; openTabById(id: string): void } };

/** Obsidian has no public way to open settings, so the button shows only where the usual private one exists. */
function SettingsButton(): JSX.Element | null {
  const { app } = useServices();
  if (!('setting' in app)) return null;
  const { setting } = app as AppWithSettings;
  const open = (): void => {
    setting.open();
    setting.openTabById('consilience');
  };
  return (
    <button type="button" onClick={open}>
      {threadText.openSettings()}
    </button>
  );
}

const FIXED_IN_SETTINGS = [
  'bad-key',
  'forbidden',
  'unknown-model',
  'web-search-disabled',
  'bad-address',
  'bad-settings',
  'no-answer',
  'no-connection',
  'network',
];

/** Why a turn ended, unless it simply finished, and what to do next. */
export function TurnEndNotice({ end, canRetry }: { end: TurnEnd; canRetry: boolean }): JSX.Element | null {
  const { chat } = usePane();
  if (end.kind === 'done') return null;
  if (end.kind === 'stopped') return <Remark icon="circle-stop">{noticeText.stopped()}</Remark>;
  const detail = end.kind === 'failed' ? describeError(end.detail) : end.kind === 'refused' ? end.explanation : null;
  return (
    <div class="csl-ending" data-kind={end.kind} role={canRetry ? 'alert' : undefined}>
      <Remark tone={end.kind === 'failed' ? 'error' : 'warning'}>
        {end.kind === 'failed' ? (
          <>
            <strong>{failureCause[end.failure]()}</strong> {failureRemedy[end.failure]()}
          </>
        ) : (
          noticeText[end.kind]()
        )}
        {detail && (
          <div class="csl-ending-detail">
            <LongText text={detail} />
          </div>
        )}
        {canRetry && (
          <div class="csl-buttons">
            <button type="button" onClick={() => showErrors(chat.retry())}>
              {threadText.retry()}
            </button>
            {end.kind === 'failed' && FIXED_IN_SETTINGS.includes(end.failure) && <SettingsButton />}
          </div>
        )}
      </Remark>
    </div>
  );
}
