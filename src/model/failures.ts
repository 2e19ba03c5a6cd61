import { connectionError } from '../network/fetch';
import { ModelError } from './model';

const MAX_MESSAGE_LENGTH = 500;

/** For an error of the connection itself, which has one of Node's codes. */
export function connectionFailure(cause: Error & { code?: string }, host: string): ModelError {
  const { code = '' } = cause;
  const described = shorten(connectionError(cause, host).message);
  if (code === 'EPROTO' || code.startsWith('HPE_')) return new ModelError('bad-address', described, false);
  return new ModelError('network', described, !/CERT|SIGNATURE/.test(code));
}

export function shorten(message: string): string {
  return message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}…` : message;
}
