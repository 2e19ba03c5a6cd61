import { messages } from './messages';

export const threadText = messages({
  conversation: ['Conversation', '会話'],
  earlierSteps: ['Show earlier steps ({{count}} left)', '以前のステップを表示（残り {{count}}）'],
  earlier: ['Show earlier messages', '以前のメッセージを表示'],
  toLatest: ['Jump to the latest', '最新へ移動'],
  working: ['Working…', '作業中…'],
  thinking: ['Thinking for {{n}}s', '{{n}}s 間思考中'],
  thought: ['Thought for {{n}}s', '{{n}}s 間思考しました'],
  noReasoning: ['The model did not share this reasoning.', 'この推論の内容はモデルから提供されていません。'],
  readFiles: ['Read {{count}} files', '{{count}} 件のファイルを読み取りました'],
  readingFiles: ['Reading {{count}} files', '{{count}} 件のファイルを読み取り中'],
  readSome: ['Read {{count}} of {{total}} files', '{{total}} 件中 {{count}} 件を読み取りました'],
  repeated: ['{{label}} ({{count}} times)', '{{label}}（{{count}} 回）'],
  searchedQueries: ['Searched the web for {{count}} queries', '{{count}} 件のクエリを Web 検索しました'],
  searchedWeb: ['Searched the web', 'Web 検索しました'],
  searchingWeb: ['Searching the web', 'Web 検索中'],
  noResults: ['No results', '結果なし'],
  checklist: ['Checklist', 'チェックリスト'],
  pending: ['To do', '未着手'],
  in_progress: ['In progress', '進行中'],
  done: ['Done', '完了'],
  recalled: ['Used earlier learnings', '以前の学習内容を参照しました'],
  screenshot: ['Image returned by the tool', 'ツールが返した画像'],
  screenPoints: [
    'The last screenshot, marked where the pointer will go',
    'ポインターの移動先を示した直前のスクリーンショット',
  ],
  exitCode: ['Exit status {{code}}', '終了ステータス {{code}}'],
  yourNote: ['Your note: {{note}}', 'あなたのメモ：{{note}}'],

  queued: ['Queued', '待機中'],
  asking: ['Waiting for you', '回答待ち'],
  failed: ['Failed', '失敗'],
  stopped: ['Stopped', '停止済み'],
  denied: ['Denied', '拒否済み'],
  refused: ['Blocked', 'ブロック済み'],
  byMode: ['Allowed by {{mode}} mode', '{{mode}}モードにより許可'],
  byUser: ['Allowed by you', 'あなたが許可'],
  byTurn: ['Allowed by you for this turn', 'このターン中の許可により実行'],
  byRule: ['Allowed by your saved rule for {{scope}}', '{{scope}} の保存済みルールにより許可'],

  copy: ['Copy reply', '返信をコピー'],
  copied: ['Copied', 'コピーしました'],
  insert: ['Insert at cursor', 'カーソル位置に挿入'],
  noEditor: [
    'Open a note in editing view first, and put the cursor where the reply should go.',
    '先にノートを編集ビューで開き、挿入する位置にカーソルを置いてください。',
  ],
  save: ['Save as note', 'ノートとして保存'],
  retry: ['Retry', '再試行'],
  tokens: ['{{count}} tokens', '{{count}} トークン'],
  usage: [
    'Input {{input}} · from cache {{cached}} · output {{output}}',
    '入力 {{input}}・キャッシュ {{cached}}・出力 {{output}}',
  ],

  emptyTitle: ['Ask your notes', 'ノートに聞いてみましょう'],
  emptyBody: [
    'Every step is shown, edits follow your permission mode, and you can take them back.',
    'すべての手順が表示されます。編集は権限モードに従い、あとから取り消せます。',
  ],
  starterSummary: ['Summarize this note', 'このノートを要約して'],
  starterRelated: ['Find notes related to this one', 'このノートに関連するノートを探して'],
  starterWeek: ['What did I work on this week?', '今週は何に取り組んだ？'],
  noModel: [
    'No model is configured, so answers come from search alone. Connect one to use the agent.',
    'モデルが設定されていないため、検索結果だけで回答します。エージェントを使うには、モデルに接続してください。',
  ],
  openSettings: ['Open settings', '設定を開く'],
  noPassages: [
    'Nothing in your notes matched. Try other words.',
    '一致するノートはありません。別の言葉でお試しください。',
  ],
  partial: [
    'Only {{indexed}} of {{total}} notes had been indexed.',
    '{{total}} 件中 {{indexed}} 件のノートを索引に登録した時点の結果です。',
  ],
});

export const refusalText = messages({
  private: ['It is private, so the agent may not touch it.', '非公開のため、エージェントは扱えません。'],
  ours: [
    'Consilience’s own chats, rules and keys are closed to the agent.',
    'Consilience 自身のチャット、ルール、キーにエージェントは触れられません。',
  ],
  'plan-mode': ['Plan mode changes nothing.', 'プランモードでは何も変更しません。'],
  'not-planning': ['A plan can be proposed only in Plan mode.', 'プランを提案できるのはプランモードのときだけです。'],
});

export const noticeText = messages({
  command: ['What the command sent', 'コマンドで送信した内容'],
  unknownCommand: [
    'There is no command {{name}}, so this was sent as plain text.',
    '{{name}} というコマンドはないため、通常のメッセージとして送信しました。',
  ],
  retry: [
    '{{cause}} Trying again in {{seconds}}s (attempt {{attempt}}).',
    '{{cause}}{{seconds}} 秒後に再試行します（{{attempt}} 回目）。',
  ],
  mode: ['Switched to {{mode}} mode', '{{mode}}モードに切り替えました'],
  compacted: ['Summarized earlier messages to make room', '容量を空けるため、以前のメッセージを要約しました'],
  truncated: ['The reply reached its length limit.', '返信が長さの上限に達しました。'],
  undone: ['Files were restored, and the agent is told', 'ファイルを復元し、エージェントに伝えました'],
  withheld: ['Private, so not sent: {{paths}}', '非公開のため送信しませんでした：{{paths}}'],
  again: ['Private, so not sent again: {{paths}}', '非公開のため再送しませんでした：{{paths}}'],
  lost: ['No longer found, so not sent: {{paths}}', '見つからなくなったため送信しませんでした：{{paths}}'],
  outputWithheld: [
    'What is private has changed, so a command’s text or output was not sent.',
    '非公開の範囲が変わったため、コマンドの内容や出力を送信しませんでした。',
  ],
  retried: [
    'Asked again. The reply above stays until a new one is complete.',
    '再試行しました。新しい返信が完了するまで、上の返信は残ります。',
  ],
  'change-finished': [
    'Obsidian closed during a change. What it changed has been recorded.',
    '変更の途中で Obsidian が終了しました。変更された内容は記録済みです。',
  ],
  'change-rolled-back': [
    'Obsidian closed during a change. It has been rolled back.',
    '変更の途中で Obsidian が終了しました。その変更は取り消されています。',
  ],
  'undo-finished': [
    'Obsidian closed while restoring files. The restore has been finished.',
    'ファイルの復元中に Obsidian が終了しました。復元は完了しています。',
  ],
  'undo-rolled-back': [
    'Obsidian closed while restoring files. The restore has been rolled back.',
    'ファイルの復元中に Obsidian が終了しました。復元は行われていません。',
  ],
  empty: ['The model ended its turn without a reply.', 'モデルは何も返信せずにターンを終えました。'],
  stopped: ['You stopped this turn.', 'このターンを停止しました。'],
  interrupted: ['Obsidian closed before this turn ended.', 'このターンの途中で Obsidian が終了しました。'],
  refused: [
    'The model declined to answer. Reword your message, or choose another model.',
    'モデルが回答を控えました。メッセージを言い換えるか、別のモデルを選んでください。',
  ],
});
