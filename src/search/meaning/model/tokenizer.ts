/**
 * SentencePiece's unigram tokenizer, as XLM-RoBERTa uses it. Hugging Face's JavaScript tokenizer gives the same tokens,
 * but holds 157 MB for this vocabulary in each worker, where this holds 15 MB.
 */

/** The part of `tokenizer.json` that is used: each piece with its log probability. */
export interface TokenizerFile {
  model: { vocab: [string, number][] };
}

const [START, END, UNKNOWN] = [0, 2, 3];
const MAX_PIECE_LENGTH = 16;
/** Lower than that of any piece. */
const UNKNOWN_SCORE = -30;

export class Tokenizer {
  private readonly ids = new Map<string, number>();
  private readonly scores: Float64Array;

  constructor({ model: { vocab } }: TokenizerFile) {
    this.scores = Float64Array.from(vocab, ([, score]) => score);
    // The special tokens, which score 0, are left out, so that `<s>` in a note stays text.
    for (const [id, [piece, score]] of vocab.entries()) if (score < 0) this.ids.set(piece, id);
  }

  /** At most `limit` ids, those of the start and the end included. */
  encode(text: string, limit: number): number[] {
    const words = text
      .slice(0, limit * MAX_PIECE_LENGTH)
      // SentencePiece's rules are NFKC, except that they keep the full-width tilde.
      .replace(/[^～]+/g, (part) => part.normalize('NFKC'))
      .match(/[^\s\p{Cc}\u200b-\u200f▁]+/gu);
    return [START, ...(words ?? []).flatMap((word) => this.split(`▁${word}`)).slice(0, limit - 2), END];
  }

  /** The likeliest pieces that spell a word, by the Viterbi algorithm. */
  private split(word: string): number[] {
    const best = [{ score: 0, start: 0, id: UNKNOWN }];
    for (let end = 1; end <= word.length; end++) {
      let last = { score: (best[end - 1]?.score ?? 0) + UNKNOWN_SCORE, start: end - 1, id: UNKNOWN };
      for (let start = Math.max(0, end - MAX_PIECE_LENGTH); start < end; start++) {
        const id = this.ids.get(word.slice(start, end));
        if (id === undefined) continue;
        const score = (best[start]?.score ?? 0) + (this.scores[id] ?? 0);
        if (score > last.score) last = { score, start, id };
      }
      best.push(last);
    }
    const ids: number[] = [];
    for (let step = best.at(-1); step && step !== best[0]; step = best[step.start]) {
      if (step.id !== UNKNOWN || ids.at(-1) !== UNKNOWN) ids.push(step.id);
    }
    return ids.reverse();
  }
}
