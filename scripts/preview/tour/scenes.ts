/** What the scripted model does on the sample vault. */
import { pace, type ReceivedRequest, text, toolUse } from '../../../tests/support/fake-api';
import type { Scene } from '../scripted-model';
import type { TourText } from './text';

const EN = 'Decisions/Packaging decision.md';
const JA = 'Decisions/定休日の変更.md';

const SCRIPTS = {
  en: {
    query: 'why pouches for packaging',
    paths: [EN, 'Research/Freshness trial.md'],
    answer:
      `**Postage and freshness.** Two pouches fit through a letterbox, so a parcel costs ¥250 instead of ¥750 [[${EN}#L13]].\n\n` +
      'They also kept best: after six weeks they scored 82, against 74 for compostable bags [[Research/Freshness trial.md#L9-L13]].',
    edits: [
      ['We use flat, recyclable', 'We ship in flat, recyclable'],
      ['tasted stale after three weeks. The pouches held for six.', 'went stale in three weeks; pouches lasted six.'],
      ['Look at this again in', 'Review in'],
    ],
    done: 'Only what you ticked has reached the note. **Undo** on the card below takes it back.',
    denied: 'Nothing was changed. Send the message again to see the card once more.',
  },
  ja: {
    query: '定休日を変えた理由',
    paths: [JA, 'Meetings/2026-03-24 定例会議.md'],
    answer:
      `**売上と発送のため**です。水曜日の売上は週平均の6割で最も少なく、月曜日に焙煎すれば定期便が週末までに届きます [[${JA}#L12-L13]]。\n\n` +
      '定例会議で承認されています [[Meetings/2026-03-24 定例会議.md#L8]]。',
    edits: [
      ['月曜日から水曜日に変更する', '月曜日から水曜日に移す'],
      ['週平均の6割で、最も少ない', '週平均の6割にとどまる'],
      ['で決定した。', 'で決めた。'],
    ],
    done: 'チェックを入れた変更だけをノートに反映しました。下のカードの「元に戻す」で取り消せます。',
    denied: '何も変更していません。もう一度送ると、カードが再び表示されます。',
  },
};

export function tourScenes(language: keyof typeof SCRIPTS, { ask, polish }: TourText): Scene[] {
  const { query, paths, answer, edits, done, denied } = SCRIPTS[language];
  const [path] = paths;
  const outcome = ({ toolResults }: ReceivedRequest): string => (toolResults[0]?.isError ? denied : done);
  return [
    {
      message: ask.message,
      replies: [
        toolUse('search', { query }),
        paths.map((each) => toolUse('read', { path: each })),
        text(pace({ chars: 4, ms: 12 }), answer),
      ],
    },
    {
      message: polish.message,
      replies: [
        toolUse('read', { path }),
        toolUse('edit', { path, edits: edits.map(([old_text, new_text]) => ({ old_text, new_text })) }),
        outcome,
      ],
    },
  ];
}
