/**
 * The plugin cannot clean up when the app quits or is killed, but its pipes close. So each child process gets a
 * watchdog that waits on a pipe and then kills the child's process tree.
 */
import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { powershellFlags, windowsProgram } from './powershell';

/** Freezes the tree until it stops growing, so that nothing forks out of reach, and then kills it. */
const POSIX_SCRIPT = String.raw`
read -r root || exit
read -r spared && exit
sleep "$2"
processes() {
  if [ -r /proc/self/stat ]; then
    cat /proc/[0-9]*/stat | awk '{ pid = $1; sub(/.*\) /, ""); print pid, $2, $4 }'
    grep -lF "$1" /proc/[0-9]*/environ | awk -F/ -v root="$root" '{ print $3, root, root }'
  else
    ps -A -o pid= -o ppid= -o pgid=
  fi
}
tree() {
  processes "$1" | awk -v root="$root" '
    { parent[$1] = $2; session[$1] = $3 }
    END {
      for (pid in parent)
        for (at = pid; at in parent && at + 0 > 1; at = parent[at])
          if (session[at] == root) { print pid; break }
    }' | sort
}
kill -s STOP -- "-$root"
for round in 1 2 3 4 5 6 7 8; do
  found=$(tree "$1")
  [ "$found" = "$frozen" ] && break
  frozen=$found
  kill -s STOP $frozen
done
kill -s KILL -- "-$root" $frozen`;

/** Windows keeps a dead parent's id on its children, and soon gives that id to another, so the start times decide. */
export const windowsScript = (since: number, graceSeconds: number): string => `
$root = [Console]::In.ReadLine()
if (-not $root -or $null -ne [Console]::In.ReadLine()) { exit }
$since, $until = [DateTimeOffset]::FromUnixTimeMilliseconds(${since}).LocalDateTime, (Get-Date)
Start-Sleep ${graceSeconds}
$all = @(Get-CimInstance Win32_Process | Where-Object { $_.CreationDate -ge $since })
$found = @($all | Where-Object { [int]$root -in $_.ProcessId, $_.ParentProcessId -and $_.CreationDate -le $until })
while ($found) {
  $found | ForEach-Object { Stop-Process -Id $_.ProcessId -Force }
  $all = @($all | Where-Object { $_ -notin $found })
  $found = @(foreach ($parent in $found) {
    $all | Where-Object { $_.ParentProcessId -eq $parent.ProcessId -and $_.CreationDate -ge $parent.CreationDate }
  })
}`;

function startWatchdog(id: string, graceSeconds: number): ChildProcess {
  const stdio: ['pipe', 'ignore', 'ignore'] = ['pipe', 'ignore', 'ignore'];
  if (process.platform !== 'win32') {
    const env = { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' };
    const args = ['-c', POSIX_SCRIPT, 'consilience-watchdog', id, String(graceSeconds)];
    return spawn('/bin/sh', args, { cwd: '/', env, stdio, detached: true });
  }
  // Node's children die with it and PowerShell cannot run detached, but a child of `cmd` survives.
  const flags = powershellFlags(windowsScript(Date.now(), graceSeconds));
  const args = ['/d', '/c', windowsProgram('WindowsPowerShell/v1.0/powershell.exe'), ...flags];
  return spawn(windowsProgram('cmd.exe'), args, { cwd: homedir(), stdio, windowsHide: true });
}

/**
 * `start` must spawn the program in its own session and add `mark` to its environment, by which even a detached daemon
 * is found on Linux. Processes left behind at its exit are killed, unless `graceSeconds` is set: the program then has
 * that long to clean up and exit by itself.
 */
export function spawnWithWatchdog<Child extends ChildProcess>(
  start: (mark: Record<string, string>) => Child,
  graceSeconds = 0,
): Child {
  const id = randomUUID();
  const watchdog = startWatchdog(id, graceSeconds);
  const pipe = watchdog.stdin?.on('error', () => {});
  watchdog.on('error', () => {});
  if (watchdog.pid === undefined) throw new Error('The system could not start a process, so nothing was run.');
  let child: Child | undefined;
  try {
    child = start({ PROCESS_TREE_ID: id });
    return child.on('exit', () => pipe?.end(graceSeconds > 0 ? 'spared\n' : ''));
  } finally {
    if (child?.pid === undefined) pipe?.end();
    else pipe?.write(`${child.pid}\n`);
  }
}
