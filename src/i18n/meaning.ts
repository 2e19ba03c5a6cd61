import { messages } from './messages';

export const meaningText = messages({
  heading: ['Search', '検索'],
  name: ['Search by meaning', '意味で検索'],
  found: ['Found by meaning', '意味の近さで見つかりました'],
  offer: [
    'Few notes had those words. Search by meaning finds a note from a rough description, in English or Japanese.',
    '言葉が一致するノートは少なめでした。「意味で検索」なら、うろ覚えの説明からでも、日本語・英語を問わずノートを探せます。',
  ],
  download: [
    'It downloads {{model}} ({{size}}) from huggingface.co once. It runs on this device, and sends no note anywhere.',
    'huggingface.co から {{model}}（{{size}}）を一度だけダウンロードします。処理はこのデバイスで行い、ノートはどこにも送信しません。',
  ],
  turnOn: ['Turn it on', 'オンにする'],
  decline: ['No, thanks', '使わない'],
  turnOff: ['Turn it off', 'オフにする'],
  retry: ['Resume', '再開'],
  starting: ['Starting search by meaning', '意味で検索を準備しています'],
  downloading: ['Downloading the model: {{indexed}} of {{total}}', 'モデルをダウンロード中：{{indexed}} / {{total}}'],
  indexing: ['Indexing by meaning: {{indexed}} of {{total}}', '意味の索引を作成中：{{indexed}} / {{total}}'],
  ready: ['Ready. Passages indexed: {{total}}', '準備完了（索引済みの文章：{{total}} 件）'],
  failed: [
    'Search by meaning has stopped. Search by words still works. {{detail}}',
    '意味で検索が停止しました。言葉での検索は引き続き使えます。{{detail}}',
  ],
  wrongFile: [
    '{{path}} is missing, or is not the file of that name from {{model}}.',
    '{{path}} が見つからないか、{{model}} の同名のファイルと内容が異なります。',
  ],
  hint: [
    'Finds a note from a rough description, in English or Japanese. Private notes are never indexed. Turning it off deletes its index.',
    'うろ覚えの説明からでも、日本語・英語を問わずノートを探せます。非公開のノートは索引に含めません。オフにすると索引を削除します。',
  ],
  off: ['Off', 'オフ'],
  device: ['On this device', 'このデバイスで処理'],
  endpoint: ['At an endpoint', '外部のサーバーで処理'],
  folder: ['Model folder', 'モデルのフォルダー'],
  folderHint: [
    'Optional, in place of the download: the full path of a folder that holds this model’s {{files}}.',
    '任意：ダウンロードの代わりに、このモデルの {{files}} があるフォルダーをフルパスで指定します。',
  ],
  removeModel: ['Delete the downloaded model', 'ダウンロードしたモデルを削除'],
  removed: ['No model is stored on this device now.', 'このデバイスに保存されているモデルはありません。'],
  sends: [
    'The title and text of every note, canvas and document that is not private are sent to this address, and so are your searches and the start of each message.',
    '非公開でないすべてのノート・キャンバス・文書のタイトルと本文、および検索語と各メッセージの冒頭が、このアドレスに送信されます。',
  ],
  url: ['Embeddings address', '埋め込み API のアドレス'],
  model: ['Embeddings model', '埋め込みモデル'],
  key: ['Embeddings key', '埋め込み API のキー'],
  connect: ['Send my notes and index them', 'ノートを送信して索引を作成'],
  incomplete: [
    'Enter an address that starts with http:// or https://, and the name of a model.',
    'http:// または https:// で始まるアドレスと、モデル名を入力してください。',
  ],
});
