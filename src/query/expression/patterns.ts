export interface PatternJob {
  action: 'matches' | 'replace' | 'split';
  source: string;
  flags: string;
  text: string;
  replacement?: string;
}

export type PatternResult = boolean | string | string[];

export function runPatterns(jobs: PatternJob[]): PatternResult[] {
  return jobs.map(({ action, source, flags, text, replacement = '' }) => {
    const pattern = new RegExp(source, flags);
    if (action === 'matches') return pattern.test(text);
    // A group that took no part in the match is undefined.
    return action === 'replace' ? text.replace(pattern, replacement) : text.split(pattern).map((part) => part ?? '');
  });
}

/**
 * A regular expression can run for ever, so none runs on the interface's thread. Evaluation notes what it wants to know
 * and goes on with null; a worker answers, and the query is evaluated again until nothing is left to ask.
 */
export class Patterns {
  private readonly answers = new Map<string, PatternResult | undefined>();
  private readonly asked = new Map<string, PatternJob>();

  get isWaiting(): boolean {
    return this.asked.size > 0;
  }

  ask(
    action: PatternJob['action'],
    { source, flags }: RegExp,
    text: string,
    replacement?: string,
  ): PatternResult | null {
    const job = { action, source, flags, text, replacement };
    const key = JSON.stringify(job);
    const answer = this.answers.get(key);
    if (answer === undefined) this.asked.set(key, job);
    return answer ?? null;
  }

  /** In batches, since one large message would block the interface. */
  async answer(run: (jobs: PatternJob[]) => Promise<PatternResult[]>): Promise<void> {
    const asked = [...this.asked];
    this.asked.clear();
    while (asked.length > 0) {
      const batch = asked.splice(-2000);
      const results = await run(batch.map(([, job]) => job));
      batch.forEach(([key], index) => this.answers.set(key, results[index]));
    }
  }
}
