import { join } from 'node:path';

export const windowsProgram = (path: string): string => join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', path);

/**
 * Windows PowerShell 5.1 reads ANSI and writes ANSI or UTF-16 by default, and its only UTF-8 adds a byte order mark.
 * So the cmdlets that write text, one of which is behind `>`, are wrapped to take off a mark that the file did not have.
 */
const SET_UP = String.raw`
$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
$ProgressPreference = 'SilentlyContinue'
$PSDefaultParameterValues['*:Encoding'] = 'utf8'
function Test-ByteOrderMark($file) {
  try { $stream = [IO.File]::OpenRead($file) } catch { return $false }
  try { $stream.ReadByte() -eq 0xEF -and $stream.ReadByte() -eq 0xBB -and $stream.ReadByte() -eq 0xBF }
  finally { $stream.Dispose() }
}
function Get-UnmarkedFile($given) {
  $paths = $ExecutionContext.SessionState.Path
  foreach ($name in @($given['Path']) + $given['FilePath'] + $given['LiteralPath'] | Where-Object { $_ }) {
    try { $files = $paths.GetResolvedPSPathFromPSPath($name).ProviderPath } catch { $files = $null }
    if (-not $files -or $given['LiteralPath']) { try { $files = $paths.GetUnresolvedProviderPathFromPSPath($name) } catch {} }
    $files | Where-Object { $_ -and -not (Test-ByteOrderMark $_) }
  }
}
function Remove-ByteOrderMark($files) {
  foreach ($file in $files | Where-Object { Test-ByteOrderMark $_ }) {
    $bytes = [IO.File]::ReadAllBytes($file)
    $stream = [IO.File]::OpenWrite($file)
    try { $stream.Write($bytes, 3, $bytes.Length - 3); $stream.SetLength($bytes.Length - 3) } finally { $stream.Dispose() }
  }
}
Get-Command Set-Content, Add-Content, Out-File -CommandType Cmdlet | ForEach-Object {
  $begin, $end = '$steppablePipeline.Begin($PSCmdlet)', '$steppablePipeline.End()'
  $proxy = [Management.Automation.ProxyCommand]::Create($_).
    Replace($begin, '$unmarked = @(Get-UnmarkedFile $PSBoundParameters); ' + $begin).
    Replace($end, $end + '; Remove-ByteOrderMark $unmarked')
  Set-Item "function:global:$($_.Name)" $proxy
}`;

const asBlock = (script: string): string =>
  `([ScriptBlock]::Create([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${Buffer.from(script).toString('base64')}'))))`;

/**
 * Runs the scripts in order. They are encoded, so that Windows' quoting of arguments cannot change what was approved,
 * but not by `-EncodedCommand`, under which 5.1 reports errors as XML whatever `-OutputFormat` says.
 */
export const powershellFlags = (...scripts: string[]): string[] => [
  ...['-NoProfile', '-NonInteractive', '-Command'],
  scripts.map((script) => `. ${asBlock(script)}`).join('; '),
];

/** A script block does not pass on that its last command failed. */
const EXIT = 'if (-not $?) { exit 1 }';

export const powershellLine = (command: string): [program: string, args: string[]] => [
  windowsProgram('WindowsPowerShell/v1.0/powershell.exe'),
  powershellFlags(SET_UP, `${command}\n\n${EXIT}`),
];
