import { messages } from './messages';

export const replies = messages({
  copyCode: ['Copy code', 'コードをコピー'],
  copied: ['Copied', 'コピーしました'],
  copyFailed: ['The code could not be copied.', 'コードをコピーできませんでした。'],
  diagram: ['Diagram', '図'],
  showCode: ['Show the code', 'コードを表示'],
  showDiagram: ['Show the diagram', '図を表示'],
  taskDone: ['Done', '完了'],
  taskOpen: ['To do', '未完了'],
  image: ['Image', '画像'],
  imageNotLoaded: ['Images from the web are not loaded: {{url}}', 'Web 上の画像は読み込みません：{{url}}'],
  page: ['{{name}}, p. {{page}}', '{{name}}・{{page}} ページ'],
  unread: ['not read', '未読'],
  neverRead: ['The AI did not read this file in this chat', 'AI はこのチャットでこのファイルを読んでいません'],
  missing: ['Not in this vault', 'この保管庫には存在しません'],
  namesakes: ['{{count}} files have this name', '同じ名前のファイルが {{count}} 件あります'],
  notesNaming: ['Notes that name {{entity}}', '{{entity}} に言及しているノート'],
  noNotesNaming: ['No note names {{entity}}.', '{{entity}} に言及しているノートはありません。'],
  fileGone: ['{{path}} is no longer in this vault.', '{{path}} はこの保管庫にもう存在しません。'],
});
