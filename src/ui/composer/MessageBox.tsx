import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { composerText } from '../../i18n/composer';
import type { PromptCommand } from '../../mcp/prompts';
import { showErrors } from '../base/show-errors';
import { useId } from '../base/hooks';
import { Icon } from '../base/Icon';
import { isComposing } from '../base/keys';
import { usePane } from '../pane/pane-context';
import { pastedFiles } from './attach-files';
import { type Trigger, triggerAt } from './completion';
import { useAttachFiles } from './file-drop';
import type { Suggestion } from './suggestion';
import { useSuggestions } from './use-suggestions';

interface MessageBoxProps {
  text: string;
  prompts: PromptCommand[];
  running: boolean;
  readOnly: boolean;
  send: () => void;
  onFocus: () => void;
}

/** The pane's one multi-line field, with its completions. */
export function MessageBox({ text, prompts, running, readOnly, send, onFocus }: MessageBoxProps): JSX.Element {
  const id = useId();
  const pane = usePane();
  const attachFiles = useAttachFiles();
  const box = useRef<HTMLTextAreaElement>(null);
  const [trigger, setTrigger] = useState<Trigger | null>(null);
  const [selected, setSelected] = useState(0);
  const { suggestions, prepare } = useSuggestions(trigger, prompts);
  const choice = suggestions[selected];
  useLayoutEffect(() => {
    if (pane.wantsFocus) box.current?.focus();
    pane.wantsFocus = false;
  });

  const onInput = ({ currentTarget: { value, selectionStart } }: { currentTarget: HTMLTextAreaElement }): void => {
    pane.input.type(value);
    setTrigger(triggerAt(value, selectionStart));
    setSelected(0);
  };
  const accept = ({ text: inserted, attachment, names }: Suggestion): void => {
    if (!box.current || !trigger) return;
    box.current.setRangeText(`${inserted} `, trigger.start, trigger.end, 'end');
    const picked = attachment && 'path' in attachment ? attachment : names;
    pane.input.type(box.current.value, picked && { text: inserted, path: picked.path, at: picked.at ?? Date.now() });
    if (attachment) pane.attach([attachment]);
    setTrigger(null);
  };
  /** What the key does here, if anything. */
  const actionOf = ({ key, shiftKey, repeat }: KeyboardEvent): (() => void) | undefined => {
    const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[key];
    if (choice && step !== undefined) return () => setSelected((selected + step) % suggestions.length);
    if (key === 'Escape') return choice ? () => setTrigger(null) : () => running && !repeat && showErrors(pane.stop());
    if (shiftKey) return undefined;
    // A command that is typed out in full needs no completing.
    if (choice && (key === 'Tab' || (key === 'Enter' && choice.text !== text))) return () => accept(choice);
    if (key !== 'Enter') return undefined;
    return () => {
      setTrigger(null);
      if (!repeat) send();
    };
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') event.stopPropagation();
    if (isComposing(event)) return;
    const action = actionOf(event);
    if (action) event.preventDefault();
    else if (/^(Arrow|Home|End)/.test(event.key)) setTrigger(null);
    action?.();
  };
  const onPaste = (event: ClipboardEvent): void => {
    const files = event.clipboardData ? pastedFiles(event.clipboardData) : [];
    if (files.length === 0) return;
    event.preventDefault();
    attachFiles(files);
  };

  return (
    <div class="csl-message-box">
      {choice && <Suggestions id={id} suggestions={suggestions} selected={selected} accept={accept} />}
      <label for={id} class="csl-unseen">
        {composerText.message()}
      </label>
      <textarea
        ref={box}
        id={id}
        rows={2}
        value={text}
        disabled={readOnly}
        placeholder={running ? composerText.placeholderRunning() : composerText.placeholder()}
        aria-autocomplete="list"
        aria-controls={choice && `${id}-list`}
        aria-activedescendant={choice && `${id}-${selected}`}
        onInput={onInput}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onFocus={() => {
          prepare();
          onFocus();
        }}
        onBlur={() => setTrigger(null)}
        onClick={() => setTrigger(null)}
      />
    </div>
  );
}

interface SuggestionsProps {
  id: string;
  suggestions: Suggestion[];
  selected: number;
  accept: (suggestion: Suggestion) => void;
}

const scrollTo = (option: HTMLElement | null): void => option?.scrollIntoView({ block: 'nearest' });

function Suggestions({ id, suggestions, selected, accept }: SuggestionsProps): JSX.Element {
  return (
    // Pressing an entry must leave the focus in the message.
    <div
      id={`${id}-list`}
      class="csl-suggestions"
      role="listbox"
      aria-labelledby={`${id}-name`}
      onMouseDown={(event) => event.preventDefault()}
    >
      <span id={`${id}-name`} hidden>
        {composerText.suggestions()}
      </span>
      {suggestions.map((suggestion, index) => (
        <div
          key={index}
          id={`${id}-${index}`}
          ref={index === selected ? scrollTo : undefined}
          role="option"
          aria-selected={index === selected}
          onClick={() => accept(suggestion)}
        >
          <Icon name={suggestion.icon} />
          <span>{suggestion.label}</span> <small>{suggestion.detail}</small>
        </div>
      ))}
    </div>
  );
}
