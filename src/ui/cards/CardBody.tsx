import type { JSX } from 'preact';
import { describeError } from '../../i18n/errors';
import { cardText, commandLabelText } from '../../i18n/cards';
import { listOf } from '../../i18n/messages';
import type { Card } from '../../permissions/approval';
import { LongText } from '../base/Paged';
import { Remark } from '../base/Remark';
import { Markdown } from '../markdown/Markdown';
import { ScreenPoints } from './ScreenPoints';

/** Text exactly as it will be used. It is never a link, since opening it is what is being asked. */
export function ExactText({ text }: { text: string }): JSX.Element {
  return (
    <div class="csl-exact">
      <LongText text={text} exact />
    </div>
  );
}

export function CardBody({ card }: { card: Exclude<Card, { kind: 'files' }> }): JSX.Element | null {
  switch (card.kind) {
    case 'command':
      return <ExactText text={card.command} />;
    case 'read':
      return <ExactText text={card.paths.join('\n')} />;
    case 'fetch':
      return <Address text={card.url} />;
    case 'fetch-guard':
      return <Address text={card.command ?? card.url ?? ''} />;
    case 'learn-guard':
      return (
        <>
          <ExactText text={`${card.title}\n\n${card.content}`} />
          {card.sources.length > 0 && (
            <Remark icon="globe">{cardText.sources({ sources: listOf(card.sources) })}</Remark>
          )}
        </>
      );
    case 'mcp':
      return (
        <>
          <ExactText text={JSON.stringify(card.input ?? {}, null, 2)} />
          <Unsaved paths={card.unsaved} />
        </>
      );
    case 'palette':
      return (
        <>
          <ExactText text={`${card.name}\n${card.id}`} />
          {card.path && <Remark icon="file-text">{cardText.paletteFile({ path: card.path })}</Remark>}
          <Unsaved paths={card.unsaved} />
        </>
      );
    case 'plan':
      return <Markdown text={card.plan} />;
    case 'no-checkpoint':
      return <ExactText text={describeError(card.problem)} />;
    case 'screen':
      return card.action === undefined ? null : (
        <>
          <ExactText text={card.action} />
          <ScreenPoints points={card.points ?? []} />
        </>
      );
    case 'takeover':
    case 'budget':
      return null;
  }
}

/** The user is to look for their notes' text in it, which in most scripts is sent as `%E5%85%A5`. */
function Address({ text }: { text: string }): JSX.Element {
  // Lenient, or one stray byte would keep the rest unreadable.
  const decoded = text.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`a=${run}`).get('a') ?? run);
  return (
    <>
      <ExactText text={text} />
      {decoded !== text && (
        <Remark icon="languages">
          {cardText.decoded()}
          <ExactText text={decoded} />
        </Remark>
      )}
    </>
  );
}

function Unsaved({ paths }: { paths?: string[] }): JSX.Element | null {
  if (!paths) return null;
  return (
    <Remark tone="warning">
      {cardText.unsaved()}
      <ExactText text={paths.join('\n')} />
    </Remark>
  );
}

export function CommandFacts({ card }: { card: Extract<Card, { kind: 'command' }> }): JSX.Element {
  // A command is read-only only if all of it is.
  const labels = card.labels.filter((label, index) => label !== 'read-only' || index === 0);
  // Blank lines could push the rest of a command out of sight.
  const lines = card.command.trim().split('\n').length;
  return (
    <>
      <div class="csl-labels">
        {labels.map((label) => (
          <span
            key={label}
            class="csl-tag"
            data-tone={label === 'elevated' || label === 'destructive' ? 'error' : undefined}
          >
            {commandLabelText[label]()}
          </span>
        ))}
        {lines > 1 && <span class="csl-tag">{cardText.lines({ count: lines })}</span>}
      </div>
      {card.overwrites.length > 0 && (
        <Remark tone="warning">
          {cardText.overwrites()}
          <ExactText text={card.overwrites.join('\n')} />
        </Remark>
      )}
      <Unsaved paths={card.unsaved} />
      {card.outside.length > 0 && (
        <Remark tone="warning" icon="shield-alert">
          {cardText.escalation()}
          <ExactText text={card.outside.join('\n')} />
        </Remark>
      )}
    </>
  );
}
