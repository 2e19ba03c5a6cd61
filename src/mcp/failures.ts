/** Why a server failed, for the user: the cause on the first line, and the server's own words below it. */
import { InsufficientScopeError, OAuthError, SdkErrorCode, SdkError, SdkHttpError } from '@modelcontextprotocol/client';
import { mcpCauseText as causeText, mcpText } from '../i18n/mcp';
import { messageOf } from '../platform/errors';
import { isRecord } from '../platform/is-record';
import { parseJson } from '../text/json';
import type { McpExit } from './processes';
import type { McpConfig } from './servers';

const MAX_QUOTED = 600;
/** The lines of a Node or Python stack trace, which would crowd out the message. */
const TRACE = /^\s+at .*|^\s*\^+\s*$|^Node\.js v.*|^Traceback \(.*|^\s+File ".*(\n {4}.*)*/gm;
const BLOCKED = /docker|podman|d-?bus|\bdisplay\b|\.sock\b|EACCES|EPERM|EROFS|permission denied|not permitted/i;
const NO_PROGRAM = /^spawn .* ENOENT$|^[\w-]+: (execvp|failed to execute).*No such file or directory$/;

export class SignInNeeded extends Error {
  constructor(
    readonly wasSignedIn: boolean,
    readonly body = '',
  ) {
    super('The user has to sign in to this server, in settings.');
  }
}

const lines = (...all: (string | false)[]): string => all.filter(Boolean).join('\n');

/** The message in an error response, less a page's markup or the JSON around it. */
function saidIn(body: unknown): string {
  if (typeof body !== 'string' || /^\s*</.test(body)) return '';
  const parsed = parseJson(body);
  if (!isRecord(parsed)) return body.trim();
  const { error, error_description, message } = parsed;
  const candidates = [error_description, isRecord(error) && error.message, message, error];
  return candidates.find((each) => typeof each === 'string') ?? '';
}

function describeExit({ detail, sandboxed }: McpExit, command: string, hide: (text: string) => string): string {
  if (NO_PROGRAM.test(detail)) return causeText.noProgram({ command });
  if (detail.startsWith('ENOENT: ')) return causeText.noFolder({ path: detail.slice('ENOENT: '.length) });
  const said = hide(detail)
    .replace(TRACE, '')
    .replace(/\n\s*\n/g, '\n');
  return lines(
    causeText.ended(),
    said.trim().slice(-MAX_QUOTED),
    sandboxed && BLOCKED.test(said) && mcpText.sandboxHint(),
  );
}

function describeStatus(status: number, config: McpConfig): string {
  const sendsKey = 'url' in config && Object.keys(config.headers).some((name) => /auth|key|token/i.test(name));
  if (status === 401) return sendsKey ? causeText.keyRefused() : causeText.signIn();
  if (status === 403) return causeText.forbidden();
  return status === 404 || status === 405 ? causeText.notThere({ status }) : causeText.status({ status });
}

/** `hide` takes the secrets out, before anything is cut short. */
export function describeFailure(
  error: unknown,
  config: McpConfig,
  exit: McpExit | undefined,
  hide: (text: string) => string,
): string {
  const quote = (body: unknown): string => hide(saidIn(body)).slice(0, MAX_QUOTED);
  if (exit && 'command' in config) return describeExit(exit, config.command, hide);
  if (error instanceof SignInNeeded)
    return error.wasSignedIn ? causeText.signInEnded() : lines(describeStatus(401, config), quote(error.body));
  if (error instanceof InsufficientScopeError) return causeText.moreRights();
  if (error instanceof OAuthError) return lines(causeText.notRenewed(), quote(error.message));
  if (error instanceof SdkHttpError) return lines(describeStatus(error.status, config), quote(error.data.text));
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) return causeText.silent();
  // The library wraps these two in several ways.
  const message = hide(messageOf(error));
  if (message.includes('Unexpected content type')) return causeText.notMcp();
  const unreachable = /The connection to (\S+) failed: (.*)/.exec(message);
  return unreachable
    ? lines(causeText.unreachable({ host: unreachable[1] ?? '' }), unreachable[2] ?? '')
    : message.slice(0, MAX_QUOTED);
}
