import { messages } from './messages';

export const screenSetupText = messages({
  download: [
    '1. From release {{version}} on Consilience’s GitHub page, download {{archive}} and {{checksums}}.\n2. Put both, without unpacking, in {{folder}}\n3. Press “Check and install”.',
    '1. Consilience の GitHub ページのリリース {{version}} から、{{archive}} と {{checksums}} をダウンロードします。\n2. 展開せずに、両方を次のフォルダーに置きます：{{folder}}\n3. 「確認してインストール」を押します。',
  ],
  noBuild: [
    'There is no screen helper for this kind of computer.',
    'この種類のコンピューター用のヘルパーはありません。',
  ],
  copyFolder: ['Copy the folder’s path', 'フォルダーのパスをコピー'],
  install: ['Check and install', '確認してインストール'],
  installing: ['Checking…', '確認しています…'],
  'archive-missing': ['{{archive}} is not in the folder.', '{{archive}} がフォルダーにありません。'],
  'checksums-missing': ['{{checksums}} is not in the folder.', '{{checksums}} がフォルダーにありません。'],
  'other-release': [
    '{{checksums}} is not that of release {{version}}. Nothing was installed.',
    '{{checksums}} がリリース {{version}} のものではありません。インストールは行っていません。',
  ],
  damaged: [
    'The checksum of {{archive}} is wrong, so nothing was installed. Download it again.',
    '{{archive}} のチェックサムが一致しないため、インストールしませんでした。もう一度ダウンロードしてください。',
  ],
  test: ['Run the self-test', 'セルフテストを実行'],
  testing: [
    'Keep your hands off for a moment. The edges of each display should glow.',
    'しばらく操作せずにお待ちください。各ディスプレイの縁が光ります。',
  ],
  pressEscape: ['Now press ESC.', 'ESC を押してください。'],
  passed: [
    'The glow, screenshots and ESC all work. Nothing was sent.',
    '縁の表示、スクリーンショット、ESC のすべてが動作しました。何も送信していません。',
  ],
  noEscape: ['The self-test failed: no ESC was heard.', 'セルフテストに失敗しました：ESC を検知できませんでした。'],
  failed: ['The self-test failed: {{detail}}', 'セルフテストに失敗しました：{{detail}}'],
});
