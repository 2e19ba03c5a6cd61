import type { Question } from '../../permissions/approval';
import type { CardFile } from '../../permissions/review';

/** The rows of a card that propose a text. */
export function* filesWithText({ card, review }: Question): Generator<CardFile> {
  if (card.kind === 'files') for (const file of card.files) if (review?.texts(file.id)) yield file;
}
