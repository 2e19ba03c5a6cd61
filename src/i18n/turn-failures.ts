import { messages } from './messages';

/** What went wrong. */
export const failureCause = messages({
  'bad-key': ['The API key was not accepted.', 'API キーが受け付けられませんでした。'],
  billing: ['The account has no credit left.', 'アカウントのクレジットが不足しています。'],
  forbidden: ['This key may not make that request.', 'このキーにはそのリクエストの権限がありません。'],
  'unknown-model': ['The server does not know this model.', 'このモデルはサーバーに存在しません。'],
  'too-large': ['The request is too large.', 'リクエストが大きすぎます。'],
  'context-full': [
    'This chat no longer fits the model’s context.',
    'このチャットはモデルのコンテキストに収まりません。',
  ],
  'thinking-mismatch': [
    'The server rejected this chat’s earlier reasoning.',
    '以前の推論がサーバーに受け付けられませんでした。',
  ],
  'web-search-disabled': ['Web search is switched off for this organization.', 'この組織では Web 検索が無効です。'],
  'invalid-request': ['The server rejected the request.', 'リクエストがサーバーに受け付けられませんでした。'],
  'bad-address': [
    'The base address does not lead to the API that is set for it.',
    'ベースアドレスの先が、設定された種類の API ではありません。',
  ],
  'spend-limit': ['The account has reached its spending limit.', 'アカウントの利用額が上限に達しました。'],
  'rate-limit': ['The rate limit was reached.', 'レート制限に達しました。'],
  overloaded: ['The model is overloaded.', 'モデルが混み合っています。'],
  server: ['The server had an error.', 'サーバーでエラーが発生しました。'],
  network: ['The server could not be reached.', 'サーバーに接続できませんでした。'],
  'no-answer': [
    'The server took the request and never answered.',
    'サーバーはリクエストを受け付けましたが、応答がありませんでした。',
  ],
  'no-connection': [
    'This chat’s connection has been removed, or has no key.',
    'このチャットの接続先は削除されたか、キーが未設定です。',
  ],
  'no-images': ['This model takes no images.', 'このモデルは画像に対応していません。'],
  'unusable-reply': ['The model’s reply could not be used.', 'モデルの返信を利用できませんでした。'],
  'bad-settings': ['The settings cannot be read.', '設定を読み取れません。'],
  internal: ['Something went wrong in Consilience.', 'Consilience の内部で問題が発生しました。'],
});

/** What to do about it. */
export const failureRemedy = messages({
  'bad-key': ['Check the key in settings, then retry.', '設定でキーを確認してから、再試行してください。'],
  billing: [
    'Add credit in the provider’s console, then retry.',
    'プロバイダーの管理画面でクレジットを追加してから、再試行してください。',
  ],
  forbidden: ['Check its permissions, or use another key.', '権限を確認するか、別のキーを使ってください。'],
  'unknown-model': ['Choose another, then retry.', '別のモデルを選んでから、再試行してください。'],
  'too-large': [
    'Edit your message and resend it with fewer or smaller attachments.',
    'メッセージを編集し、添付ファイルを減らして再送信してください。',
  ],
  'context-full': [
    'Start a new chat, or rewind to an earlier message.',
    '新しいチャットを始めるか、以前のメッセージまで巻き戻してください。',
  ],
  'thinking-mismatch': ['Retry, or start a new chat.', '再試行するか、新しいチャットを始めてください。'],
  'web-search-disabled': [
    'Turn web search off in settings, then retry.',
    '設定で Web 検索をオフにしてから、再試行してください。',
  ],
  'invalid-request': [
    'Retry; if it happens again, start a new chat.',
    '再試行しても続く場合は、新しいチャットを始めてください。',
  ],
  'bad-address': ['Check it in settings, then retry.', '設定でアドレスを確認してから、再試行してください。'],
  'spend-limit': [
    'Raise it in the provider’s console, then retry.',
    'プロバイダーの管理画面で上限を引き上げてから、再試行してください。',
  ],
  'rate-limit': ['Wait a minute, then retry.', '1 分ほど待ってから、再試行してください。'],
  overloaded: ['Retry in a moment, or choose another model.', '少し待って再試行するか、別のモデルを選んでください。'],
  server: ['Retry in a moment.', '少し待ってから、再試行してください。'],
  network: [
    'Check your connection and the base address, then retry.',
    'ネットワークとベースアドレスを確認してから、再試行してください。',
  ],
  'no-answer': [
    'Check that it is running well, or choose another model, then retry.',
    'サーバーの状態を確認するか、別のモデルを選んでから、再試行してください。',
  ],
  'no-connection': ['Choose a model below, then retry.', '下でモデルを選んでから、再試行してください。'],
  'no-images': ['Choose another model, then retry.', '別のモデルを選んでから、再試行してください。'],
  'unusable-reply': ['Retry, or ask for less at once.', '再試行するか、依頼を小さく分けてください。'],
  'bad-settings': ['Do as the details below say, then retry.', '下の詳細に従ってから、再試行してください。'],
  internal: [
    'Retry; if it happens again, report the details below.',
    '再試行しても続く場合は、下の詳細を報告してください。',
  ],
});
