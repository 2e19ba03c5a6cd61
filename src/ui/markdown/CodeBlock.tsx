import { Notice } from 'obsidian';
import type { ComponentChildren, VNode } from 'preact';
import { useCallback, useEffect, useState } from 'preact/hooks';
import { replies } from '../../i18n/replies';
import { IconButton } from '../base/Icon';
import { withoutMarks } from './citation-marks';
import { colourCode } from './colour-code';
import { useDrawing } from './use-drawing';

const CONFIRMATION_MS = 1500;
/** Each run is a box of its own, so that a block that grows lays out only its last lines again. */
const RUN = /(?:[^\n]*\n){1,50}|[^\n]+/g;

interface Props {
  code: string;
  info: string;
  /** Its fence is closed. Until then it is not coloured. */
  whole?: boolean;
  /** A drawing to show in place of the code. */
  children?: ComponentChildren;
  /** Offers a drawing that is made only on request. */
  onDraw?: () => void;
}

/** Its language only labels and colours it: no plugin's processor ever sees the code. */
export function CodeBlock({ code, info, whole, children, onDraw }: Props): VNode {
  const [wantsCode, setWantsCode] = useState(false);
  const text = withoutMarks(code).replace(/\n$/, '');
  const [language = ''] = info.trim().split(/\s/);
  const colour = useCallback((source: string) => colourCode(source, language), [language]);
  const coloured = useDrawing(whole ? text : '', colour);
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = window.setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => window.clearTimeout(timer);
  }, [copied]);

  const copy = (event: MouseEvent): void => {
    // Only the window that has the focus, which can be a pop-out, may write to the clipboard.
    event.win.navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => new Notice(replies.copyFailed()),
    );
  };
  return (
    <div class="csl-code-block">
      <div class="csl-code-bar">
        <span>{language}</span>
        {onDraw && <IconButton icon="image" label={replies.showDiagram()} onClick={onDraw} />}
        {children && (
          <IconButton
            icon={wantsCode ? 'image' : 'code'}
            label={wantsCode ? replies.showDiagram() : replies.showCode()}
            onClick={() => setWantsCode(!wantsCode)}
          />
        )}
        <IconButton
          icon={copied ? 'check' : 'copy'}
          label={copied ? replies.copied() : replies.copyCode()}
          onClick={copy}
        />
      </div>
      {(!wantsCode && children) || (
        <pre>
          <code>{coloured ?? text.match(RUN)?.map((run) => <span class="csl-run">{run}</span>)}</code>
        </pre>
      )}
    </div>
  );
}
