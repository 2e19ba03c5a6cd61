import { Notice } from 'obsidian';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { replies } from '../../i18n/replies';
import { IconButton } from '../base/Icon';
import { withoutMarks } from './citation-marks';

const CONFIRMATION_MS = 1500;
/** Each run is a box of its own, so that a block that grows lays out only its last lines again. */
const RUN = /(?:[^\n]*\n){1,50}|[^\n]+/g;

interface Props {
  code: string;
  info: string;
  /** A drawing to show in place of the code. */
  children?: ComponentChildren;
  /** Offers a drawing that is made only on request. */
  onDraw?: () => void;
}

/** Its language is only a label: no plugin's processor ever sees the code. */
export function CodeBlock({ code, info, children, onDraw }: Props): VNode {
  const [wantsCode, setWantsCode] = useState(false);
  const text = withoutMarks(code).replace(/\n$/, '');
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
        <span>{info.trim().split(/\s/)[0]}</span>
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
          <code>
            {text.match(RUN)?.map((run) => (
              <span class="csl-run">{run}</span>
            ))}
          </code>
        </pre>
      )}
    </div>
  );
}
