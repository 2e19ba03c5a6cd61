import { messages } from './messages';

export const connectionText = messages({
  connection: ['Connection', '接続先'],
  connectionHint: [
    'Each has its own key, address and model, kept on this device. The rows below are those of the one shown here.',
    'キー、アドレス、モデルは接続先ごとに、このデバイスに保存されます。以下の項目は、ここで選んだ接続先のものです。',
  ],
  add: ['Add a connection', '接続先を追加'],
  addPrompt: ['Add…', '追加…'],
  otherProvider: ['Other server', 'その他のサーバー'],
  remove: ['Remove this connection', 'この接続先を削除'],
  removeTitle: ['Remove {{name}}?', '{{name}} を削除しますか？'],
  removeBody: [
    'Its key is forgotten. Chats that use it stay, and ask for another model.',
    'キーも削除されます。この接続先を使っているチャットは残り、続けるときに別のモデルを選びます。',
  ],
  prefer: ['Use for new chats', '新しいチャットで使う'],
  preferred: ['New chats use it.', '新しいチャットはこの接続先を使います。'],
  api: ['API', 'API の種類'],
  limits: ['Context and price', 'コンテキストと料金'],
  limitsHint: [
    'Of this model: tokens, then dollars per million tokens. Empty fields use what is known of it.',
    'このモデルのトークン数と、100 万トークンあたりの料金（ドル）です。空欄なら既知の値を使います。',
  ],
  contextWindow: ['Context size', 'コンテキスト長'],
  input: ['Input', '入力'],
  cacheRead: ['Cached', 'キャッシュ'],
  output: ['Output', '出力'],
  titles: ['Titles of chats', 'チャットのタイトル'],
  titlesHint: [
    'After the first reply, one short request turns your first message into a title.',
    '最初の返信のあと、短いリクエストを 1 回送り、最初のメッセージからタイトルを付けます。',
  ],
  chooseListed: ['The server answered. Now choose a model.', 'サーバーが応答しました。モデルを選んでください。'],

  choose: ['Choose a model', 'モデルを選択'],
  model: ['Model: {{model}}', 'モデル：{{model}}'],
  otherModel: ['Another model…', 'ほかのモデル…'],
  findModel: ['Name or id of a model', 'モデルの名前または ID'],
  useTyped: ['Use “{{id}}”', '「{{id}}」を使う'],
  listing: ['Asking the server for its models…', 'サーバーにモデルを問い合わせています…'],
  effort: ['Effort: {{effort}}', '思考量：{{effort}}'],
  device: ['On this device', 'このデバイス内で処理'],
  relay: ['Sent on by {{host}}', '{{host}} 経由で外部に送信'],
  remote: ['Sent to {{host}}', '{{host}} に送信'],
  silent: [
    '{{host}} has not begun to reply. It may be busy, or still loading the model or reading the chat.',
    '{{host}} から返信がまだ届きません。混み合っているか、モデルやチャットの読み込み中かもしれません。',
  ],
  noImages: [
    'This model takes no images, so they were left out.',
    'このモデルは画像に対応していないため、画像は送っていません。',
  ],
  lean: [
    'This model has room for only {{tokens}} tokens, so it gets short instructions and the basic tools. For all of them, give it 32,768 or more.',
    'このモデルのコンテキストは {{tokens}} トークンのため、短い指示と基本のツールだけを渡します。すべて使うには 32,768 以上にしてください。',
  ],
  noTools: [
    'This model cannot use tools. It answers from a search for each message, and cannot change notes.',
    'このモデルはツールを使えません。メッセージごとの検索結果をもとに回答し、ノートは変更できません。',
  ],
  cut: [
    'The server read only {{read}} of about {{sent}} tokens, so the model missed part of this chat. Raise the server’s context size, or send it less.',
    'サーバーは約 {{sent}} トークンのうち {{read}} トークンしか読み込まなかったため、モデルはこのチャットの一部を見ていません。サーバーのコンテキスト長を増やすか、送る量を減らしてください。',
  ],
  fitTo: ['Keep within {{tokens}} tokens', '{{tokens}} トークン以内に収める'],
  leftOut: [
    'This model is not given the replies that may quote what is now private',
    '非公開の内容を含むおそれのある返信は、このモデルには渡していません',
  ],
});

export const connectText = messages({
  claude: ['Connect Claude', 'Claude に接続'],
  another: ['Connect another provider', 'ほかのプロバイダーに接続'],
  find: ['Find a server on this device', 'このデバイスのサーバーを探す'],
  finding: ['Looking…', '探しています…'],
  noneFound: [
    'Ollama, LM Studio and llama-server did not answer at their usual ports. Start one, and look again.',
    'Ollama、LM Studio、llama-server のいずれも、通常のポートで応答しませんでした。起動してから、もう一度探してください。',
  ],
  found: ['Use {{name}}', '{{name}} を使う'],
  noModels: [
    'The server answered, but lists no model. Load one there, or type its id.',
    'サーバーは応答しましたが、モデルがありません。サーバーでモデルを読み込むか、ID を入力してください。',
  ],
  form: ['Connect a model', 'モデルに接続'],
  provider: ['Provider', 'プロバイダー'],
  optional: ['If the server needs one', 'サーバーが求める場合のみ'],
  connect: ['Test and connect', 'テストして接続'],
  back: ['Back', '戻る'],
  hint: [
    'The test holds no note. A key stays on this device.',
    'テストにノートは含まれません。キーはこのデバイスにだけ保存されます。',
  ],
});

export const effortName = messages({
  low: ['Low', '低'],
  medium: ['Medium', '中'],
  high: ['High', '高'],
  xhigh: ['Very high', '特に高い'],
  max: ['Maximum', '最大'],
});
