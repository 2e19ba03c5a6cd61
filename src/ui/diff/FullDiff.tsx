import type { JSX } from 'preact';
import type { FileVersions } from '../../diff/changes';
import { diffTexts, type TextDiff } from '../../diff/diff';
import { diffText } from '../../i18n/undo';
import { useLoaded } from '../base/hooks';
import { FollowedLink } from '../base/Link';
import { Remark } from '../base/Remark';
import type { ViewProps } from '../base/views';
import { useServices } from '../context';
import type { Services } from '../services';
import { Diff } from './Diff';
import type { DiffSource } from './diff-source';
import { Counts } from './FileBlock';
import { isProse } from './rows';

const WHOLE_FILE = Number.MAX_SAFE_INTEGER;

async function versionsOf({ chats, checkpoints }: Services, source: DiffSource): Promise<FileVersions | null> {
  if ('changeIds' in source) return checkpoints.versions(source.changeIds, source.path);
  // The tab can outlive its chat.
  const chat = await chats.open(source.chatId).catch(() => null);
  return chat && chat.versions(source.callId, source.path).finally(() => chats.release(chat));
}

export function FullDiff({ state: source }: ViewProps<DiffSource>): JSX.Element | null {
  const services = useServices();
  const diff = useLoaded(async (): Promise<TextDiff | null> => {
    const versions = await versionsOf(services, source);
    return versions && diffTexts(versions.before, versions.after, WHOLE_FILE);
  }, [source]);
  if (diff === undefined) return null;
  if (diff === null) return <Remark>{diffText.gone()}</Remark>;
  return (
    <div class="csl-full-diff">
      <div class="csl-full-diff-head">
        <FollowedLink path={source.path} time={source.at} />
        <Counts added={diff.added} removed={diff.removed} />
      </div>
      <div class="csl-file">
        <div class="csl-diff-sides">
          <span>{diffText.before()}</span>
          <span>{diffText.after()}</span>
        </div>
        {diff.hunks.length > 0 ? (
          <Diff hunks={diff.hunks} split prose={isProse(source.path)} />
        ) : (
          <div class="csl-file-note">{diffText.noLines()}</div>
        )}
      </div>
    </div>
  );
}
