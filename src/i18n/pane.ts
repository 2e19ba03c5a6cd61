import { messages } from './messages';

export const paneText = messages({
  openChat: ['Open chat', 'チャットを開く'],
  ribbon: ['Open Consilience', 'Consilience を開く'],
  newChat: ['New chat', '新しいチャット'],
  showHistory: ['Show chat history', 'チャット履歴を表示'],
  stopAll: ['Stop the agent', 'エージェントを停止'],
  cycleMode: ['Switch to the next permission mode', '次の権限モードに切り替え'],
  openInTab: ['Open chat in a tab', 'チャットをタブで開く'],
  openInWindow: ['Open chat in a new window', 'チャットを新しいウィンドウで開く'],
  ask: ['Ask Consilience', 'Consilience に質問'],
  needsAnswer: [
    '“{{title}}” is waiting for your answer. Click to open it.',
    '「{{title}}」が回答を待っています。クリックして開いてください。',
  ],
  turnFailed: ['“{{title}}” failed. Click to open it.', '「{{title}}」が失敗しました。クリックして開いてください。'],
  couldNotOpen: [
    'That chat could not be opened. It may have been deleted.',
    'そのチャットを開けませんでした。削除された可能性があります。',
  ],
  failed: ['Consilience could not do that: {{detail}}', 'Consilience は処理を完了できませんでした：{{detail}}'],
  cannotShow: ['This part could not be shown: {{detail}}', 'この部分を表示できませんでした：{{detail}}'],
  nowhereToSave: [
    'The folder for new notes is protected. Choose another under “Files and links” in Obsidian’s settings.',
    '新規ノートの作成場所が保護されています。Obsidian の設定の「ファイルとリンク」で別のフォルダーを選んでください。',
  ],
  cancel: ['Cancel', 'キャンセル'],
  showMore: ['Show more ({{count}} left)', 'さらに表示（残り {{count}}）'],
  showMoreText: [
    'Show more ({{count}} characters left)',
    'さらに表示（残り {{count}} 文字）',
    'Show more (1 character left)',
  ],
  forkedFrom: ['Forked from “{{title}}”', '「{{title}}」から分岐'],
  indexing: ['Indexing notes: {{indexed}} of {{total}}', 'ノートの索引を作成中：{{indexed}} / {{total}}'],
  damaged: [
    'Part of this chat’s file was unreadable and is left out. You can carry on.',
    'このチャットのファイルの一部を読み取れなかったため、省いて表示しています。このまま続けられます。',
  ],
  newer: [
    'A newer version of Consilience wrote this chat, so it is read-only. Update the plugin to carry on.',
    'このチャットは新しいバージョンの Consilience で作成されたため、読み取り専用です。続けるにはプラグインを更新してください。',
  ],
  unsaved: [
    'This chat cannot be saved. Check that the disk has room and is writable. ({{detail}})',
    'このチャットを保存できません。ディスクの空き容量と書き込み権限を確認してください。（{{detail}}）',
  ],
  statusWorking: ['The agent is working', 'エージェントが作業しています'],
  statusWaiting: ['The agent needs your answer', 'エージェントが回答を待っています'],
});

export const historyText = messages({
  history: ['Chat history', 'チャット履歴'],
  back: ['Back to the chat', 'チャットに戻る'],
  search: ['Search chats', 'チャットを検索'],
  none: ['No chats yet.', 'チャットはまだありません。'],
  noMatch: ['No chat contains that.', '一致するチャットはありません。'],
  running: ['Working', '作業中'],
  waiting: ['Needs your answer', '回答待ち'],
  otherWaits: ['Another chat needs your answer', '別のチャットが回答を待っています'],
  actions: ['Actions for {{title}}', '「{{title}}」の操作'],
  rename: ['Rename', '名前を変更'],
  title: ['Chat title', 'チャットの名前'],
  export: ['Export to a note', 'ノートに書き出す'],
  delete: ['Delete', '削除'],
  deleteTitle: ['Delete this chat?', 'このチャットを削除しますか？'],
  deleteBody: [
    '“{{title}}” and its checkpoints will be deleted for good. Your notes stay as they are, and its changes can no longer be undone.',
    '「{{title}}」とそのチェックポイントを完全に削除します。ノートはそのまま残りますが、このチャットによる変更は元に戻せなくなります。',
  ],
  failed: ['Failed', '失敗'],
  attached: ['Attached', '添付'],
  you: ['You', 'あなた'],
  filesChanged: ['Files changed: {{count}}', '{{count}} 件のファイルを変更'],
  changesUndone: ['Changes undone', '変更を取り消し済み'],
  changedFiles: ['Changed files', '変更されたファイル'],
});
