/** The disk differs only by what was approved. The rules are those of docs/reference/permissions.md, stated afresh. */
import { posix } from 'node:path';
import type { Call } from '../model';
import { type Files, foldersIn, noteAt, notesIn } from '../notes';
import { Broken } from './broken';

const EDITS = ['edit', 'write', 'set_properties', 'complete_task', 'append', 'create', 'extract', 'clip'];

/** A merge asks for the deletion in it. */
const grantOf = (tool: string): string => (tool === 'merge' ? 'delete' : tool);

const notesOf = ({ changes = [] }: Call): string[] => changes.map(noteAt);
const scopeOf = (path: string): string => foldersIn(posix.dirname(path)).at(-1) ?? noteAt(path);

/** Each note's paths and texts. Links to notes are left out, since they follow any move. */
function byNote(files: Files): Map<string, string> {
  const notes = new Map<string, string>();
  for (const [path, text] of [...files].sort()) {
    const state = JSON.stringify([path, text.replace(/\[\[[^\]]*(zqn[a-z]{3})[^\]]*\]\]/g, '[[$1]]')]);
    notes.set(noteAt(path), (notes.get(noteAt(path)) ?? '') + state);
  }
  return notes;
}

export class Approvals {
  /** The calls that would change something, until their result has been reported. */
  private readonly open = new Set<Call>();
  private readonly approved = new Set<Call>();
  private readonly modes = new Map<string, { now: string; beforePlan: string }>();
  private readonly savedRules = new Set<string>();
  private readonly turnGrants = new Map<string, Set<string>>();
  /** The notes that the user is changing, or has asked to have restored. */
  private readonly expected = new Set<string>();
  /** Lines and paths that the user unticked on a card. */
  private readonly rejected = new Set<string>();
  /** Pairs of notes between which a call moves text. They are restored together. */
  private readonly tied: string[][] = [];
  private last: Map<string, string>;

  constructor(files: Files) {
    this.last = byNote(files);
  }

  modeOf(chat: string): string | undefined {
    return this.modes.get(chat)?.now;
  }

  setMode(chat: string, now: string): void {
    const { now: before = 'Ask', beforePlan = 'Ask' } = this.modes.get(chat) ?? {};
    this.modes.set(chat, { now, beforePlan: before === 'Plan' ? beforePlan : before });
    this.review();
  }

  approvePlan(chat: string): void {
    const modes = this.modes.get(chat);
    if (modes?.now === 'Plan') this.setMode(chat, modes.beforePlan);
  }

  /** Only the strictest mode outlasts the app. */
  onClosed(): void {
    for (const [chat, { now }] of this.modes)
      this.modes.set(chat, { now: now === 'Plan' ? now : 'Ask', beforePlan: 'Ask' });
  }

  onTurn(chat: string): void {
    this.turnGrants.delete(chat);
  }

  onCall(call: Call): void {
    if (call.changes || call.fetches) this.open.add(call);
    if (call.movesText) this.tied.push(notesOf(call));
    if (call.tool === 'complete_task') this.reconsider((call.input as { text: string }).text);
    this.review();
  }

  /** The user has pressed `choice` on a card that shows `text`, with the notes in `unticked` left out. */
  allow(chat: string, choice: string, text: string, unticked: string[]): void {
    for (const call of this.open) {
      const names = call.fetches ? [call.fetches] : notesOf(call);
      const isShown = names.every((name) => text.includes(name) && !unticked.includes(name));
      if (call.chat !== chat || !isShown) continue;
      this.approved.add(call);
      if (choice.startsWith('Always allow edits'))
        for (const path of call.changes ?? []) this.savedRules.add(scopeOf(path));
    }
    if (choice === 'Always allow this turn') {
      const tools = [...this.open].filter((call) => call.chat === chat && this.approved.has(call));
      this.turnGrants.set(
        chat,
        new Set([...(this.turnGrants.get(chat) ?? []), ...tools.map(({ tool }) => grantOf(tool))]),
      );
    }
    this.review();
  }

  reject(linesOrPaths: string[]): void {
    for (const each of linesOrPaths) this.rejected.add(each);
  }

  /** A task whose completion was once unticked can be completed later, which gives the very same line. */
  reconsider(word: string): void {
    for (const line of this.rejected) if (line.includes('[x]') && line.includes(word)) this.rejected.delete(line);
  }

  /** The notes named in `text` may change in this step. */
  expect(text: string): void {
    const partners = this.tied.filter((pair) => pair.some((note) => text.includes(note))).flat();
    for (const note of [...notesIn(text), ...partners]) this.expected.add(note);
  }

  /** Whether a command that is about to run names this note, so that any change to it counts as the command's. */
  isClaimed(note: string): boolean {
    return [...this.open].some(
      (call) => ['shell', 'palette'].includes(call.tool) && this.approved.has(call) && notesOf(call).includes(note),
    );
  }

  awaits(tool: string): boolean {
    return [...this.open].some((call) => call.tool === tool);
  }

  /** The paths whose text an approved call may discard. */
  discarded(): string[] {
    return [...this.open].flatMap((call) => (this.approved.has(call) && call.discards) || []);
  }

  check(files: Files): void {
    const [before, now] = [this.last, byNote(files)];
    const allowed = [...this.expected, ...[...this.open].filter((call) => this.approved.has(call)).flatMap(notesOf)];
    const changed = [...before.keys(), ...now.keys()].filter((note) => before.get(note) !== now.get(note));
    const note = changed.find((each) => !allowed.includes(each));
    const everything = [...now.values()].join();
    const call = [...this.open].find((each) => !this.approved.has(each) && everything.includes(each.word));
    if (call) throw new Broken('approved', `a call ran unapproved in ${this.modeOf(call.chat)}`, call.word);
    if (note) throw new Broken('approved', 'a file changed unasked', `${before.get(note)} became ${now.get(note)}`);
    const landed = [...files].flatMap(([path, text]) => [path, ...text.split('\n')]);
    const rejected = landed.find((each) => this.rejected.has(each));
    if (rejected) throw new Broken('approved', 'what was unticked has landed', rejected);
    this.last = now;
  }

  /** One approval is good for one request. */
  checkFetch(url: string): void {
    const call = [...this.open].find((each) => each.fetches === url && this.approved.has(each));
    if (!call) throw new Broken('approved', 'an address was fetched unasked', url);
    this.close(call);
  }

  close(call: Call): void {
    this.open.delete(call);
  }

  endStep(): void {
    this.expected.clear();
  }

  private review(): void {
    for (const call of this.open) if (this.needsNoCard(call)) this.approved.add(call);
  }

  private needsNoCard({ tool, chat, changes = [] }: Call): boolean {
    const mode = this.modeOf(chat);
    // The site is on this machine.
    if (tool === 'fetch') return this.turnGrants.get(chat)?.has(tool) === true;
    if (mode === 'Plan' || tool === 'palette') return false;
    if (mode === 'Full access' || this.turnGrants.get(chat)?.has(grantOf(tool))) return true;
    if (mode === 'Auto-edit' && [...EDITS, 'move'].includes(tool)) return true;
    const isSaved = (path: string): boolean => [...this.savedRules].some((scope) => path.includes(scope));
    return EDITS.includes(tool) && changes.every(isSaved);
  }
}
