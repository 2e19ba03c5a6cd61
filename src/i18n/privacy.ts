import { messages } from './messages';

export const privacyText = messages({
  staysPrivate: [
    'Consilience: {{paths}} stays private. You can change that in settings.',
    'Consilience：{{paths}} は移動後も非公開のままです。設定で解除できます。',
  ],
  kept: ['Still private after a move', '移動後も非公開のもの'],
  keptHint: [
    'These came from a private place, and stay private until you release them.',
    '非公開の場所から移動されたため、解除するまで非公開のままです。',
  ],
  noneKept: [
    'None. A note that leaves a private folder stays private, and is listed here.',
    'ありません。非公開フォルダーの外へ移動したノートは非公開のまま、ここに表示されます。',
  ],
  release: ['Stop keeping {{path}} private', '{{path}} の非公開を解除'],

  question: ['Are these private?', 'これらは非公開ですか？'],
  lost: [
    'The private folder {{paths}} has vanished. What may have come from it is not sent until you answer.',
    '非公開フォルダー {{paths}} が見当たりません。そこから移された可能性があるものは、回答するまで送信しません。',
  ],
  doubtful: [
    'These may be private notes that were moved or copied, so they are not sent until you answer.',
    '次のファイルは非公開ノートの移動やコピーかもしれないため、回答するまでモデルに渡しません。',
  ],
  keepOne: ['Keep {{path}} private', '{{path}} を非公開にする'],
  releaseOne: ['{{path}} is not private', '{{path}} は非公開ではない'],
  allPrivate: ['All are private', 'すべて非公開'],
  nonePrivate: ['None is private', 'どれも非公開ではない'],
  wasDeleted: ['It was deleted', '削除済みです'],
});
