import { messages } from './messages';

export const commandName = messages({
  summarize: ['summarize', '要約'],
  translate: ['translate', '翻訳'],
  today: ['today', '今日'],
  week: ['week', '今週'],
  clip: ['clip', 'クリップ'],
  link: ['link', 'リンク'],
});

export const commandHint = messages({
  summarize: ['Sum up this note', 'このノートを要約します'],
  translate: ['Translate a text or this note', '文章やこのノートを翻訳します'],
  today: ['Open or add to the daily note', 'デイリーノートを開くか、追記します'],
  week: ['Review the past week', 'この 1 週間を振り返ります'],
  clip: ['Save a web page as a note', 'Web ページをノートに保存します'],
  link: ['Suggest links for this note', 'このノートに張るリンクを提案します'],
});

const skillHints = messages({
  'obsidian-markdown': ['Properties, links and callouts', 'プロパティ、リンク、コールアウト'],
  'obsidian-canvas': ['Make or change a canvas', 'キャンバスを作成・変更します'],
  'obsidian-bases': ['Make or change a base', 'ベースを作成・変更します'],
  'dataview-and-tasks': ['Run a Dataview or Tasks query', 'Dataview や Tasks のクエリを実行します'],
  'daily-notes': ['Work with daily notes', 'デイリーノートを扱います'],
});

export const skillHint: Partial<Record<string, () => string>> = skillHints;
