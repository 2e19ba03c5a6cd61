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
  leftOut: [
    'This model is not given the replies that may quote what is now private',
    '非公開になった内容を含みうる返信は、このモデルには渡していません',
  ],
});

export const effortName = messages({
  low: ['Low', '低'],
  medium: ['Medium', '中'],
  high: ['High', '高'],
  xhigh: ['Very high', '特に高い'],
  max: ['Maximum', '最大'],
});
