/** One vault for all features. The counts are those of the usual size, which `scale` multiplies. */
import type { ChatEvent } from '../../../src/chat/events';
import { CHAT_FORMAT } from '../../../src/chat/header';
import { toLines } from '../../../src/chat/log-format';
import { book, deck, run, word, wordHeading, workbook } from '../../../tests/support/documents';
import type { VaultFiles } from '../../preview/scratch-vault';
import { times } from '../benchmark';
import { article } from '../in-pane';
import { largeVault } from '../large-vault';

/** Not the seed of the vault on which search and queries were tuned. */
const SEED = 19;
const sentences = [...largeVault(1000, SEED + 1)].flatMap(({ text }) => text.match(/^[^\n#[:-]{30,200}?[.。]/gm) ?? []);
const sentence = (n: number): string => sentences[n % sentences.length] ?? '';

export const fact = (n: number): string => `Lot ${n} weighs ${1000 + 7 * n} kg. ${sentence(n)}`;

/** Each section has one word that an edit can change. */
export const sections = (count: number, state = 'a draft'): string =>
  times(
    count,
    (n) => `## Part ${n}\n\nPart ${n} is ${state}.\n\n${times(4, (k) => fact(4 * n + k)).join(' ')}\n\n`,
  ).join('');

/** A chat that changed the journal, changed another note, and deleted a third. */
function changingChat(n: number, path: string): string {
  const [at, id] = [Date.UTC(2026, 0, 1, n), `turn-${n}`];
  const change = (file: string, kind: 'modified' | 'deleted') => ({
    id: `${n}-${file}`,
    path: file,
    kind,
    added: 1,
    removed: 1,
  });
  const changes = [change('Journal.md', 'modified'), change(path, 'modified'), change(`Old ${n}.md`, 'deleted')];
  const events: ChatEvent[] = [
    { type: 'user-message', id, draft: { text: `Tidy up lot ${n}`, attachments: [] }, at },
    { type: 'files-changed', turnId: id, changes, at },
    { type: 'assistant-message', id: `a${n}`, setup: '', times: [], content: [{ type: 'text', text: fact(n) }], at },
    { type: 'turn-ended', end: { kind: 'done' }, at },
  ];
  return toLines([{ format: CHAT_FORMAT, title: `Tidying ${n}` }, ...events]);
}

export function featureVault(scale: number): VaultFiles {
  const each = <Item>(count: number, make: (n: number) => Item): Item[] => times(count * scale, make);
  const notes = [...largeVault(1100 * scale, SEED)];
  const diary = notes.splice(1000 * scale);
  const cells = (n: number): string =>
    times(8, (k) => `<c r="${'ABCDEFGH'[k]}${n + 1}" s="${k % 5}"><v>${40_000 + n * k}</v></c>`).join('');
  const learning = (n: number): string =>
    `---\ncreated: 2026-01-01\nsources:\n  - "[[${n % 10 ? notes[n]?.path.slice(0, -3) : `Old ${n}`}]]"\n---\n${fact(n)}\n`;
  const long = sections(50 * scale);
  return Object.fromEntries<VaultFiles[string]>([
    ...notes.map(({ path, text }) => [path, text] as const),
    ...diary.map(({ text }, n) => [`Diary/Day ${n}.md`, text] as const),
    ...each(20, (n) => [`Copies/${n}.md`, `${notes[n]?.text}\n${fact(n)}\n`] as const),
    ...each(50, (n) => [`Inbox/${n}.md`, times(8, (k) => fact(8 * n + k)).join('\n\n')] as const),
    ...each(
      20,
      (n) => [`Linking/${n}.md`, `See [[Extract#Part ${n}]] and [[Merge#Part ${n}]], from [[Inbox/${n}]].\n`] as const,
    ),
    ...each(100, (n) => [`Consilience/Learnings/Lot ${n}.md`, learning(n)] as const),
    ...each(100, (n) => [`.consilience/chats/chat-${n}.jsonl`, changingChat(n, notes[n]?.path ?? '')] as const),
    ...['Clash', 'Review', 'Marks', 'Journal', 'Merge', 'Into', 'Cited'].map((name) => [`${name}.md`, long] as const),
    ...Object.entries({
      '.obsidian/plugins/consilience/data.json': JSON.stringify({ privateFolders: ['Diary'] }),
      'Extract.md': `# Kept\n\n# Moved\n\n${long}`,
      'Template.md': sections(50 * scale, 'due on {{date+7d:MM-DD}} for {{title}}'),
      'Chain.md': 'The bicycle chain squeaks.',
      'Lots.md': each(20, fact).join('\n'),
      'Todo.md': each(200, (n) => `- [ ] Weigh lot ${n}. 🔁 every week 📅 2027-02-01 #lots\n`).join(''),
      'Report.docx': word(
        each(300, (n) => `${n % 10 ? '' : wordHeading(`Part ${n}`)}<w:p>${run(fact(n))}</w:p>`).join(''),
      ),
      'Sales.xlsx': workbook('Sales', each(1000, (n) => `<row r="${n + 1}">${cells(n)}</row>`).join('')),
      'Talk.pptx': deck(
        'First',
        'Second',
        'Notes',
        each(200, (n) => `<p:sp><a:p><a:r><a:t>${fact(n)}</a:t></a:r></a:p></p:sp>`).join(''),
      ),
      'Novel.epub': book(article(100 * scale)),
    }),
  ]);
}
