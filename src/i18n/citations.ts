import { messages } from './messages';

export const citationText = messages({
  changed: [
    'The cited passage has changed since the AI read it.',
    '引用された箇所は、AI が読んだ後に変更されています。',
  ],
  asItWas: ['It read:', '当時の内容：'],
  unseen: ['The AI had not been given this part of the file', 'AI はファイルのこの箇所を読んでいません'],
  openFile: ['Open the file', 'ファイルを開く'],
  sinceChanged: ['since changed', 'その後変更されています'],
  sinceRemoved: ['no longer in this vault', 'この保管庫にはもう存在しません'],
  attached: ['{{name}}, attached to this chat', '{{name}}（このチャットの添付ファイル）'],
  cited: ['Cited', '引用'],
  fold: ['Fold the graph', 'グラフを折りたたむ'],
  unfold: ['Unfold the graph', 'グラフを展開'],
});
