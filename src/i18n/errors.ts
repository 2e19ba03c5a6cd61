import { isDiskFull, messageOf } from '../platform/errors';
import { messages } from './messages';

const errorText = messages({
  diskFull: [
    'The disk is full. Free some space and try again.',
    'ディスクの空き容量がありません。空きを作ってから、もう一度お試しください。',
  ],
});

/** An error, or its message, as the user is told of it. */
export const describeError = (error: unknown): string => (isDiskFull(error) ? errorText.diskFull() : messageOf(error));
