import { Notice } from 'obsidian';
import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Attachment } from '../../chat/draft';
import { maxNotesOpened, whyOnlyNamed } from '../../chat/only-named';
import { composerText, modeHint, modeText } from '../../i18n/composer';
import { mcpMaterialText } from '../../i18n/mcp';
import { listOf } from '../../i18n/messages';
import { promptCommands, promptUsedIn } from '../../mcp/prompts';
import { capabilitiesOf } from '../../model/catalogue';
import { type Mode, MODES } from '../../permissions/approval';
import { startsWithSlash } from '../../skills/arguments';
import { isFirstClick } from '../base/keys';
import { showErrors } from '../base/show-errors';
import { useChanges } from '../base/hooks';
import { Icon, IconButton } from '../base/Icon';
import { MenuButton, type MenuEntry } from '../base/MenuButton';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { isEmpty } from './drafts';
import { useAttachFiles } from './file-drop';
import { linkedFiles, linkedPaths } from './linked-files';
import { MessageBox } from './MessageBox';
import { DraftPill } from './Pill';
import { PromptArguments } from './PromptArguments';
import { useOpenNote } from './use-open-note';
import { usePrivatePaths } from './use-private-paths';
import { useServerOffers } from './use-server-offers';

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
  const { input } = pane;
  const { paths } = pane.inputs;
  useChanges(input.changed);
  useChanges(paths.changed);
  const [open, refreshOpen] = useOpenNote();
  const privateLinks = usePrivatePaths(linkedPaths(services.app, input));
  const pillsWith = (shown: Attachment[]): Attachment[] =>
    input.pills(shown, linkedFiles(linkedPaths(services.app, input), privateLinks));
  const pills = pillsWith(open);
  const { model = '', connection } = pane.chat.target() ?? {};
  const capabilities = capabilitiesOf(model, connection);
  const pathsNow = pills.map((pill) => ('path' in pill ? paths.of(pill) : undefined));
  const privatePaths = usePrivatePaths(pathsNow.flatMap((path) => path ?? []));
  const sent = pills.filter((_, index) => !privatePaths.some((path) => path === pathsNow[index]));
  const onlyNamed = (pill: Attachment): string | undefined => {
    const why = whyOnlyNamed(pill, sent, capabilities);
    return why && composerText[why]({ limit: maxNotesOpened(capabilities) });
  };
  const empty = isEmpty(input.draft);
  const prompts = useServerOffers(startsWithSlash(input.draft.text), (server) => promptCommands(services.mcp, server));
  const promptUse = promptUsedIn(input.draft.text, prompts);
  // Sends the attachments as displayed, without looking them up again.
  const send = (drawn = pills): void => {
    const missing = promptUsedIn(input.draft.text, prompts)?.missing ?? [];
    if (missing.length > 0) new Notice(mcpMaterialText.missing({ names: listOf(missing) }));
    else if (input.reading) showErrors(input.reading.then(sendWithFiles));
    else if (!isEmpty(input.draft)) pane.send(input.toMessage(drawn), open);
  };
  // If a file was refused or the chat was left, the message stays a draft.
  const sendWithFiles = (allAttached: boolean): void => {
    if (allAttached && pane.input === input) send(pillsWith(open.filter((one) => pills.includes(one))));
  };
  const onFocus = (): void => {
    refreshOpen();
    void pane.chat.refresh();
    window.requestIdleCallback(() => services.preload());
  };
  return (
    <div class="csl-composer" onInput={refreshOpen}>
      {pills.length > 0 && (
        <div class="csl-pills">
          {pills.map((pill, index) => (
            <DraftPill
              key={index}
              attachment={pill}
              pathNow={pathsNow[index]}
              withheld={!sent.includes(pill)}
              onlyNamed={onlyNamed(pill)}
              remove={() => {
                input.remove(pill);
                pane.focus();
              }}
            />
          ))}
        </div>
      )}
      <MessageBox
        text={input.draft.text}
        prompts={prompts}
        running={running}
        readOnly={readOnly}
        send={send}
        onFocus={onFocus}
      />
      {promptUse && <PromptArguments use={promptUse} />}
      <div class="csl-toolbar">
        <ModeBadge mode={mode} />
        <AttachButton />
        {children}
        {running && (
          <button
            type="button"
            class="csl-round"
            aria-label={composerText.stop()}
            onClick={(event) => isFirstClick(event) && showErrors(pane.stop())}
          >
            <Icon name="square" />
          </button>
        )}
        {!(running && empty) && (
          <button
            type="button"
            class="csl-round mod-cta"
            aria-label={composerText.send()}
            disabled={readOnly || empty}
            onClick={(event) => {
              if (isFirstClick(event)) send();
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
