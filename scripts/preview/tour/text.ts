const en = {
  offer: 'Take a scripted tour',
  title: 'Scripted tour',
  label: 'No model is involved: the replies were written beforehand. The tools are real, and work on a scratch copy.',
  ask: { message: 'Why did we choose pouches?', hint: 'Open a step, hover over a citation, then click it.' },
  polish: { message: 'Tighten the packaging decision.', hint: 'Untick one change, then allow the rest.' },
  undo: 'Press Undo on the card, and watch the note.',
  leave: 'Leave the tour',
  otherwise: 'This is a script, and it knows only the two messages of the tour. Connect a model to ask anything else.',
};

export type TourText = typeof en;

const ja: TourText = {
  offer: 'デモツアーを見る（返信は台本）',
  title: 'デモツアー（返信は台本）',
  label: 'モデルは使わず、返信はあらかじめ用意したものです。ツールは本物で、保管庫のコピーに対して動きます。',
  ask: {
    message: '定休日を変えた理由は？',
    hint: 'ステップを開き、引用にポインターを合わせてからクリックしてみましょう。',
  },
  polish: { message: '定休日のノートを推敲して。', hint: '変更のチェックを 1 つ外してから許可してみましょう。' },
  undo: 'カードの「元に戻す」を押して、ノートの変化を見てみましょう。',
  leave: 'ツアーを終える',
  otherwise:
    'これは台本なので、ツアーの 2 つのメッセージにしか答えられません。ほかの質問にはモデルを接続してください。',
};

export const TOUR_TEXT = { en, ja };
