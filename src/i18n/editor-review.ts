import { messages } from './messages';

export const markText = messages({
  changed: ['Changed by the AI', 'AI が変更'],
  revert: ['Revert passage', 'この箇所を戻す'],
  created: ['New note by the AI', 'AI が作成したノート'],
  remove: ['Remove note', 'ノートを削除'],
  dismiss: ['Dismiss', '印を消す'],
  dismissAll: ['Dismiss all', '印をすべて消す'],
  dismissCommand: ['Dismiss the marks of AI changes in this note', 'このノートの AI 変更の印をすべて消す'],
  revertCommand: ['Revert the marked passage at the cursor', 'カーソル位置の AI の変更を戻す'],
  cannotRemove: [
    'This note has been edited since, so it was left as it is. Undo in its chat lets you choose.',
    'このノートはその後に編集されているため、そのままにしました。チャットから取り消すと、残すかどうかを選べます。',
  ],
  cannotRevert: [
    'This passage has been edited since, so it was left as it is. Undo in its chat lets you choose a version.',
    'この箇所はその後に編集されているため、そのままにしました。チャットから取り消すと、残す内容を選べます。',
  ],
});

export const reviewText = messages({
  open: ['Review in editor', 'エディタで確認'],
  tab: ['Review: {{name}}', '確認：{{name}}'],
  file: ['File', 'ファイル'],
  text: ['Proposed text of {{path}}', '{{path}} の変更案'],
  left: ['{{count}} to review', '未確認 {{count}} 件'],
  noneLeft: ['All reviewed', 'すべて確認済み'],
  previous: ['Previous change', '前の変更'],
  next: ['Next change', '次の変更'],
  accept: ['Accept', '採用'],
  reject: ['Reject', '却下'],
  reset: ['Start again from the proposal', '変更案からやり直す'],
  apply: ['Apply', '適用'],
  applyAll: ['Apply all {{count}} files', '{{count}} 件のファイルを適用'],
  keys: [
    '{{step}} next and previous · {{accept}} accept · {{reject}} reject. Nothing is saved until you apply it.',
    '{{step}} で移動・{{accept}} で採用・{{reject}} で却下。適用するまでノートは変わりません。',
  ],
  leftOut: ['This file is unticked on the card.', 'このファイルはカードでチェックが外れています。'],
  ended: ['This proposal is no longer waiting.', 'この変更案の確認は終了しました。'],
  unapplied: ['Your rewording of {{path}} was not applied:', '{{path}} に書き直した内容は適用されていません：'],
  copy: ['Copy rewording', '書き直しをコピー'],
  discard: ['Discard rewording', '書き直しを破棄'],
  allowCommand: ['Allow the waiting card once', '待機中のカードを今回のみ許可'],
  denyCommand: ['Deny the waiting card', '待機中のカードを拒否'],
});
