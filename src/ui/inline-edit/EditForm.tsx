import type { VNode } from 'preact';
import { inlineEdit } from '../../i18n/inline-edit';
import { Icon, IconButton } from '../base/Icon';
import { isComposing, isEnter } from '../base/keys';

export interface Proposal {
  kind: 'proposal';
  /** The text that it was made from. */
  original: string;
  words: { text: string; changed: boolean }[];
  warnings: string[];
}

/** `remark` says why there is nothing to accept. */
export type Progress = { kind: 'idle'; remark?: string } | { kind: 'writing'; text: string } | Proposal;

interface Props {
  progress: Progress;
  instruction: string;
  onType: (instruction: string) => void;
  onAsk: (instruction: string) => void;
  onAccept: () => void;
  onClose: () => void;
}

export function EditForm({ progress, instruction, onType, onAsk, onAccept, onClose }: Props): VNode {
  const ask = (): void => {
    if (instruction.trim()) onAsk(instruction.trim());
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || isComposing(event)) return;
    event.preventDefault();
    event.stopPropagation();
    onClose();
  };
  const remarks = progress.kind === 'proposal' ? progress.warnings : progress.kind === 'idle' ? [progress.remark] : [];

  return (
    <div class="csl-edit" role="group" onKeyDown={onKeyDown}>
      {progress.kind === 'writing' && (
        <div class="csl-edit-new is-writing" aria-busy="true">
          {progress.text || inlineEdit.writing()}
        </div>
      )}
      {progress.kind === 'proposal' && (
        <div class="csl-edit-new">
          {progress.words.map(({ text, changed }) => (changed ? <ins>{text}</ins> : text))}
        </div>
      )}
      <div role="alert">{remarks.map((remark) => remark && <p class="csl-edit-remark">{remark}</p>)}</div>
      <div class="csl-edit-bar">
        <Icon name="wand-2" />
        <input
          type="text"
          placeholder={inlineEdit.instruction()}
          value={instruction}
          onInput={(event) => onType(event.currentTarget.value)}
          onKeyDown={(event) => isEnter(event) && ask()}
        />
        {progress.kind === 'proposal' ? (
          <div key="answer">
            <button type="button" onClick={onClose}>
              {inlineEdit.reject()}
            </button>
            <button type="button" class="mod-cta" onClick={onAccept}>
              {inlineEdit.accept()}
            </button>
          </div>
        ) : (
          <div key="ask">
            <IconButton icon="arrow-up" label={inlineEdit.generate()} disabled={!instruction.trim()} onClick={ask} />
            <IconButton icon="x" label={inlineEdit.close()} onClick={onClose} />
          </div>
        )}
      </div>
    </div>
  );
}
