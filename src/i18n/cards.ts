import { messages } from './messages';

export const cardText = messages({
  allowOnce: ['Allow once', '今回のみ許可'],
  allowTurn: ['Always allow this turn', 'このターン中は常に許可'],
  allowScope: ['Always allow edits in {{scope}}', '{{scope}} の編集を常に許可'],
  allow: ['Allow', '許可'],
  deny: ['Deny', '拒否'],
  addNote: ['Add a note', 'メモを添える'],
  note: ['Tell the agent what to do instead', '代わりにしてほしいことを伝える'],
  moreScopes: ['{{scope}} and {{count}} more', '{{scope}} ほか {{count}} 件'],
  savedScopes: ['“Always” would cover', '「常に」の対象'],

  write: [
    'The AI wants to edit {{path}}. Apply this change?',
    'AI がファイル {{path}} を編集しようとしています。この変更を適用しますか？',
  ],
  move: ['Move {{from}} to {{to}}?', '{{from}} を {{to}} へ移動しますか？'],
  delete: ['Delete {{path}}?', '{{path}} を削除しますか？'],
  batch: [
    'The AI wants to change {{count}} files. Apply these changes?',
    'AI が {{count}} 件のファイルを変更しようとしています。これらの変更を適用しますか？',
  ],
  editAndMove: ['Edit {{from}} and move it to {{to}}?', '{{from}} を編集して {{to}} へ移動しますか？'],
  newFile: ['This creates a new file.', '新しいファイルを作成します。'],
  folderContents: ['Files in this folder: {{count}}', 'このフォルダー内のファイル：{{count}} 件'],
  change: ['Change {{n}}', '変更 {{n}}'],
  moveTo: ['Move it', '移動する'],
  linkUpdate: ['Link update', 'リンクの更新'],
  blocked: [
    'This will not be done: it cannot be applied with the other choices on this card.',
    'このカードのほかの選択と両立しないため、この変更は適用されません。',
  ],
  partlyBlocked: [
    'Only part of this will be done: the rest cannot be applied with the other choices on this card.',
    'このカードのほかの選択と両立しない部分があるため、この変更は一部だけ適用されます。',
  ],
  changeBlocked: ['Change {{n}} (will not be done)', '変更 {{n}}（適用されません）'],
  overlaps: [
    'These lines were edited while the card was open, so please look again.',
    'カードの表示中に同じ行が編集されたため、もう一度確認してください。',
  ],
  unmended: [
    'Links in these files will break. The file is read-only or not UTF-8, or the link is in a script or query:',
    '次のファイルはリンクが切れます（読み取り専用、UTF-8 以外の形式、またはスクリプトやクエリ内のリンク）：',
  ],
  linkRewrites: ['Links are updated in these notes:', '次のノートのリンクも更新されます：'],
  selected: ['{{count}} of {{total}} selected', '{{total}} 件中 {{count}} 件を選択'],
  include: ['Include {{path}}', '{{path}} を含める'],

  command: ['Run this command?', 'コマンドを実行しますか？'],
  dangerousCommand: ['⚠️ Run this command?', '⚠️ このコマンドを実行しますか？'],
  lines: ['{{count}} lines', '{{count}} 行'],
  escalation: ['Needs to write outside the vault, in:', '権限昇格：保管庫の外にある次のフォルダーへ書き込みます。'],
  overwrites: ['Overwrites what is already in:', '次の既存ファイルを上書きします。'],
  unsaved: [
    'No checkpoint holds these, so a change to them could not be undone:',
    '次の項目はチェックポイントに保存されていないため、変更されても元に戻せません。',
  ],
  privateNames: [
    'It cannot open private notes, but can list their names. We remove those from its output, unless it disguises them.',
    '非公開ノートは開けませんが、その名前は一覧できます。名前は出力から取り除きますが、別の形に変換されたものは見分けられません。',
  ],
  wholeNetwork: [
    'It can reach any address, also on this computer or its local network, as when a site redirects it.',
    'リダイレクトなどにより、このデバイスやローカルネットワークを含む任意のアドレスに接続する可能性があります。',
  ],
  noSandbox: [
    'There is no sandbox here, so nothing holds it to what this card says.',
    'サンドボックスがないため、コマンドの動作をこのカードの内容に制限できません。',
  ],

  read: ['Let the AI read this?', 'AI に読み取らせますか？'],
  fetch: ['Open this address?', 'このアドレスを開きますか？'],
  decoded: ['Decoded, it reads:', '文字に戻すと次のとおりです：'],
  fetchGuard: ['Fetch from {{host}}?', '{{host}} から取得しますか？'],
  unknownHost: ['an unknown host', '不明なホスト'],
  fetchGuardWhy: [
    'The agent read web content in this turn. A page could be steering it to send your notes out in this request.',
    'エージェントはこのターンで Web コンテンツを読みました。ページの指示に従い、このリクエストでノートの内容を外部へ送ろうとしている可能性があります。',
  ],
  learnGuard: ['Save to the knowledge base?', 'ナレッジベースに保存しますか？'],
  learnGuardWhy: [
    'The agent read web content in this turn. A page could plant a false fact that later chats would take as true.',
    'エージェントはこのターンで Web コンテンツを読みました。信頼できないページが誤った事実を埋め込み、今後のチャットで真実として扱われるおそれがあります。',
  ],
  sources: ['Read in this chat: {{sources}}', 'このチャットで読んだ情報源：{{sources}}'],
  mcp: ['Run {{tool}}?', '{{tool}} を実行しますか？'],
  mcpWhy: [
    'This tool belongs to the MCP server “{{server}}”. What it does outside the vault cannot be undone.',
    'MCP サーバー「{{server}}」のツールです。保管庫の外で行われた操作は元に戻せません。',
  ],
  palette: ['Run this Obsidian command?', 'Obsidian のコマンドを実行しますか？'],
  paletteFile: ['Runs with {{path}} open', '{{path}} を開いた状態で実行します'],
  paletteWhy: [
    'It acts as if you ran it, and can reach private notes and the network. Undo covers what it changes at once or through a dialog, not what comes later.',
    '自分で実行したときと同じように動き、非公開ノートやネットワークにも届きます。元に戻せるのは、すぐに、またはダイアログの操作で変わったファイルだけで、遅れて起きる変更は戻せません。',
  ],
  screen: ['Allow screen control?', '画面の操作を許可しますか？'],
  screenLooks: [
    'The agent will see your screen, and all that shows on it is sent to the model. Press ESC at any time to stop.',
    'エージェントが画面を見ます。表示中の内容はすべてモデルに送信されます。ESC でいつでも停止できます。',
  ],
  screenActs: [
    'The agent will see your screen and use the mouse and keyboard. What it does in other apps cannot be undone. Press ESC at any time to stop.',
    'エージェントが画面を見て、マウスとキーボードを操作します。ほかのアプリでの操作は元に戻せません。ESC でいつでも停止できます。',
  ],
  takeover: ['Hand the mouse back to the agent?', 'マウス操作をエージェントに戻しますか？'],
  takeoverWhy: [
    'It paused because you used the mouse or keyboard.',
    'マウスかキーボードが操作されたため、一時停止しています。',
  ],
  plan: ['Here is the plan. Approve and run it?', '次のプランで進めます。承認して実行しますか？'],
  approvePlan: ['Approve and run', '承認して実行'],
  approveAutoEdit: ['Approve and auto-edit', '承認して自動編集'],
  keepPlanning: ['Keep planning', 'プランを続ける'],
  planFeedback: ['Optional: what should change in the plan?', '任意：プランで変更したい点'],
  noCheckpoint: ['Go ahead without a checkpoint?', 'チェックポイントなしで続けますか？'],
  noCheckpointWhy: [
    'The files’ present state could not be saved, so this change could not be undone.',
    'ファイルの現在の状態を保存できなかったため、この変更は元に戻せません。',
  ],
  budget: ['Keep going?', 'このまま続けますか？'],
  budgetSteps: [
    'This turn has taken {{steps}} steps so far.',
    'このターンはここまでに {{steps}} ステップを実行しました。',
  ],
  budgetCost: [
    'This turn has taken {{steps}} steps and cost {{cost}} so far.',
    'このターンはここまでに {{steps}} ステップを実行し、費用は {{cost}} です。',
  ],
  carryOn: ['Continue', '続ける'],
  stopHere: ['Stop here', 'ここで止める'],
});

export const reasonText = messages({
  mode: ['Needs your approval in {{mode}} mode.', '{{mode}}モードのため、承認が必要です。'],
  outside: ['It reaches outside the vault.', '保管庫の外にアクセスします。'],
  hidden: [
    'It reaches a hidden file that Obsidian does not show.',
    'Obsidian に表示されない隠しファイルにアクセスします。',
  ],
  history: [
    'It reads git history, which can hold private or deleted notes.',
    'git の履歴を読み取ります。非公開のノートや削除済みのノートが含まれる場合があります。',
  ],
  protected: [
    'It changes a protected place: one that can run code or steer the agent.',
    '保護された場所を変更します。コードの実行やエージェントへの指示に使われる場所です。',
  ],
  learnings: [
    'It writes what later chats will take as fact, and this chat has read the web.',
    '今後のチャットが事実として扱う内容を書き込みます。このチャットは Web コンテンツを読んでいます。',
  ],
  unread: [
    'It replaces a note that the agent has not read in full.',
    'エージェントが全文を読んでいないノートを置き換えます。',
  ],
  script: ['It adds code that runs when the note is opened.', 'ノートを開いたときに実行されるコードを追加します。'],
  'remote-embed': [
    'It adds an embed that contacts a website when the note is opened.',
    'ノートを開いたときに外部サイトへ接続する埋め込みを追加します。',
  ],
  'unchecked-text': [
    'This chat has read the web, and what the command writes cannot be checked first. It could add code or a remote embed to a note.',
    'このチャットは Web コンテンツを読んでおり、コマンドが書き込む内容は事前に確認できません。ノートにコードや外部サイトの埋め込みが追加される可能性があります。',
  ],
  'composed-address': [
    'The agent composed this address itself, so it could carry text from your notes.',
    'エージェントが自分で組み立てたアドレスです。ノートの内容が含まれている可能性があります。',
  ],
  'local-address': [
    'The address leads to this computer or its local network.',
    'このデバイスまたはローカルネットワーク内のアドレスです。',
  ],
  'may-read-private': [
    'It may read private notes and pass them to the model.',
    '非公開のノートを読み取り、モデルに渡す可能性があります。',
  ],
  irreversible: ['Not all that it does can be undone.', '元に戻せない操作が含まれる可能性があります。'],
});

export const commandLabelText = messages({
  elevated: ['Runs with elevated privileges (sudo/su)', '昇格権限（sudo/su）で実行'],
  destructive: ['Deletes or overwrites data', 'データを削除または上書き'],
  unknown: ['Its effects cannot be determined', '動作を事前に判定できないコマンド'],
  'writes-outside': ['Writes outside the vault', '保管庫の外へ書き込み'],
  network: ['Uses the network', 'ネットワークを使用'],
  'writes-workspace': ['Writes in the vault', '保管庫内へ書き込み'],
  'read-only': ['Read-only command', '読み取り専用コマンド'],
});
