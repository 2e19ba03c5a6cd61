import { messages } from './messages';

export const markText = messages({
  changed: ['Changed by the AI', 'AI が変更'],
  revert: ['Revert passage', 'この箇所を戻す'],
  dismiss: ['Dismiss', '印を消す'],
  dismissAll: ['Dismiss all', '印をすべて消す'],
  dismissCommand: ['Dismiss the marks of AI changes in this note', 'このノートの AI 変更の印をすべて消す'],
  revertCommand: ['Revert the marked passage at the cursor', 'カーソル位置の AI の変更を戻す'],
  cannotRevert: [
    'This passage has been edited since, so it was left as it is. Undo in its chat lets you choose a version.',
    'この箇所はその後に編集されているため、そのままにしました。チャットから取り消すと、残す内容を選べます。',
  ],
});
