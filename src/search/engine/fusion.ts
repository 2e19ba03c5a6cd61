/** Keeps one ranking's first place from outweighing good places in several. */
const RANK_OFFSET = 3;

/** Reciprocal rank fusion. Ties go to the earlier ranking. */
export function fuse(rankings: readonly (readonly string[])[]): string[] {
  const scores = new Map<string, number>();
  for (const ranking of rankings)
    ranking.forEach((path, place) => scores.set(path, (scores.get(path) ?? 0) + 1 / (RANK_OFFSET + place)));
  return [...scores].sort(([, a], [, b]) => b - a).map(([path]) => path);
}
