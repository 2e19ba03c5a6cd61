import { messages } from './messages';

export const settingsText = messages({
  key: ['API key', 'API キー'],
  keyHint: [
    'From the provider’s console, such as the Claude Console. Kept in Obsidian’s secret storage on this device, never in the vault.',
    'Claude Console など、各プロバイダーの管理画面で発行します。このデバイスの Obsidian のシークレットストレージに保存され、保管庫には入りません。',
  ],
  test: ['Test connection', '接続をテスト'],
  testing: ['Testing…', 'テスト中…'],
  connected: ['Connected to {{model}}.', '{{model}} に接続できました。'],
  notConfigured: [
    'Enter a key, or the base address of a local server.',
    'キー、またはローカルサーバーのベースアドレスを入力してください。',
  ],
  model: ['Model', 'モデル'],
  modelHint: ['More effort means more thought, time and cost.', '思考量を上げるほど、時間と費用が増えます。'],
  effort: ['Effort', '思考量'],
  otherModel: ['Other…', 'その他…'],
  modelId: ['Model id', 'モデル ID'],
  address: ['Base address', 'ベースアドレス'],
  addressHint: [
    'For a gateway or a local server. Your notes go there. A key goes only to the address that it was entered for.',
    'ゲートウェイやローカルサーバーを使う場合に指定します。ノートはここへ送られます。キーは、入力したときのアドレスにのみ送られます。',
  ],
  badAddress: [
    'Not saved: an address starts with https:// or http://.',
    '保存されていません。アドレスは https:// か http:// で始めてください。',
  ],

  permissions: ['Privacy and permissions', 'プライバシーと権限'],
  privateFolders: ['Private folders', '非公開フォルダー'],
  privateHint: [
    'One per line. These, notes with “private: true” and Obsidian’s excluded files never reach the model.',
    '1 行に 1 つ。これらと「private: true」のノート、Obsidian の除外ファイルはモデルに送られません。',
  ],
  confirmFolders: ['Confirm these', 'この内容で確定'],
  unknownFolders: [
    'Not in this vault, so check the spelling: {{paths}}',
    'この保管庫にありません。名前を確認してください：{{paths}}',
  ],
  rules: ['Always-allowed edits', '常に許可している編集'],
  noRules: ['None. Add one from an approval card.', 'ありません。承認カードから追加できます。'],
  startMode: ['Mode for new chats', '新しいチャットのモード'],
  startModeHint: [
    'On this device only. Full access is always chosen in the chat itself.',
    'このデバイスだけの設定です。フルアクセスはチャットごとに選びます。',
  ],
  rulesHint: ['Saved on this device.', 'このデバイスに保存されています。'],
  revoke: ['Revoke {{scope}}', '{{scope}} の許可を取り消す'],
  webSearch: ['Web search', 'Web 検索'],
  webSearchHint: [
    'The model’s queries go to Anthropic’s search, without a card.',
    'モデルの検索語は、承認カードなしで Anthropic の検索に送られます。',
  ],
  screen: ['Screen control', '画面の操作'],
  screenHint: [
    'Lets the agent see and operate other applications. ESC stops it.',
    'エージェントがほかのアプリを見て操作できるようにします。ESC で停止します。',
  ],
  screenReady: ['Ready.', '利用できます。'],
  sandbox: ['Command sandbox', 'コマンドのサンドボックス'],
  sandboxOn: [
    'On ({{name}}). A command gets only what was approved.',
    '有効（{{name}}）。コマンドは承認された範囲でのみ動作します。',
  ],
  notOnThisDevice: ['Not available on this device.', 'このデバイスでは使えません。'],
  sandboxOff: [
    'None, so commands are asked about more often, and one that you approve can reach anything.',
    'ありません。コマンドの確認が増え、承認したコマンドはあらゆる場所にアクセスできます。',
  ],
  installSandbox: ['Install bubblewrap to get one.', 'bubblewrap をインストールすると有効になります。'],
  pause: ['Pause a turn after', 'ターンを一時停止する目安'],
  pauseHint: [
    'Whichever comes first. It then asks whether to go on.',
    'どちらかに達すると、続けるかどうかを尋ねます。',
  ],
  steps: ['steps', 'ステップ'],
  dollars: ['dollars', 'ドル'],

  storage: ['Folders and storage', 'フォルダーと保存領域'],
  learningsFolder: ['Learnings', '学習ノート'],
  commandsFolder: ['Commands', 'コマンド'],
  skillsFolder: ['Skills', 'スキル'],
  checkpoints: ['Checkpoints', 'チェックポイント'],
  checkpointsHint: [
    '{{size}} on this device, outside the vault. They hold copies of private and deleted notes too.',
    'このデバイスの保管庫の外に {{size}}。非公開のノートや削除したノートのコピーも含みます。',
  ],
});

export const effortText = messages({
  low: ['Low effort', '思考量：低'],
  medium: ['Medium effort', '思考量：中'],
  high: ['High effort', '思考量：高'],
  xhigh: ['Very high effort', '思考量：特に高い'],
  max: ['Maximum effort', '思考量：最大'],
});
