import { messages } from './messages';

export const related = messages({
  title: ['Related notes', '関連ノート'],
  show: ['Show related notes', '関連ノートを表示'],
  noNote: ['Open a note to see the notes related to it.', 'ノートを開くと、関連するノートがここに表示されます。'],
  none: ['No related notes yet.', '関連するノートはまだありません。'],
  private: [
    'This note is private, so it is not compared with others.',
    'このノートは非公開のため、ほかのノートとは比較しません。',
  ],
  failed: ['Related notes cannot be shown for this file.', 'このファイルの関連ノートは表示できません。'],
  sharesWords: ['Shares {{terms}}', '{{terms}}が共通しています'],
  closeInMeaning: ['Close in meaning', '内容が似ています'],
  linked: ['Linked', 'リンク済み'],
  insert: ['Insert a link to {{name}}', '{{name}} へのリンクを挿入'],
});
