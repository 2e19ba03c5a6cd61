/** Recognises pipelines of listed read-only cmdlets with literal arguments. All else in PowerShell is unknown. */
import { Findings, type Access, type ShellEnvironment } from './findings';
import { GLOB, isLiteral } from './text';

interface Cmdlet {
  names: string;
  /** A trailing `=` marks one that takes a value. */
  parameters: string;
  /** What it does with paths, and how many positional arguments come before them. */
  paths?: { mode: Access['mode']; after: number };
}

const PATHS = 'path= literalpath=';
const CMDLETS: Cmdlet[] = [
  {
    names: 'get-childitem gci ls dir',
    parameters: `${PATHS} filter= include= exclude= depth= recurse file directory name force`,
    paths: { mode: 'list', after: 0 },
  },
  {
    names: 'get-item gi test-path resolve-path',
    parameters: `${PATHS} pathtype= force`,
    paths: { mode: 'list', after: 0 },
  },
  {
    names: 'get-content gc cat type',
    parameters: `${PATHS} totalcount= head= tail= encoding= raw`,
    paths: { mode: 'read', after: 0 },
  },
  {
    names: 'get-filehash import-csv',
    parameters: `${PATHS} algorithm= delimiter= encoding=`,
    paths: { mode: 'read', after: 0 },
  },
  {
    names: 'select-string sls',
    parameters: `${PATHS} pattern= context= encoding= simplematch casesensitive list notmatch allmatches quiet`,
    paths: { mode: 'read', after: 1 },
  },
  { names: 'select-object select', parameters: 'first= last= skip= property= expandproperty= unique' },
  { names: 'sort-object sort group-object group', parameters: 'property= descending unique noelement' },
  { names: 'measure-object measure', parameters: 'property= line word character sum average maximum minimum' },
  { names: 'format-table ft format-list fl out-string', parameters: 'property= width= autosize wrap' },
  { names: 'convertfrom-json convertto-json convertfrom-csv', parameters: 'depth= compress' },
  { names: 'get-date get-location pwd write-output echo', parameters: 'format= uformat=' },
];

/** Only to give the card its warning; any of these makes the command unknown in any case. */
const DANGEROUS: [RegExp, 'elevated' | 'destructive'][] = [
  [/(^|[\s;|({])(sudo|gsudo|runas)(\s|$)/i, 'elevated'],
  [
    /(^|[;|({\n])\s*(remove-item|ri|rm|del|erase|rd|rmdir|clear-content|stop-process|kill|taskkill|format-volume)(\s|$)/i,
    'destructive',
  ],
];

/** PowerShell also takes curly quotes for quotes, and long dashes for the dash of a parameter. */
const TOKEN =
  /[ \t]*(?:'([^'\u2018-\u201e]*)'|"([^"$`\u2018-\u201e]*)"|([\p{L}\p{M}\p{N}_.*?/\\:-]+))(?=[ \t,|;\n]|$)|[ \t]*([,|;\n])/uy;

interface Token {
  text: string;
  bare: boolean;
}

function commandsIn(source: string): { tokens: Token[]; piped: boolean }[] | null {
  const commands = [{ tokens: [] as Token[], piped: false }];
  const pattern = new RegExp(TOKEN);
  while (pattern.lastIndex < source.length) {
    const [, single, double, bare, separator] = pattern.exec(source) ?? [];
    const text = single ?? double ?? bare ?? separator;
    if (text === undefined) return null;
    if (separator && separator !== ',') commands.push({ tokens: [], piped: separator === '|' });
    else commands.at(-1)?.tokens.push({ text, bare: single === undefined && double === undefined });
  }
  return commands.filter(({ tokens }) => tokens.length > 0);
}

/** Not a provider such as `Env:`, a network path, a stream, a device, or a bracket that would be a wildcard. */
const isFilePath = (path: string): boolean =>
  /^([a-z]:[\\/])?[^:[\]~`]+$/i.test(path) && !/^[\\/]|(^|[\\/])(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(path);

function readCommand(findings: Findings, [name, ...tokens]: Token[], piped: boolean, workspace: string): boolean {
  const lower = name?.bare ? name.text.toLowerCase() : '';
  const cmdlet = CMDLETS.find(({ names }) => names.split(' ').includes(lower));
  if (!cmdlet) return false;
  findings.part(lower);
  const allowed = cmdlet.parameters.split(' ');
  const values = new Map<string, string[]>([['', []]]);
  let parameter = '';
  for (const [index, { text, bare }] of tokens.entries()) {
    if (bare && text === ',') continue;
    if (bare && text.startsWith('-')) {
      const given = text.slice(1).toLowerCase();
      if (!allowed.includes(given) && !allowed.includes(`${given}=`)) return false;
      values.set(given, []);
      parameter = allowed.includes(given) ? '' : given;
      continue;
    }
    values.get(parameter)?.push(text);
    if (tokens[index + 1]?.text !== ',') parameter = '';
  }
  if (!cmdlet.paths) return true;

  const { mode, after } = cmdlet.paths;
  const positional = values.get('')?.slice(values.has('pattern') ? 0 : after) ?? [];
  const paths = [...positional, ...(values.get('path') ?? []), ...(values.get('literalpath') ?? [])];
  // What comes down a pipeline may be taken for paths: files to search, or any text as a path to a provider or a host.
  if (piped && after === 0) return false;
  if (piped) findings.established = false;
  const reach = values.has('recurse') || values.has('depth') ? 'tree' : 'children';
  for (const path of paths.length > 0 || mode === 'read' ? paths : ['.']) {
    const slashed = path.replaceAll('\\', '/').replace(/[*?]/g, GLOB);
    // A wildcard here ignores case and matches dot names, which the shell's glob does not.
    if (!isLiteral(slashed)) findings.established = false;
    findings.accesses.push({ mode, path: /^[a-z]:/i.test(path) ? slashed : `${workspace}/${slashed}`, reach });
  }
  return paths.every(isFilePath);
}

export function readPowerShell(command: string, { workspace }: ShellEnvironment): Findings {
  const findings = new Findings();
  const commands = isLiteral(command) ? commandsIn(command.trim()) : null;
  if (commands?.every(({ tokens, piped }) => readCommand(findings, tokens, piped, workspace))) return findings;
  findings.unknown('only pipelines of read-only cmdlets with literal arguments are recognised');
  findings.texts.push(command);
  for (const [pattern, label] of DANGEROUS) if (pattern.test(command)) findings.part('').labels.add(label);
  return findings;
}
