import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { type Mode, MODES } from '../../core/approval';
import type { Attachment } from '../../core/draft';
import { composerText, modeHint, modeText } from '../../i18n/composer';
import { attempt } from '../base/attempt';
import { useChanges } from '../base/hooks';
import { Icon, IconButton } from '../base/Icon';
import { MenuButton, type MenuEntry } from '../base/MenuButton';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { distinct, isEmpty, sameAttachment } from './drafts';
import { useAttachFiles } from './file-drop';
import { MessageBox } from './MessageBox';
import { DraftPill } from './Pill';
import { useOpenNote } from './use-open-note';

interface ComposerProps {
  mode: Mode;
  running: boolean;
  readOnly: boolean;
  /** Shown in the toolbar. */
  children: ComponentChildren;
}

export function Composer({ mode, running, readOnly, children }: ComposerProps): JSX.Element {
  const pane = usePane();
  const services = useServices();
  useChanges(pane.draftChanged);
  const { text, attachments } = pane.draft;
  const openNote = useOpenNote(attachments);
  const send = (): void => {
    const { draft } = pane;
    if (!isEmpty(draft))
      pane.send({ text: draft.text.trim(), attachments: distinct([...openNote.take(), ...draft.attachments]) });
  };
  const remove = (attachment: Attachment): void => {
    // Also when it was attached by hand, or it would come straight back as the open note.
    if ('path' in attachment) openNote.dismiss(attachment);
    pane.setDraft({ text, attachments: attachments.filter((other) => !sameAttachment(other, attachment)) });
    pane.focus();
  };
  const onFocus = (): void => {
    openNote.refresh();
    services.warmUp(pane.chat);
  };
  const pills = distinct([...openNote.shown, ...attachments]);
  return (
    <div class="csl-composer">
      {pills.length > 0 && (
        <div class="csl-pills">
          {pills.map((attachment, index) => (
            <DraftPill key={index} attachment={attachment} remove={() => remove(attachment)} />
          ))}
        </div>
      )}
      <MessageBox text={text} running={running} readOnly={readOnly} send={send} onFocus={onFocus} />
      <div class="csl-toolbar">
        <ModeBadge mode={mode} />
        <AttachButton />
        {children}
        {running && (
          <button type="button" class="csl-round" aria-label={composerText.stop()} onClick={() => attempt(pane.stop())}>
            <Icon name="square" />
          </button>
        )}
        {!(running && isEmpty(pane.draft)) && (
          <button
            type="button"
            class="csl-round mod-cta"
            aria-label={composerText.send()}
            disabled={readOnly || isEmpty(pane.draft)}
            onClick={() => {
              send();
              pane.focus();
            }}
          >
            <Icon name="arrow-up" />
          </button>
        )}
      </div>
    </div>
  );
}

const MODE_ICONS: Record<Mode, string> = {
  ask: 'hand',
  'auto-edit': 'pencil',
  plan: 'list-checks',
  'full-access': 'zap',
};

function ModeBadge({ mode }: { mode: Mode }): JSX.Element {
  const pane = usePane();
  const entries = (): MenuEntry[] =>
    MODES.map((one) => ({
      icon: MODE_ICONS[one],
      label: modeText[one](),
      hint: modeHint[one](),
      current: one === mode,
      choose: () => pane.chat.setMode(one),
    }));
  return (
    <MenuButton
      class={`csl-plain csl-badge is-${mode}`}
      label={composerText.mode({ mode: modeText[mode]() })}
      entries={entries}
    >
      <Icon name={MODE_ICONS[mode]} />
      {modeText[mode]()}
      <Icon name="chevron-down" />
    </MenuButton>
  );
}

function AttachButton(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const attachFiles = useAttachFiles();
  const onInput = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    attachFiles(currentTarget.files ?? []);
    currentTarget.value = '';
  };
  return (
    <>
      <IconButton icon="paperclip" label={composerText.attach()} onClick={() => picker.current?.click()} />
      <input ref={picker} type="file" multiple hidden onInput={onInput} />
    </>
  );
}
