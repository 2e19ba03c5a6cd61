/**
 * Random turns and undos, with a failing API, Stop and kills. It throws at the first note that is damaged, message that
 * is lost or request that is malformed. The seed fixes what is asked for; where a kill lands is up to the machine.
 */
import { mkdirSync } from 'node:fs';
import { startFakeApi, type FakeApi } from '../../tests/support/fake-api';
import { anyOf, seeded, type Random } from '../bench/large-vault';
import { createScratchVault } from '../preview/scratch-vault';
import { onNoteTouched, stateAmong } from './disk';
import { ScriptedTurn } from './model';
import { nextStep, originalTree, type Step, type Tree } from './steps';
import { prepareVictims, type Victim } from './victim';

const TURNS_PER_CHAT = 40;
const UNDO_RATE = 0.2;
const INTERRUPTIONS = ['kill', 'stop', null, null, null, null] as const;
/** About as long as a step takes. */
const LONGEST_FUSE_MS = 120;

export interface SoakOptions {
  turns: number;
  seed: number;
  /** Messages by default. */
  api?: string;
  onTurn?(turn: number): void;
}

/** How often each thing happened. */
export type Tally = Record<string, number>;

class Soak {
  readonly tally: Tally = {};
  private victim: Victim;
  private chatId = '';
  /** For each chat, oldest first, the messages that it must still have. */
  private readonly sent = new Map<string, string[]>();
  /** The current chat's turns that are not undone, each with the vault before it. */
  private undoable: { message: string; before: Tree }[] = [];

  constructor(
    private readonly root: string,
    private tree: Tree,
    private readonly api: FakeApi,
    private readonly launch: () => Victim,
  ) {
    this.victim = launch();
  }

  async newChat(): Promise<void> {
    this.chatId = await this.victim.call((agent) => agent.show());
    this.undoable = [];
    this.count('chats');
  }

  async turn(label: string, random: Random): Promise<void> {
    const steps: Step[] = [];
    for (const n of [0, 1, 2, 3].slice(0, 1 + random() * 4)) {
      steps.push(nextStep(random, steps.at(-1)?.after ?? this.tree, `${label}x${n}`));
    }
    const script = new ScriptedTurn(label, `Task ${label}: 整理してください。`, steps, random);
    const over = new AbortController();
    const interruption = anyOf(random, INTERRUPTIONS);
    if (interruption) {
      const [at, silent] = [Math.floor(random() * steps.length), random() < 0.2];
      const light = this.fuse(interruption, random, over.signal, silent);
      if (silent) script.silentAt = at;
      void script.reaches(at).then(light);
    }
    this.api.always((request) => script.answer(request));
    const end = await this.victim.call(async (agent) => agent.send(script.message)).finally(() => over.abort());

    const kind = end === 'killed' ? end : end?.kind;
    const isExpected = kind === 'failed' ? script.outageAt < Infinity : kind === 'done' || interruption;
    const problems = [...script.errors, ...this.api.rejections.map(({ message }) => `Malformed: ${message}`)];
    if (!isExpected) problems.push(`The turn ended as ${JSON.stringify(end)}`);
    if (kind === 'done' && script.confirmed < steps.length) problems.push('The turn ended before its last step.');
    if (problems.length > 0) throw new Error(problems.join('\n'));

    if (script.messageArrived) this.sent.set(this.chatId, [...(this.sent.get(this.chatId) ?? []), script.message]);
    this.undoable.push({ message: script.message, before: this.tree });
    // The step under way has happened wholly or not at all.
    const states = [this.tree, ...steps.map(({ after }) => after)];
    await this.settle(states.slice(script.confirmed, script.confirmed + 2));
    const tools = steps.slice(0, script.confirmed).flatMap(({ calls }) => calls.map(([tool]) => `calls of ${tool}`));
    this.count(`turns ${kind}`, ...tools, ...script.faults.map((fault) => `API faults: ${fault}`));
  }

  async undo(random: Random): Promise<void> {
    const from = Math.max(0, this.undoable.length - 1 - Math.floor(random() * 3));
    const { message, before } = this.undoable[from] ?? { before: this.tree };
    const over = new AbortController();
    if (random() < 0.3) this.fuse('kill', random, over.signal)();
    const end = await this.victim.call((agent) => agent.undo(message)).finally(() => over.abort());
    await this.settle(end === 'killed' ? [before, this.tree] : [before]);
    if (this.tree === before) this.undoable.length = from;
    this.count(end === 'killed' ? 'undos killed' : 'undos done');
  }

  /** After one more kill, so that all of it comes from the disk. */
  async undoEverything(original: Tree): Promise<void> {
    await this.victim.kill();
    await this.settle([this.tree]);
    for (const id of [...this.sent.keys()].reverse()) {
      await this.reopen(id);
      await this.victim.call((agent) => agent.undo());
    }
    stateAmong(this.root, [original]);
  }

  close(): Promise<void> {
    return this.victim.kill();
  }

  /** Gives a function after which the interruption comes: a little later, or as soon as a note is touched. */
  private fuse(what: 'kill' | 'stop', random: Random, over: AbortSignal, timed = false): () => void {
    const { victim } = this;
    const [delayMs, onTouch] = [random() * LONGEST_FUSE_MS, random() < 0.5 && !timed];
    const interrupt = (): void => {
      if (over.aborted) return;
      void (what === 'kill' ? victim.kill() : victim.call((agent) => agent.stop()));
    };
    return () => (onTouch ? onNoteTouched(this.root, interrupt, over) : void setTimeout(interrupt, delayMs));
  }

  private async settle(allowed: Tree[]): Promise<void> {
    if (this.victim.killed) {
      await this.victim.kill();
      this.victim = this.launch();
      await this.reopen(this.chatId);
    }
    this.tree = stateAmong(this.root, allowed);
  }

  private async reopen(id: string): Promise<void> {
    this.chatId = await this.victim.call((agent) => agent.show(id));
    const kept = await this.victim.call((agent) => agent.messages());
    const lost = this.sent.get(id)?.filter((message) => !kept.includes(message)) ?? [];
    if (lost.length > 0) throw new Error(`Chat ${id} has lost: ${lost.join(', ')}`);
  }

  private count(...events: string[]): void {
    for (const event of events) this.tally[event] = (this.tally[event] ?? 0) + 1;
  }
}

/** A run that fails leaves its folder to be looked at, and names it. */
export async function soak({ turns, seed, api: dialect, onTurn }: SoakOptions): Promise<Tally> {
  const original = originalTree(seeded(seed));
  const scratch = createScratchVault(original);
  mkdirSync(scratch.dataDir);
  const api = await startFakeApi();
  let run: Soak | undefined;
  let turn = 0;
  try {
    const launch = await prepareVictims(scratch.dataDir, {
      vaultRoot: scratch.root,
      baseUrl: api.url,
      apiKey: api.key,
      api: dialect,
    });
    run = new Soak(scratch.root, original, api, launch);
    for (; turn < turns; turn++) {
      if (turn % TURNS_PER_CHAT === 0) await run.newChat();
      await run.turn(`t${turn}`, seeded(seed * 1e6 + turn));
      const random = seeded(-seed * 1e6 - turn);
      if (random() < UNDO_RATE) await run.undo(random);
      onTurn?.(turn + 1);
    }
    await run.undoEverything(original);
  } catch (cause) {
    throw new Error(`Seed ${seed}, turn ${turn}, in ${scratch.root}: ${(cause as Error).message}`, { cause });
  } finally {
    await run?.close();
    await api.close();
  }
  scratch.remove();
  return { ...run.tally, requests: api.requests.length };
}
