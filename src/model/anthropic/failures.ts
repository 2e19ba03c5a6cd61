import { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { messageOf } from '../../platform/errors';
import { responseFailure, shorten } from '../failures';
import { ModelError } from '../model';

export function classify(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof Error && error.cause instanceof ModelError) return error.cause;
  if (error instanceof APIConnectionError) return new ModelError('network', shorten(error.message), true);
  // The stream ended early or was malformed. The SDK's message can quote a whole tool input.
  if (!(error instanceof APIError)) return new ModelError('server', shorten(messageOf(error)), true);
  const { status, apiMessage, message, errorCode, type, headers } = error as APIError;
  const words = apiMessage ?? (/<\/?html/i.test(message) ? '' : message);
  return responseFailure({ status, message: words, codes: [errorCode, type], headers });
}
