import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { signInText } from '../../i18n/mcp';
import { paneText } from '../../i18n/pane';
import type { McpServer } from '../../mcp/servers';
import { messageOf } from '../../platform/errors';
import { useServices } from '../context';
import { WebLink } from '../markdown/web-links';

type Progress = { kind: 'idle'; problem?: string } | { kind: 'signing-in'; cancel: () => void; page?: string };

/** Signing in needs trust. Signing out never does. */
export function McpSignIn({ server, trusted }: { server: McpServer; trusted: boolean }): JSX.Element | null {
  const { mcp } = useServices();
  const [progress, setProgress] = useState<Progress>({ kind: 'idle' });
  const rest = (problem?: string): void => setProgress({ kind: 'idle', problem });
  const signIn = (): void => {
    const stop = new AbortController();
    const begun = { kind: 'signing-in', cancel: () => stop.abort() } as const;
    const open = (page: string): void => {
      setProgress({ ...begun, page });
      window.open(page, '_blank', 'noopener');
    };
    setProgress(begun);
    mcp.signIn(server, open, stop.signal).then(
      () => rest(),
      (error: unknown) => rest(stop.signal.aborted ? undefined : signInText.failed({ detail: messageOf(error) })),
    );
  };
  const signOut = (): void => {
    mcp.signOut(server).catch(() => rest(signInText.notRevoked()));
    rest();
  };

  if (progress.kind === 'signing-in') {
    const { page, cancel } = progress;
    return (
      <div class="csl-mcp-sign-in">
        <button type="button" onClick={cancel}>
          {paneText.cancel()}
        </button>
        <span role="status">
          {page ? signInText.waiting() : signInText.asking()}{' '}
          {page && <WebLink address={page}>{new URL(page).host}</WebLink>}
        </span>
      </div>
    );
  }
  const signedIn = mcp.isSignedIn(server);
  if (!trusted && !signedIn) return null;
  return (
    <div class="csl-mcp-sign-in">
      {trusted && (
        <button type="button" onClick={signIn}>
          {signedIn ? signInText.again() : signInText.signIn()}
        </button>
      )}
      {signedIn && (
        <button type="button" onClick={signOut}>
          {signInText.signOut()}
        </button>
      )}
      <span role="status" class="csl-setting-status" data-tone={progress.problem ? 'bad' : 'good'}>
        {progress.problem ?? (signedIn && signInText.signedIn())}
      </span>
    </div>
  );
}
