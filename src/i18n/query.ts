import { messages } from './messages';

export const queryText = messages({
  result: ['Query result', 'クエリの結果'],
  file: ['File', 'ファイル'],
  task: ['Task', 'タスク'],
  count: ['Count', '件数'],
  noValue: ['No value', '値なし'],
  total: ['{{count}} in all', '全 {{count}} 件'],
  strays: [
    'Left out of {{column}} for their type, such as text: {{count}}',
    '{{column}} の集計では、テキストなど型の異なる値 {{count}} 件を除いています',
  ],
  undecided: ['Left out, as the filter failed on them: {{count}}', '条件を判定できなかった {{count}} 件を除いています'],
  summary: ['{{name}} ({{column}}): {{value}}', '{{column}}の{{name}}：{{value}}'],
  part: ['{{shown}} of {{count}}', '全 {{count}} 件中 {{shown}} 件'],
  save: ['Save as a base', 'ベースとして保存'],
  fileName: ['Query', 'クエリ'],
  taskGone: [
    'This task has changed since the AI read it, so it was left as it is.',
    'このタスクは AI が読んだ後に変更されているため、そのままにしました。',
  ],
  taskRule: [
    'The next date of this repeating task could not be worked out, so it was left as it is. Check its rule and dates.',
    'この繰り返しタスクの次回の日付を計算できないため、そのままにしました。繰り返しの指定と日付を確認してください。',
  ],
});

/** Obsidian's own summaries. A base can define others. */
export const summaryText = messages({
  average: ['Average', '平均'],
  median: ['Median', '中央値'],
  stddev: ['Standard deviation', '標準偏差'],
  sum: ['Sum', '合計'],
  min: ['Minimum', '最小'],
  max: ['Maximum', '最大'],
  earliest: ['Earliest', '最も古い日付'],
  latest: ['Latest', '最も新しい日付'],
  range: ['Range', '範囲'],
  checked: ['Checked', 'チェック済み'],
  unchecked: ['Unchecked', '未チェック'],
  empty: ['Empty', '空欄'],
  filled: ['Filled', '入力済み'],
  unique: ['Distinct values', '値の種類'],
});
