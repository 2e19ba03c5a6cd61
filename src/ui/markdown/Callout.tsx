import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../base/Icon';
import { Inline } from './Inline';

/** Obsidian's callout types and their aliases. Any other looks like a note. */
const CALLOUT_STYLES: [types: string[], icon: string, tone: string][] = [
  [['abstract', 'summary', 'tldr'], 'clipboard-list', 'cyan'],
  [['info'], 'info', 'blue'],
  [['todo'], 'circle-check', 'blue'],
  [['tip', 'hint', 'important'], 'flame', 'cyan'],
  [['success', 'check', 'done'], 'check', 'green'],
  [['question', 'help', 'faq'], 'help-circle', 'orange'],
  [['warning', 'caution', 'attention'], 'alert-triangle', 'orange'],
  [['failure', 'fail', 'missing'], 'x', 'red'],
  [['danger', 'error'], 'zap', 'red'],
  [['bug'], 'bug', 'red'],
  [['example'], 'list', 'purple'],
  [['quote', 'cite'], 'quote', 'grey'],
];

interface Props {
  type: string;
  /** `+` folds and starts open, `-` starts closed. */
  fold: string;
  title: string;
  children: ComponentChildren;
}

export function Callout({ type, fold, title, children }: Props): VNode {
  const [, icon = 'pencil', tone = 'blue'] = CALLOUT_STYLES.find(([types]) => types.includes(type)) ?? [];
  const heading = (
    <>
      <Icon name={icon} />
      <span>{title ? <Inline source={title} /> : type.charAt(0).toUpperCase() + type.slice(1)}</span>
    </>
  );
  return fold ? (
    <details class="csl-callout" data-tone={tone} open={fold === '+'}>
      <summary class="csl-callout-title">
        {heading}
        <Icon name="chevron-right" />
      </summary>
      {children}
    </details>
  ) : (
    <div class="csl-callout" data-tone={tone} role="note">
      <div class="csl-callout-title">{heading}</div>
      {children}
    </div>
  );
}
