/** Remakes docs/images: the preview host on the sample vault, with a scripted model. Needs ImageMagick. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { composerText, modeText } from '../src/i18n/composer';
import { reviewText } from '../src/i18n/editor-review';
import { type Language, setLanguage } from '../src/i18n/messages';
import { paneText } from '../src/i18n/pane';
import { undoText } from '../src/i18n/undo';
import { type FakeApi, type Script, startFakeApi, text, toolUse, webSearch } from '../tests/support/fake-api';
import { projectRoot } from './build';
import { launchPreview } from './preview/driver';
import type { App } from './preview/obsidian/app';

declare const app: App;

const STORIES = {
  en: {
    question: 'Why did we choose pouches?',
    query: 'packaging decision pouches',
    source: 'Decisions/Packaging decision.md',
    answer:
      'Two pouches go through a letterbox, so postage is ¥250 instead of ¥750 [[Decisions/Packaging decision.md#L13]]. They also stayed fresh for six weeks in the [[Freshness trial]].',
    note: 'Projects/Pricing.md',
    evidence: 'Research/Customer survey.md',
    request: 'Raise the price as far as our customers will go.',
    reason: 'In the [[Customer survey]], interest falls from 64% to 21% above ¥3,500, so I would stay just under it.',
    values: { before: '¥3,200', agent: '¥3,400', user: '¥3,300' },
    edited: 'The price is now ¥3,400.',
    job: 'Tidy up my inbox.',
    plan: '1. Move [[Decaf idea]] to Projects.\n2. Add it to the to-do list in [[Subscription launch]].\n3. Leave the note on labels where it is.',
    research: 'Look up how to store beans, and remember it.',
    learning: { title: 'Storing beans', content: 'Keep roasted beans airtight and away from light.' },
    count: 'How many lines do my project notes have?',
  },
  ja: {
    question: '定休日を変えたのはなぜ？',
    query: '定休日 変更 理由',
    source: 'Decisions/定休日の変更.md',
    answer:
      '水曜日の売上が週平均の6割で、最も少ないためです [[Decisions/定休日の変更.md#L12]]。[[2026-03-24 定例会議]]で決まりました。',
    note: 'Handbook/開店手順.md',
    evidence: 'Decisions/定休日の変更.md',
    request: '会議で決めた定休日に直して。',
    reason: '[[定休日の変更]]によると、4月から水曜日です。この手順書は月曜日のままなので直します。',
    values: { before: '月曜日', agent: '水曜日', user: '木曜日' },
    edited: '定休日を水曜日に直しました。',
    job: 'Inbox を整理して。',
    plan: '1. [[ラベルのメモ]]を Projects へ移動する。\n2. [[京都ポップアップ]]の準備にラベルの印刷を加える。\n3. デカフェのメモはそのまま残す。',
    research: '豆の保存方法を調べて、覚えておいて。',
    learning: { title: '豆の保存方法', content: '焙煎した豆は密閉し、光を避けて保存する。' },
    count: 'プロジェクトのノートは何行ある？',
  },
};

const MARGIN = 8;

/** Drives the pane as a user would, and saves pictures of it. */
class Scene {
  constructor(
    readonly page: Page,
    private readonly api: FakeApi,
    readonly language: Language,
  ) {}

  find(selector: string): Locator {
    return this.page.locator(selector).last();
  }

  click(name: string, role: 'button' | 'menuitem' = 'button'): Promise<void> {
    return this.page.getByRole(role, { name, exact: true }).last().click();
  }

  open(path: string): Promise<void> {
    return this.page.evaluate((link) => app.workspace.openLinkText(link, ''), path);
  }

  async newChat(): Promise<void> {
    await this.page.evaluate(() => {
      app.commands.run('consilience:stop');
      app.workspace.detachLeavesOfType('markdown');
    });
    await this.click(paneText.newChat());
    await this.find('.csl-welcome').waitFor();
  }

  async send(message: string, ...replies: Script[]): Promise<void> {
    for (const reply of replies) this.api.reply(reply);
    await this.find('.csl-pane textarea').fill(message);
    await this.page.keyboard.press('Enter');
    await this.page.mouse.move(0, 400); // Nothing is to look hovered.
  }

  /** Saves the smallest rectangle around `parts`, in 256 colours to keep the repository small. */
  async save(name: string, ...parts: Locator[]): Promise<void> {
    for (const part of parts) await part.waitFor();
    await this.page.waitForTimeout(1500); // The graph and the thread's scrolling come to rest.
    const boxes = (await Promise.all(parts.map((part) => part.boundingBox()))).flatMap((box) => box ?? []);
    const x = Math.max(0, Math.min(...boxes.map((box) => box.x)) - MARGIN);
    const y = Math.max(0, Math.min(...boxes.map((box) => box.y)) - MARGIN);
    const width = Math.max(...boxes.map((box) => box.x + box.width)) + MARGIN - x;
    const height = Math.max(...boxes.map((box) => box.y + box.height)) + MARGIN - y;
    const input = await this.page.screenshot({ clip: { x, y, width, height }, animations: 'disabled' });
    const file = join(projectRoot, 'docs/images', `${name}${this.language === 'ja' ? '.ja' : ''}.png`);
    execFileSync('convert', ['png:-', '-strip', '+dither', '-colors', '256', `png8:${file}`], { input });
    console.log(file);
  }
}

async function ask(scene: Scene): Promise<void> {
  const { question, query, source, answer } = STORIES[scene.language];
  await scene.send(question, toolUse('search', { query, limit: 4 }), toolUse('read', { path: source }), answer);
  await scene.save('sources', scene.find('.csl-user'), scene.find('.csl-sources'), scene.find('.csl-actions'));
}

async function editAndUndo(scene: Scene): Promise<void> {
  const { note, evidence, request, reason, values, edited } = STORIES[scene.language];
  const edit = toolUse('edit', { path: note, edits: [{ old_text: values.before, new_text: values.agent }] });
  await scene.open(note);
  await scene.find('.csl-composer .csl-pill').waitFor();
  await scene.send(request, toolUse('read', { path: evidence }), [text(reason), edit], edited);
  await scene.save('edit', scene.find('.csl-card'), scene.find('.csl-composer'));
  await scene.save('pane', scene.find('body'));
  await scene.click(reviewText.open());
  await scene.save('review', scene.find('.csl-review-bar'), scene.find('.csl-review .cm-line'));
  await scene.click(reviewText.apply());
  await scene.save('changes', scene.find('.csl-changes'));
  await scene.click(undoText.menu());
  await scene.save('rewind', scene.find('.csl-user'), scene.page.getByRole('menu'));
  await scene.page.keyboard.press('Escape');
  await scene.page.evaluate(
    ({ path, agent, user }) => app.vault.process(app.vault.getFileByPath(path)!, (now) => now.replace(agent, user)),
    { path: note, ...values },
  );
  await scene.page.locator('.cm-content').getByText(values.user).waitFor();
  await scene.click(undoText.undo());
  await scene.save('overlap', scene.find('.modal'));
  await scene.click(paneText.cancel());
}

async function plan(scene: Scene): Promise<void> {
  const story = STORIES[scene.language];
  await scene.click(composerText.mode({ mode: modeText.ask() }));
  await scene.save('modes', scene.page.getByRole('menu'), scene.find('.csl-composer'));
  await scene.click(modeText.plan(), 'menuitem');
  await scene.send(story.job, toolUse('list', { folder: 'Inbox' }), toolUse('propose_plan', { plan: story.plan }));
  await scene.save('plan', scene.find('.csl-card'));
}

async function keepPrivate(scene: Scene): Promise<void> {
  await scene.open('Journal.md');
  await scene.find('.csl-composer .csl-pill').waitFor();
  await scene.save('private', scene.find('.csl-composer'));
}

async function learnFromWeb(scene: Scene): Promise<void> {
  const { research, learning } = STORIES[scene.language];
  const found = webSearch(learning.title, [{ url: 'https://example.com/beans', title: learning.title }]);
  await scene.send(research, [found, toolUse('learn', learning)]);
  await scene.save('guard', scene.find('.csl-card'));
}

async function runCommand(scene: Scene): Promise<void> {
  await scene.send(STORIES[scene.language].count, toolUse('shell', { command: 'wc -l Projects/*.md' }));
  await scene.save('command', scene.find('.csl-card'));
}

async function connect(scene: Scene): Promise<void> {
  await scene.save('connect', scene.find('.csl-welcome-title'), scene.find('.csl-connect'));
}

/** Plays each part in a new chat of one preview. */
async function shoot(lang: Language, connected: boolean, ...parts: ((scene: Scene) => Promise<void>)[]): Promise<void> {
  const api = await startFakeApi();
  const screen = { viewport: { width: 1200, height: 930 }, deviceScaleFactor: 2 };
  const preview = await launchPreview({ lang, ...screen, ...(connected && { baseUrl: api.url, apiKey: api.key }) });
  try {
    await preview.setSidebarWidth(420);
    await preview.indexed();
    const scene = new Scene(preview.page, api, lang);
    for (const play of parts) {
      await scene.newChat();
      await play(scene);
    }
  } finally {
    await preview.close();
    await api.close();
  }
}

async function main(): Promise<void> {
  for (const lang of ['en', 'ja'] as const) {
    setLanguage(lang);
    await shoot(lang, false, connect);
    await shoot(lang, true, ask, editAndUndo, plan, keepPrivate, learnFromWeb, runCommand);
  }
}

void main();
