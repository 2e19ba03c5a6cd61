/** Keeps one ranking's first place from outweighing good places in several. */
const RANK_OFFSET = 3;

/** Reciprocal rank fusion, in which a ranking weighs 1 unless `weights` say otherwise. Ties go to the earlier ranking. */
export function fuse(
  rankings: readonly (readonly string[])[],
  { weights = [], offset = RANK_OFFSET }: { weights?: number[]; offset?: number } = {},
): string[] {
  const scores = new Map<string, number>();
  for (const [at, ranking] of rankings.entries())
    ranking.forEach((path, place) => scores.set(path, (scores.get(path) ?? 0) + (weights[at] ?? 1) / (offset + place)));
  return [...scores].sort(([, a], [, b]) => b - a).map(([path]) => path);
}
