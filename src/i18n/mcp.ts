import { messages } from './messages';

export const mcpText = messages({
  heading: ['MCP servers', 'MCP サーバー'],
  hint: [
    'The usual “mcpServers” JSON. It is kept in this device’s secret storage, never in the vault.',
    '一般的な「mcpServers」形式の JSON です。この端末のシークレットストレージに保存され、保管庫には書き込まれません。',
  ],
  trust: ['Trust “{{name}}”', '「{{name}}」を信頼する'],
  programHidden: [
    'It runs with your rights and network, also between calls, when what it writes counts as yours. Private notes’ contents are hidden from it, unless another program hands them over.',
    'あなたの権限で実行され、ネットワークも使えます。呼び出しの合間も動き続け、その間の書き込みはあなた自身の変更として扱われます。非公開ノートの内容は隠されますが、他のプログラムを経由した読み取りまでは防げません。',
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
    'The MCP server {{name}} is still starting, so its tools are missing from this turn.',
    'MCP サーバー {{name}} は起動中のため、このターンではそのツールを使えません。',
  ],
  failed: [
    'The MCP server {{name}} could not be started: {{detail}}',
    'MCP サーバー {{name}} を起動できませんでした：{{detail}}',
  ],
  sandboxHint: [
    'It ran in the sandbox that hides private notes. If it needs Docker or the desktop, add "sandbox": false to its entry.',
    'このサーバーは非公開ノートを隠すサンドボックスの中で実行されました。Docker やデスクトップが必要な場合は、設定に "sandbox": false を追加してください。',
  ],
});

export const mcpProblemText = messages({
  json: ['The MCP settings are not valid JSON: {{detail}}', 'MCP の設定が正しい JSON ではありません：{{detail}}'],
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
