import fc from 'fast-check';
import fs from 'node:fs';
import { dirname } from 'node:path';
import type { Change } from '../../src/diff/changes';
import { outsideTrash } from './outside-trash';
import { type Workbench, workbench } from './workbench';

/** CHECKPOINT_SEQUENCES=10000 runs that many in all; CHECKPOINT_SEED picks others. */
const numRuns = Number(process.env.CHECKPOINT_SEQUENCES ?? 120) / 2;
const seed = Number(process.env.CHECKPOINT_SEED ?? 20);
jest.setTimeout(120_000 + numRuns * 2000);

const FILES = {
  'a.md': 'one\ntwo\nthree\nfour\nfive\n',
  'A.md': '\ufeff来週の会議は雨で延期です。\r\n議題は予算。\r\n',
  'd/b.md': '---\ntags: [x]\n---\nno final break',
  'd/e/ガイド #1%.md': 'same\nsame\n\nsame\n',
  'pic.png': Uint8Array.of(137, 80, 0, 255),
  '.obsidian/app.json': '{}',
};
// Few names, so that steps collide; `d`, `x` and `a.md` turn up both as files and as folders.
const NAMES = ['a.md', 'A.md', 'c.md', 'd', 'd/b.md', 'd/e', 'D/b.md', 'x', 'x/y/z.md', 'a.md/in.md', '.hidden/h.md'];

const step = <const T extends string>(...kinds: T[]) =>
  fc.record({ kind: fc.constantFrom(...kinds), pick: fc.nat(11), line: fc.nat(5), name: fc.constantFrom(...NAMES) });
const toolStep = step('edit', 'edit', 'rewrite', 'create', 'move', 'delete');
const shellStep = step('edit', 'replace', 'create', 'binary', 'mv', 'mv', 'rm', 'chmod', 'link', 'mkdir');
const userStep = step('type', 'type', 'type', 'create', 'rename', 'delete');
const undoStep = fc.record({
  batch: fc.nat(20),
  only: fc.option(fc.nat(3), { freq: 2 }),
  choice: fc.constantFrom('keep', 'both', 'undo'),
  redo: fc.boolean(),
});
const agentActions = [
  fc.record({ tool: toolStep }),
  fc.record({ shell: fc.array(shellStep, { minLength: 1, maxLength: 4 }) }),
  fc.record({ undo: undoStep }),
];

class Run {
  readonly batches: { changes: Change[]; typedBefore: number }[] = [];
  /** Each user edit leaves a mark of its own. */
  readonly marks: string[] = [];
  private count = 0;

  constructor(readonly bench: Workbench) {}

  async play(action) {
    if (action.user) return this.user(action.user);
    if (action.undo) return this.undo(action.undo);
    const changes = action.tool
      ? await this.tool(action.tool)
      : await this.bench.command(() => action.shell.forEach((each) => this.shell(each)));
    this.keep(changes);
  }

  marksOnDisk(from = 0) {
    const texts = Object.entries(this.bench.tree()).filter(([path]) => !path.startsWith('.trash'));
    return this.marks.slice(from).filter((mark) => texts.some(([, text]) => text.includes(mark)));
  }

  private keep(changes: Change[]) {
    if (changes.length > 0) this.batches.push({ changes, typedBefore: this.marks.length });
  }

  private pick(index: number, test: (is: string) => boolean = () => true) {
    const entries = Object.entries(this.bench.tree()).filter(([path, is]) => !path.startsWith('.trash') && test(is));
    return entries[index % entries.length]?.[0];
  }

  private note = (index: number) => this.pick(index, (is) => /^\d/.test(is) && !is.includes('\0'));

  private isFree(name: string, asFile = false) {
    const tree = this.bench.tree();
    const parentsFit = name
      .split('/')
      .every((_, at, parts) => at === 0 || /^(folder|undefined)/.test(tree[parts.slice(0, at).join('/')]));
    return parentsFit && (!(name in tree) || (asFile && /^\d/.test(tree[name])));
  }

  private edited(path: string, line: number, remove: number, text: string) {
    const lines = this.bench.text(path).split(/(?<=\n)/);
    lines.splice(line % (lines.length + 1), remove, text);
    return lines.join('');
  }

  private async tool({ kind, pick, line, name }) {
    const { bench } = this;
    const [note, any, text] = [this.note(pick), this.pick(pick, (is) => !is.startsWith('->')), `ai ${++this.count}\n`];
    if (kind === 'edit' && note) return bench.write(note, this.edited(note, line, line % 2, text));
    if (kind === 'rewrite' && note) return bench.write(note, text);
    if (kind === 'create' && this.isFree(name)) return bench.write(name, text);
    if (kind === 'move' && any && this.isFree(name) && !name.startsWith(`${any}/`)) return bench.move(any, name);
    return kind === 'delete' && any ? bench.remove(any) : [];
  }

  private shell({ kind, pick, line, name }) {
    const { at, put } = this.bench;
    const [note, any, text] = [this.note(pick), this.pick(pick), `sh ${++this.count}\n`];
    if (kind === 'edit' && note) put(note, this.edited(note, line, 1, text));
    if (kind === 'replace' && note) {
      put('tmp', this.edited(note, line, 0, text));
      fs.renameSync(at('tmp'), at(note));
    }
    if (kind === 'create' && this.isFree(name)) put(name, line ? text : '');
    if (kind === 'binary' && this.isFree(name, true)) put(name, Uint8Array.of(0, this.count));
    if (kind === 'mv' && any && this.isFree(name, any === note)) this.rename(any, name);
    if (kind === 'rm' && any) fs.rmSync(at(any), { recursive: true });
    if (kind === 'chmod' && any && !fs.lstatSync(at(any)).isSymbolicLink())
      fs.chmodSync(at(any), line % 2 ? 0o700 : 0o750);
    if (kind === 'mkdir' && this.isFree(name)) fs.mkdirSync(at(name), { recursive: true });
    if (kind === 'link' && this.isFree(name) && !name.includes('/')) fs.symlinkSync(any ?? 'nowhere', at(name));
  }

  private rename(from: string, to: string) {
    if (to.startsWith(`${from}/`)) return;
    fs.mkdirSync(dirname(this.bench.at(to)), { recursive: true });
    fs.renameSync(this.bench.at(from), this.bench.at(to));
  }

  private user({ kind, pick, line, name }) {
    const note = this.note(pick);
    const mark = () => this.marks[this.marks.push(`<user${this.marks.length}>`) - 1];
    if (kind === 'type' && note)
      this.bench.put(note, this.edited(note, line, 0, pick % 2 ? `${mark()}\n` : `${mark()} `));
    if (kind === 'create' && this.isFree(name)) this.bench.put(name, mark());
    if (kind === 'rename' && note && this.isFree(name)) this.rename(note, name);
    if (kind === 'delete' && note) fs.rmSync(this.bench.at(note));
  }

  private async undo({ batch, only, choice, redo }) {
    if (this.batches.length === 0) return;
    const { changes, typedBefore } = this.batches[batch % this.batches.length];
    const [tree, typedSince] = [this.bench.tree(), this.marksOnDisk(typedBefore)];
    const restored = await this.bench.undo(only === null ? changes : [changes[only % changes.length]], choice);
    this.keep(restored);
    if (choice !== 'undo') expect(this.marksOnDisk(typedBefore)).toEqual(expect.arrayContaining(typedSince));
    if (!redo) return;
    this.keep(await this.bench.undo(restored));
    expect(outsideTrash(this.bench.tree())).toEqual(outsideTrash(tree));
  }
}

async function playing(actions, check: (run: Run, start: object) => Promise<void>) {
  const bench = workbench(FILES);
  try {
    const [run, start] = [new Run(bench), bench.tree()];
    for (const action of actions) await run.play(action);
    await check(run, start);
  } finally {
    await bench.close();
  }
}

const sequence = (...actions) => fc.array(fc.oneof(...actions), { minLength: 1, maxLength: 12, size: 'max' });

it('returns the tree byte for byte when the user edited nothing, and redo after undo changes nothing', () =>
  fc.assert(
    fc.asyncProperty(sequence(...agentActions), fc.boolean(), (actions, atOnce) =>
      playing(actions, async ({ bench, batches }, start) => {
        const all = batches.map(({ changes }) => changes);
        for (const changes of atOnce ? [all.flat()] : all.reverse()) await bench.undo(changes);
        expect(outsideTrash(bench.tree())).toEqual(start);
      }),
    ),
    { seed, numRuns },
  ));

it('never loses what the user wrote, whatever is undone and in whatever order', () =>
  fc.assert(
    fc.asyncProperty(
      sequence(...agentActions, fc.record({ user: userStep }), fc.record({ user: userStep })),
      (actions) =>
        playing(actions, async (run) => {
          const [tree, typed] = [run.bench.tree(), run.marksOnDisk()];
          const restored = await run.bench.undo(
            run.batches.flatMap(({ changes }) => changes),
            'both',
          );
          expect(run.marksOnDisk()).toEqual(expect.arrayContaining(typed));
          await run.bench.undo(restored);
          expect(outsideTrash(run.bench.tree())).toEqual(outsideTrash(tree));
        }),
    ),
    { seed, numRuns },
  ));
