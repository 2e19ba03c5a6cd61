import { messages } from './messages';

export const mcpText = messages({
  heading: ['MCP servers', 'MCP サーバー'],
  hint: [
    'The usual “mcpServers” JSON. It is kept in this device’s secret storage, never in the vault.',
    '一般的な「mcpServers」形式の JSON です。このデバイスのシークレットストレージに保存され、保管庫には書き込まれません。',
  ],
  trust: ['Trust “{{name}}”', '「{{name}}」を信頼する'],
  programHidden: [
    'It runs with your rights and network, also between calls, when what it writes counts as yours. Private notes’ contents are hidden from it, unless another program hands them over.',
    'あなたの権限で実行され、ネットワークも使えます。呼び出しの合間も動き続け、その間の書き込みはあなた自身の変更として扱われます。非公開ノートの内容は隠されますが、ほかのプログラムを経由した読み取りまでは防げません。',
  ],
  noPrograms: ['This device cannot run local servers.', 'このデバイスではローカルのサーバーを実行できません。'],
  programOpen: [
    'It runs with your rights and no sandbox, so it could read private notes and show them to the model. What it writes between calls counts as yours.',
    'あなたの権限でサンドボックスなしに実行されます。非公開ノートを読み取ってモデルに渡すこともできてしまいます。呼び出しの合間の書き込みは、あなた自身の変更として扱われます。',
  ],
  remote: [
    'It receives whatever the agent sends it. If it can reach this vault, it could show private notes to the model.',
    'エージェントが送った内容はすべてこのサーバーに届きます。この保管庫にアクセスできるサーバーは、非公開ノートをモデルに渡すこともできてしまいます。',
  ],
  readOnly: ['Read-only tools', '読み取り専用のツール'],
  readOnlyHint: [
    'Mark the tools that change nothing. Only those can run in Plan mode.',
    '何も変更しないツールに印を付けてください。プランモードでは、印のあるツールだけを実行できます。',
  ],
  starting: ['Starting…', '起動中…'],
  stillStarting: [
    'The MCP server {{name}} is still starting, so its tools are missing until it is ready.',
    'MCP サーバー {{name}} は起動中のため、準備ができるまでそのツールは使えません。',
  ],
  failed: ['The MCP server {{name}} cannot be used. {{detail}}', 'MCP サーバー {{name}} を使えません。{{detail}}'],
  sandboxHint: [
    'It ran in the sandbox that hides private notes. If it needs Docker or the desktop, add "sandbox": false to its entry.',
    'このサーバーは非公開ノートを隠すサンドボックスの中で実行されました。Docker やデスクトップが必要な場合は、設定に "sandbox": false を追加してください。',
  ],
});

export const mcpCauseText = messages({
  noProgram: [
    'The program “{{command}}” was not found. Check its spelling, or give its full path.',
    'プログラム「{{command}}」が見つかりません。つづりを確認するか、フルパスで指定してください。',
  ],
  noFolder: ['Its folder {{path}} does not exist.', '作業フォルダー {{path}} がありません。'],
  ended: ['Its program has ended.', 'プログラムが終了しました。'],
  silent: ['It did not answer in time.', '時間内に応答がありませんでした。'],
  unreachable: ['{{host}} could not be reached.', '{{host}} に接続できませんでした。'],
  notThere: [
    'There is no MCP server at that address (HTTP {{status}}). Check "url", which often ends in /mcp.',
    'そのアドレスに MCP サーバーがありません（HTTP {{status}}）。"url" を確認してください。多くは /mcp で終わります。',
  ],
  notMcp: [
    'That address answers, but not as an MCP server. Check "url", which often ends in /mcp.',
    'そのアドレスの応答は MCP サーバーのものではありません。"url" を確認してください。多くは /mcp で終わります。',
  ],
  status: ['It answered with an error (HTTP {{status}}).', 'サーバーがエラーを返しました（HTTP {{status}}）。'],
  forbidden: ['It refused access (HTTP 403).', 'アクセスを拒否されました（HTTP 403）。'],
  keyRefused: ['It refused the key in "headers".', '"headers" のキーが受け付けられませんでした。'],
  signIn: [
    'Sign in to it in settings, or give its key in "headers".',
    '設定でサインインするか、"headers" にキーを指定してください。',
  ],
  signInEnded: [
    'Your sign-in has ended. Sign in again in settings.',
    'サインインの有効期限が切れました。設定でサインインし直してください。',
  ],
  notRenewed: [
    'Your sign-in could not be renewed just now.',
    'サインインを更新できませんでした。しばらくしてからお試しください。',
  ],
  moreRights: [
    'It needs more rights than you gave it. Sign in again in settings.',
    '追加の権限が必要です。設定でサインインし直してください。',
  ],
});

export const signInText = messages({
  signIn: ['Sign in', 'サインイン'],
  again: ['Sign in again', 'サインインし直す'],
  signOut: ['Sign out', 'サインアウト'],
  signedIn: ['Signed in on this device.', 'このデバイスでサインインしています。'],
  asking: ['Asking the server where to sign in…', 'サインイン先を確認しています…'],
  waiting: ['Finish signing in, in your browser:', 'ブラウザでサインインを完了してください：'],
  comeBack: ['You can close this page and go back to Obsidian.', 'このページを閉じて、Obsidian に戻ってください。'],
  failed: ['Could not sign in. {{detail}}', 'サインインできませんでした。{{detail}}'],
  declined: ['Access was not granted ({{reason}}).', 'アクセスが許可されませんでした（{{reason}}）。'],
  timedOut: ['The browser did not come back within ten minutes.', '10 分以内にブラウザから応答がありませんでした。'],
  notOffered: [
    'This server offers no sign-in. If it needs a key, give that in "headers".',
    'このサーバーはサインインに対応していません。キーが必要な場合は "headers" に指定してください。',
  ],
  needsClient: [
    'This service wants apps registered by hand. Give the registration in "oauth", or a key in "headers".',
    'このサービスではアプリの事前登録が必要です。登録内容を "oauth" に、またはキーを "headers" に指定してください。',
  ],
  unsafeAddress: [
    '{{address}} is not safe for a sign-in: it is unencrypted, or inside your network while the server is not.',
    '{{address}} は安全なサインイン先ではありません。暗号化されていないか、外部のサーバーが内部ネットワークを指しています。',
  ],
  notRevoked: [
    'Signed out on this device. The service could not be told, so remove the app in your account there too.',
    'このデバイスではサインアウトしました。サービスには通知できなかったため、サービス側のアカウント設定でも連携を解除してください。',
  ],
});

export const mcpMaterialText = messages({
  prompt: ['Prompt from {{server}}', '{{server}} のプロンプト'],
  resource: ['Attached from {{server}}', '{{server}} から添付'],
  notLoaded: ['{{name}} could not be loaded. {{detail}}', '{{name}} を読み込めませんでした。{{detail}}'],
  untrusted: ['Its server is not trusted on this device.', 'このサーバーはこのデバイスで信頼されていません。'],
  noPrompt: ['The server has no such prompt.', 'サーバーにそのプロンプトはありません。'],
  missing: ['It needs: {{names}}', '次の指定が必要です：{{names}}'],
  private: ['It is, or may hold, a private note.', '非公開のノートであるか、それを含む可能性があります。'],
  cut: ['The model was given its first {{count}} characters.', 'モデルには先頭の {{count}} 文字だけを渡しました。'],
  image: ['Image from the server', 'サーバーからの画像'],
  arguments: ['Arguments', '引数'],
  required: ['required', '必須'],
  optional: ['optional', '省略可'],
});

export const mcpProblemText = messages({
  json: [
    'The MCP settings are not valid JSON, at line {{line}}.',
    'MCP の設定が正しい JSON ではありません（{{line}} 行目）。',
  ],
  shape: [
    'The MCP settings must have the form {"mcpServers": {"name": {…}}}.',
    'MCP の設定は {"mcpServers": {"名前": {…}}} の形で書いてください。',
  ],
  name: [
    '{{name}}: a server’s name cannot be empty or hold “/”.',
    '{{name}}：サーバー名は空にできず、「/」も使えません。',
  ],
  transport: [
    '{{name}}: give either "command" or an http(s) "url". The older SSE transport is not supported.',
    '{{name}}："command" か http(s) の "url" のどちらか一方を指定してください。旧式の SSE には対応していません。',
  ],
  field: [
    '{{name}}: "{{field}}" has the wrong form. For example: {{example}}',
    '{{name}}："{{field}}" の形式が正しくありません。例：{{example}}',
  ],
});
