import { messages } from './messages';

export const plantedText = messages({
  waiting: [
    'A command or MCP server may have planted {{path}}. The agent does not obey it until you accept it.',
    '{{path}} は、コマンドや MCP サーバーが仕込んだ可能性があります。承認するまで、エージェントは従いません。',
  ],
  activeWaiting: [
    'A command or MCP server may have added code or a remote embed to {{path}}. Look at it before you open the note.',
    'コマンドや MCP サーバーが、{{path}} にコードや外部サイトの埋め込みを追加した可能性があります。ノートを開く前に確認してください。',
  ],
  active: [
    'This runs, or contacts a website, when the note is opened. To take it out, undo the change.',
    '次の内容は、ノートを開いたときに実行されるか、外部サイトへ接続します。取り除くには、変更を元に戻してください。',
  ],
  andMore: ['{{path}} and {{count}} more', '{{path}} ほか {{count}} 件'],
  review: ['Review', '内容を見る'],
  title: ['Accept these files?', 'これらのファイルを承認しますか？'],
  why: [
    'They appeared or changed while a command or MCP server ran, and can steer the agent or run code. The agent ignores them until you accept them, but other programs and plugins may not.',
    'コマンドや MCP サーバーの実行中に作成または変更されたファイルで、エージェントへの指示やコードの実行に使われる可能性があります。承認するまでエージェントは従いませんが、ほかのプログラムやプラグインは読み込むことがあります。',
  ],
  accept: ['Accept', '承認'],
  acceptAll: ['Accept all', 'すべて承認'],
  trash: ['Move to trash', 'ゴミ箱へ移動'],
  later: ['Not now', '今は承認しない'],
  empty: ['(Empty)', '（空です）'],
});
