import { messages } from './messages';

export const sources = messages({
  title: ['Where this came from', 'この情報の参照元'],
  counts: ['{{items}} · {{edges}}', '{{items}}・{{edges}}'],
  items: ['{{count}} items', '{{count}} 件の項目', '1 item'],
  edges: ['{{count}} relations', '{{count}} 件の関係', '1 relation'],
  direct: ['Direct match', '直接一致'],
  related: ['Related', '関連'],
  list: ['List the sources', '参照元を一覧表示'],
  expand: ['Open the graph in a tab', 'グラフをタブで開く'],
  picture: ['3D graph of the sources', '参照元の 3D グラフ'],
  matches: ['Matches {{terms}}', '{{terms}} に一致'],
  term: ['“{{term}}”', '「{{term}}」'],
  termSeparator: [', ', ''],
  shares: ['Shares “{{name}}” with {{via}}', '{{via}} と「{{name}}」が共通しています'],
  matchesFilter: ['Matches the search', '検索条件に一致'],
});

/** Why a related node is there, by its relation to the node that brought it in. */
export const relations = messages({
  link: ['{{via}} links to it', '{{via}} からリンクされています'],
  backlink: ['It links to {{via}}', '{{via}} へリンクしています'],
  embed: ['Embedded in {{via}}', '{{via}} に埋め込まれています'],
  property: ['A property of {{via}} links to it', '{{via}} のプロパティからリンクされています'],
  canvas: ['On the canvas {{via}}', 'キャンバス {{via}} に置かれています'],
  tag: ['Connected to {{via}} by a tag', '{{via}} とタグでつながっています'],
  mention: ['Connected to {{via}} by a mention', '{{via}} と本文中の言及でつながっています'],
  'shared-name': ['Names the same thing as {{via}}', '{{via}} と同じ名前に言及しています'],
});
