import type { SourceNode } from '../core/sources';
import type { Matches } from './matches';
import type { Ranked, Ranking } from './rank';
import type { Tie } from './ties';

export type Why = SourceNode['why'];

/** A note that scores this much of the best note's score is a direct match, whatever else leads to it. */
const CLEAR_MATCH = 0.6;
/** A match weaker than this brings in no note that does not match itself. */
const WEAK_MATCH = 0.4;
/** Past the first half of the results, a note must match well or have this chance of being needed. */
const LIKELY = 0.05;
/** A match is faint when it holds less than this much of what the best match holds of the query. */
const FAINT_COVERAGE = 0.5;
/** The share of the results that notes may take for being near a match and nothing else. */
const PLACES_FOR_NEIGHBOURS = 0.3;
/** A name, tag or mention weaker than this is not reported as a relation. */
export const MIN_TIE = 0.4;

const MAX_TEMPLATES = 2;

const isShared = ({ relation }: Tie): boolean => relation === 'tag' || relation === 'shared-name';
const isWritten = (tie: Tie): boolean => tie.relation !== 'mention' && !isShared(tie);
const isFirm = ({ outward, inward, shared }: Tie): boolean => Math.max(outward, inward, shared) >= MIN_TIE;

/** Chooses the results, and says why each is there. A related note always hangs on a direct match among them. */
export class Reasons {
  private readonly chosen = new Map<string, Why>();
  private readonly ranked: Map<string, Ranked>;
  private readonly matching: Set<string>;

  /** `required` are the only notes that may match directly. */
  constructor(
    private readonly matches: Matches,
    private readonly ranking: Ranking,
    ranked: readonly Ranked[],
    private readonly required?: string[],
  ) {
    this.ranked = new Map(ranked.map((entry) => [entry.path, entry]));
    this.matching = new Set(required ?? [...matches.titled, ...matches.ranked]);
  }

  /** Best first. Every note that it returns has been opened. */
  async choose(limit: number): Promise<Map<string, Why>> {
    const { chosen, matches } = this;
    const titled = matches.titled.filter((path) => this.matching.has(path)).slice(0, Math.ceil(limit / 2));
    const order = [...new Set([...titled, ...this.ranked.keys()])];
    const best = order.find((path) => this.matching.has(path));
    if (!best) return chosen;
    await this.addDirect(best);
    const fill = async (paths: readonly string[], size: number): Promise<void> => {
      for (const path of paths) if (chosen.size < size) await this.add(path);
    };
    const strong = order.filter((path) => this.isStrong(path, best));
    const neighbours = Math.floor(limit * PLACES_FOR_NEIGHBOURS);
    const byRank = limit - neighbours;
    // First, since the related notes hang on them.
    await fill(
      strong.slice(0, byRank).filter((path) => this.standsAlone(path)),
      byRank,
    );
    await fill(order.slice(0, Math.ceil(limit / 2)), limit);
    await fill(strong, byRank);
    this.addNeighbours(order, best, Math.min(limit, chosen.size + neighbours));
    await fill(strong, limit);
    await matches.library.open(chosen.keys());
    return new Map([...chosen].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
  }

  /** It is worth a place for its own sake, or for what it adds to the other results. */
  private isStrong(path: string, best: string): boolean {
    const { matches } = this;
    if (this.chanceOf(path) >= LIKELY) return true;
    return (
      this.matching.has(path) &&
      (this.required !== undefined ||
        this.strengthOf(path) >= CLEAR_MATCH ||
        matches.coverage(path) > FAINT_COVERAGE * matches.coverage(best))
    );
  }

  /** Notes that are only near a clear match. A shared tag or name counts just where nothing links or mentions. */
  private addNeighbours(order: readonly string[], best: string, size: number): void {
    const { chosen } = this;
    const before = chosen.size;
    const leads = this.leads(CLEAR_MATCH);
    const fill = (among: readonly string[], accepts: (tie: Tie) => boolean): void => {
      for (const path of order) if (chosen.size < size && !chosen.has(path)) this.addRelated(path, among, accepts);
    };
    fill(leads, (tie) => Math.max(tie.outward, tie.inward) >= MIN_TIE);
    if (chosen.size === before && leads.length === chosen.size) fill([best], isFirm);
  }

  /** The best match, and the other results that match at least this well. */
  private leads(strength: number): string[] {
    return [...this.chosen.keys()].filter((path, place) => place === 0 || this.strengthOf(path) >= strength);
  }

  private chanceOf(path: string): number {
    const { first = 0, later = 0 } = this.ranked.get(path) ?? {};
    return first + later;
  }

  private strengthOf(path: string): number {
    return this.matches.titled.includes(path) ? 1 : Math.max(this.matches.lexical(path), this.matches.naming(path));
  }

  private standsAlone(path: string): boolean {
    const { first = 0, later = 0 } = this.ranked.get(path) ?? {};
    return (
      this.matching.has(path) && (this.required !== undefined || first >= later || this.strengthOf(path) >= CLEAR_MATCH)
    );
  }

  /** Templates hold the names of many properties and say nothing. Unless one is the best match, few are shown. */
  private wouldCrowd(path: string): boolean {
    const areTemplates = [...this.chosen.keys()].map((other) => this.matches.isTemplate(other));
    return this.matches.isTemplate(path) && !areTemplates[0] && areTemplates.filter(Boolean).length >= MAX_TEMPLATES;
  }

  private async add(path: string): Promise<void> {
    if (this.chosen.has(path) || this.wouldCrowd(path)) return;
    const leads = this.matching.has(path) ? [...this.chosen.keys()] : this.leads(WEAK_MATCH);
    const isWanted = this.matching.has(path) || this.chanceOf(path) >= LIKELY;
    const accepts = (tie: Tie): boolean => isWritten(tie) || (isFirm(tie) && (isWanted || tie.relation !== 'tag'));
    if (!this.standsAlone(path)) this.addRelated(path, leads, accepts);
    if (!this.chosen.has(path) && this.matching.has(path)) await this.addDirect(path);
  }

  private async addDirect(path: string): Promise<void> {
    await this.matches.library.open([path]);
    this.chosen.set(path, { match: 'direct', terms: this.matches.termsIn(path) });
  }

  private addRelated(path: string, leads: readonly string[], accepts: (tie: Tie) => boolean): void {
    if (this.matches.isTemplate(path)) return;
    for (const via of leads) {
      const tie = this.chosen.get(via)?.match === 'direct' ? this.ranking.tiesFrom(via).get(path) : undefined;
      if (!tie || !accepts(tie)) continue;
      const how = tie.sharing && isShared(tie) ? tie.sharing : { relation: tie.relation };
      return void this.chosen.set(path, { match: 'related', via, ...how });
    }
  }
}
