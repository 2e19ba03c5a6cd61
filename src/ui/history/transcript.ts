import type { Attachment, Draft } from '../../chat/draft';
import { callsOf, isAnswered } from '../../chat/items';
import type { ChatView, ThreadItem, TurnEnd, TurnView } from '../../chat/view';
import { labelled, listOf } from '../../i18n/messages';
import { historyText } from '../../i18n/pane';
import { noticeText, threadText } from '../../i18n/thread';
import { failureCause } from '../../i18n/turn-failures';
import { withOwnFootnotes } from '../../markdown/moved-text';
import { withoutCutLink } from '../../markdown/partial-links';
import { type Mention, withoutPrivateNames } from '../../privacy/mentions';
import type { Vault } from '../../vault/vault';
import { sourceOf } from '../composer/drafts';
import { withDollarMaths } from '../markdown/dollar-maths';
import { inertNote } from '../markdown/export';
import { describeCall, statusOf } from '../thread/call-labels';

/** Any text as one code span, in which Markdown means nothing. The space keeps query plugins from claiming it. */
function literal(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return line && `${fence} ${line} ${fence}`;
}

const nameOf = (attachment: Attachment): string =>
  literal(sourceOf(attachment)) +
  (attachment.kind === 'selection' ? ` L${[...new Set(attachment.lines)].join('–')}` : '');

const attachedTo = ({ attachments }: Draft): string =>
  attachments.length > 0 ? labelled(historyText.attached(), listOf(attachments.map(nameOf))) : '';

/** The names of files in what is written of a message, which was sent at `sentAt`. */
const namesIn = ({ mentions = [], attachments }: Draft, sentAt: number): Mention[] => [
  ...mentions,
  ...attachments.flatMap((one) =>
    'path' in one ? { text: literal(one.path), path: one.path, at: one.at ?? sentAt } : [],
  ),
];

function endingOf(end: TurnEnd | undefined, items: ThreadItem[]): string {
  if (!end) return '';
  if (end.kind === 'done') return isAnswered(items) ? '' : `> ${noticeText.empty()}`;
  return `> ${end.kind === 'failed' ? labelled(threadText.failed(), failureCause[end.failure]()) : noticeText[end.kind]()}`;
}

function linesOf(item: ThreadItem): string[] {
  switch (item.kind) {
    case 'call':
    case 'reads':
      return callsOf(item).map((call) => {
        const status = statusOf(call);
        return `- ${describeCall(call).label} ${literal(call.summary)}${status ? ` (${status.text})` : ''}`;
      });
    case 'web-searches':
      return item.searches.map(({ query }) => `- ${threadText.searchedWeb()} ${literal(query)}`);
    case 'checklist':
      return item.items.map(({ text, status }) => `- [${status === 'done' ? 'x' : ' '}] ${text.replace(/\s+/g, ' ')}`);
    case 'passages':
      return item.found.hits.map(({ path }) => `- ${literal(path)}`);
    case 'text':
      return ['', withDollarMaths(item.text), ''];
    case 'steering':
      return ['', `**${historyText.you()}:** ${item.draft.text}`, attachedTo(item.draft), ''];
    default:
      return [];
  }
}

function sectionsOf({ draft, items, changes, end }: TurnView): string[] {
  const changed = [...new Set(changes.map(({ path }) => literal(path)))];
  return [
    `## ${historyText.you()}`,
    draft.text,
    attachedTo(draft),
    '## Consilience',
    items.flatMap(linesOf).join('\n').trim(),
    endingOf(end, items),
    changed.length > 0 ? labelled(historyText.changedFiles(), listOf(changed)) : '',
  ];
}

/** Each reply numbers its footnotes from one. */
function withDistinctFootnotes(sections: string[]): string[] {
  const earlier: string[] = [];
  return sections.map((section) => {
    if (!section.includes('[^')) return section;
    const own = withOwnFootnotes(section, earlier.join('\n\n'));
    earlier.push(own);
    return own;
  });
}

/** A chat as a note that runs and fetches nothing when it is opened. The model can read it, so private names are left out. */
export async function transcriptOf(vault: Vault, { title, turns }: ChatView): Promise<{ title: string; text: string }> {
  const mentions = turns.flatMap(({ draft, items, startedAt }) =>
    [draft, ...items.flatMap((item) => (item.kind === 'steering' ? item.draft : []))].flatMap((one) =>
      namesIn(one, startedAt),
    ),
  );
  const text = await inertNote(withDistinctFootnotes(turns.flatMap(sectionsOf).filter(Boolean)));
  return {
    // A title can end in the middle of a link.
    title: await withoutPrivateNames(vault, { text: withoutCutLink(title), mentions }),
    text: await withoutPrivateNames(vault, { text, mentions }),
  };
}
