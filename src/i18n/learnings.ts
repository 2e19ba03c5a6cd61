import { messages } from './messages';

export const learningText = messages({
  title: ['Learnings', '学習ノート'],
  show: ['Show learnings', '学習ノートを表示'],
  filter: ['Filter learnings', '学習ノートを絞り込む'],
  none: [
    'Nothing has been learned yet. Tell the agent to remember something, and it appears here.',
    'まだ学習した内容はありません。エージェントに何かを覚えるよう頼むと、ここに表示されます。',
  ],
  noMatch: ['No learning matches.', '一致する学習ノートはありません。'],
  toReview: ['To review: {{count}} of {{total}}', '要確認：{{total}} 件中 {{count}} 件'],
  sourceChanged: ['Its source passage has changed', '出典の該当箇所が変更されています'],
  unverified: ['Unverified: saved after reading {{hosts}}', '未確認：{{hosts}} を読んだ後に保存されました'],
  sources: ['Sources:', '出典：'],
  chat: ['a chat', 'チャット'],
  gone: ['{{name}} (gone)', '{{name}}（見つかりません）'],
  saved: ['Saved {{date}}', '{{date}} に保存'],
  confirmed: ['Confirmed {{date}}', '{{date}} に確認済み'],
  notGiven: ['Not given to the model: private or unreadable', '非公開または読み取れないため、モデルには渡されません'],
  confirm: ['Confirm', '確認済みにする'],
  delete: ['Delete', '削除'],
  deleted: ['Deleted', '削除しました'],
  undo: ['Undo', '元に戻す'],
  stale: [
    'The learning has changed meanwhile, so nothing was done.',
    '学習ノートがその間に変更されたため、何も行いませんでした。',
  ],
});
