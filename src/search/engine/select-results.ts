import type { SourceNode } from '../../tools/sources';
import type { Association, Associations } from './associations';
import type { Candidates } from './candidates';
import type { KeywordMatches } from './keyword-matches';
import { isTemplate } from './link-graph';
import type { Ranked } from './rank';

export type Reason = SourceNode['why'];

/** A note that scores this much of the best note's score is a direct match, whatever else leads to it. */
const CLEAR_MATCH = 0.6;
/** A match weaker than this brings in no note that does not match itself. */
const WEAK_MATCH = 0.4;
/** Past the first half of the results, a note must match well or have this probability of being needed. */
const LIKELY = 0.05;
/** A strong match covers more than this share of what the best match covers of the query. */
const MIN_COVERAGE = 0.5;
const NEARLY_ALL = 0.9;
/** The share of the results that may be mere neighbours of a match. */
const NEIGHBOUR_SHARE = 0.3;
/** A name, tag or mention weaker than this is not reported as a relation. */
export const MIN_ASSOCIATION = 0.4;

const MAX_TEMPLATES = 2;

const isShared = ({ relation }: Association): boolean => relation === 'tag' || relation === 'shared-name';
const isWritten = (association: Association): boolean => association.relation !== 'mention' && !isShared(association);
const isReportable = ({ outward, inward, shared }: Association): boolean =>
  Math.max(outward, inward, shared) >= MIN_ASSOCIATION;

/** Chooses the results, and says why each is there. A related note is always associated with a direct match among them. */
export class ResultSelector {
  private readonly chosen = new Map<string, Reason>();
  private readonly ranked: Map<string, Ranked>;

  /** With `phrasesOnly`, the candidates are the notes that hold the quoted phrases, and nothing else matches directly. */
  constructor(
    private readonly matches: KeywordMatches,
    private readonly candidates: Candidates,
    private readonly associations: Associations,
    ranked: readonly Ranked[],
    private readonly phrasesOnly: boolean,
  ) {
    this.ranked = new Map(ranked.map((entry) => [entry.path, entry]));
  }

  /** Best first. Every note that it returns has been loaded. */
  async select(limit: number): Promise<Map<string, Reason>> {
    const { chosen, matches } = this;
    const titled = matches.titled.filter((path) => this.candidates.isMatch(path)).slice(0, Math.ceil(limit / 2));
    const order = [...new Set([...titled, ...this.ranked.keys()])];
    const best = order.find((path) => this.candidates.isMatch(path));
    if (!best) return chosen;
    await this.addDirect(best);
    const fill = async (paths: readonly string[], size: number): Promise<void> => {
      for (const path of paths) if (chosen.size < size) await this.add(path);
    };
    const strong = order.filter((path) => this.isStrong(path, best));
    const neighbours = Math.floor(limit * NEIGHBOUR_SHARE);
    const byRank = limit - neighbours;
    // Direct matches go first, since related notes need them.
    await fill(
      strong.slice(0, byRank).filter((path) => this.isDirect(path)),
      byRank,
    );
    await fill(order.slice(0, Math.ceil(limit / 2)), limit);
    await fill(strong, byRank);
    this.addNeighbours(order, best, Math.min(limit, chosen.size + neighbours));
    await fill(strong, limit);
    await matches.corpus.load(chosen.keys());
    return new Map([...chosen].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
  }

  /** It matches well, or adds to the other results. */
  private isStrong(path: string, best: string): boolean {
    const { matches } = this;
    if (this.probabilityOf(path) >= LIKELY) return true;
    return (
      this.candidates.isMatch(path) &&
      (this.phrasesOnly ||
        this.strengthOf(path) >= CLEAR_MATCH ||
        matches.coverage(path) > MIN_COVERAGE * matches.coverage(best))
    );
  }

  /** Notes that are only near a clear match. A shared tag or name counts just where nothing links or mentions. */
  private addNeighbours(order: readonly string[], best: string, size: number): void {
    const { chosen } = this;
    const before = chosen.size;
    const anchors = this.anchors(CLEAR_MATCH);
    const fill = (among: readonly string[], accepts: (association: Association) => boolean): void => {
      for (const path of order) if (chosen.size < size && !chosen.has(path)) this.addRelated(path, among, accepts);
    };
    fill(anchors, (association) => Math.max(association.outward, association.inward) >= MIN_ASSOCIATION);
    if (chosen.size === before && anchors.length === chosen.size) fill([best], isReportable);
  }

  /** The results that may bring in related notes: the best match, and others that match at least this well. */
  private anchors(strength: number): string[] {
    return [...this.chosen.keys()].filter((path, place) => place === 0 || this.strengthOf(path) >= strength);
  }

  private probabilityOf(path: string): number {
    const { first = 0, later = 0 } = this.ranked.get(path) ?? {};
    return first + later;
  }

  private strengthOf(path: string): number {
    return this.matches.titled.includes(path)
      ? 1
      : Math.max(this.matches.relevance(path), this.matches.nameStrength(path));
  }

  private isDirect(path: string): boolean {
    const { first = 0, later = 0 } = this.ranked.get(path) ?? {};
    const holdsAll = this.matches.coverage(path) > NEARLY_ALL;
    return (
      this.candidates.isMatch(path) &&
      (this.phrasesOnly || holdsAll || first >= later || this.strengthOf(path) >= CLEAR_MATCH)
    );
  }

  /** Templates hold the names of many properties and say nothing. Unless one is the best match, few are shown. */
  private exceedsTemplateLimit(path: string): boolean {
    const areTemplates = [...this.chosen.keys()].map(isTemplate);
    return isTemplate(path) && !areTemplates[0] && areTemplates.filter(Boolean).length >= MAX_TEMPLATES;
  }

  private async add(path: string): Promise<void> {
    if (this.chosen.has(path) || this.exceedsTemplateLimit(path)) return;
    const anchors = this.candidates.isMatch(path) ? [...this.chosen.keys()] : this.anchors(WEAK_MATCH);
    const isWanted = this.candidates.isMatch(path) || this.probabilityOf(path) >= LIKELY;
    const accepts = (association: Association): boolean =>
      isWritten(association) || (isReportable(association) && (isWanted || association.relation !== 'tag'));
    if (!this.isDirect(path)) this.addRelated(path, anchors, accepts);
    if (!this.chosen.has(path) && this.candidates.isMatch(path)) await this.addDirect(path);
  }

  private async addDirect(path: string): Promise<void> {
    await this.matches.corpus.load([path]);
    this.chosen.set(path, { match: 'direct', terms: this.matches.termsIn(path) });
  }

  private addRelated(path: string, anchors: readonly string[], accepts: (association: Association) => boolean): void {
    if (isTemplate(path)) return;
    for (const via of anchors) {
      const association = this.chosen.get(via)?.match === 'direct' ? this.associations.from(via).get(path) : undefined;
      if (!association || !accepts(association)) continue;
      const how =
        association.sharing && isShared(association) ? association.sharing : { relation: association.relation };
      return void this.chosen.set(path, { match: 'related', via, ...how });
    }
  }
}
