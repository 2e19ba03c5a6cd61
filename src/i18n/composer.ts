import { messages } from './messages';

export const modeText = messages({
  ask: ['Ask', '確認'],
  'auto-edit': ['Auto-edit', '自動編集'],
  plan: ['Plan', 'プラン'],
  'full-access': ['Full access', 'フルアクセス'],
});

export const modeHint = messages({
  ask: ['Every edit and command waits for you', '編集やコマンドの前に毎回尋ねます'],
  'auto-edit': ['Edits notes; riskier steps wait for you', 'ノートは自動で編集し、ほかは尋ねます'],
  plan: ['Only reads, then proposes what to do', '読み取りだけで調べ、進め方を提案します'],
  'full-access': ['Acts on its own; the guards still hold', 'ガード以外はほぼ尋ねずに進めます'],
});

export const composerText = messages({
  message: ['Message', 'メッセージ'],
  placeholder: ['Ask anything, or @ a note', '質問や依頼を入力（@ でノート）'],
  placeholderRunning: ['Add a message for the agent…', 'エージェントに追加で伝える…'],
  send: ['Send', '送信'],
  stop: ['Stop', '停止'],
  mode: ['Permission mode: {{mode}}', '権限モード：{{mode}}'],
  attach: ['Attach files', 'ファイルを添付'],
  remove: ['Remove {{name}}', '{{name}} を外す'],
  deleted: ['{{name}} (deleted)', '{{name}}（削除済み）'],
  queued: ['Queued', '送信待ち'],
  unqueue: ['Take this message back', 'このメッセージを取り下げる'],
  suggestions: ['Suggestions', '候補'],
  nameOnly: ['name only', '名前のみ'],
  merelyOpen: [
    'This file is merely open, so the agent gets its name and reads it if needed. To send it, attach it with @.',
    '開いているだけのファイルは名前だけを伝え、必要ならエージェントが読み取ります。内容を送るには @ で添付してください。',
  ],
  overLimit: [
    'A message carries {{limit}} notes in full. The agent gets the name of this one and reads it if needed.',
    '1 通で全文を送れるノートは {{limit}} 件までです。このノートは名前だけを伝え、必要ならエージェントが読み取ります。',
  ],
  activeNote: ['Open note: {{path}}', '開いているノート：{{path}}'],
  privateNote: ['{{path}} is private and will not be sent', '{{path}} は非公開のため送信されません'],
  context: ['Context: {{used}} of {{limit}} tokens', 'コンテキスト：{{used}} / {{limit}} トークン'],
  chatUsage: ['Whole chat: {{usage}}', 'チャット全体：{{usage}}'],
  unpriced: [
    'Replies from a model whose price is not known come on top.',
    '料金が不明なモデルの返信は含まれていません。',
  ],
  tooLarge: [
    '{{name}} was not attached: the limit for this kind of file is {{limit}} MB.',
    '{{name}} は添付できません。この種類のファイルの上限は {{limit}} MB です。',
  ],
  pastedText: ['Pasted text', '貼り付けたテキスト'],
  draftUnsaved: [
    'This draft could not be stored, so it lasts only until Obsidian closes.',
    '下書きを保存できませんでした。Obsidian を閉じると失われます。',
  ],
  draftLost: [
    'The attachments of this draft were not kept. Attach them again: {{names}}',
    '下書きの添付ファイルが残っていません。もう一度添付してください：{{names}}',
  ],
  tooMany: [
    'A message can carry up to {{limit}} files.',
    '1 つのメッセージに添付できるファイルは {{limit}} 件までです。',
  ],
  unsupported: [
    '{{name}} was not attached: it is not text, an image, or a PDF, Word, Excel, PowerPoint or EPUB file.',
    '{{name}} は添付できません。テキスト、画像、PDF、Word、Excel、PowerPoint、EPUB に対応しています。',
  ],
  notUtf8: [
    '{{name}} was not attached: its encoding is not UTF-8, but one such as Shift_JIS. Save it as UTF-8 (in Excel, “CSV UTF-8”), or put it in the vault and ask the agent to read it.',
    '{{name}} は添付できません。文字コードが UTF-8 ではありません（Shift_JIS など）。UTF-8（Excel では「CSV UTF-8」）で保存し直すか、保管庫に入れてエージェントに読ませてください。',
  ],
  tooMuchText: [
    '{{name}} was not attached: it holds over {{limit}} MB of text. Put it in the vault, where the agent can read it in parts.',
    '{{name}} は添付できません。テキストが {{limit}} MB を超えています。保管庫に入れると、エージェントが分けて読めます。',
  ],
  unreadable: ['{{name}} was not attached: {{detail}}', '{{name}} は添付できません：{{detail}}'],
});
