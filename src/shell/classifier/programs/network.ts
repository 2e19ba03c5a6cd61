import type { Call, Program, Programs } from '../call';
import { each, program, type Arguments } from '../flags';
import { ANY, BELOW, isLiteral, joinPath, lastName, NAME, type Word } from '../text';
import { transfer } from './writers';

/** Any flag with a value can carry text out, except those that only say where or how long. */
const sends = (args: Arguments, local: string): boolean =>
  args.given.some(([flag, value]) => value !== undefined && !local.split(' ').includes(flag));

function request(call: Call, address: Word, carriesData: boolean): void {
  if (/^file:/i.test(address.text)) call.unknown('reads a file by its address');
  const text = /^[a-z]+:\/\//i.test(address.text) || !isLiteral(address.text) ? address.text : `http://${address.text}`;
  // curl expands brackets and braces into many addresses, and parsers disagree on backslashes and user names.
  const isPlain = !/[{}\\\s]|\[(?![\da-f:]+\])|^[^/]*\/\/[^/]*@/i.test(text) && !address.splits;
  if (!/^https?:\/\//i.test(text)) call.readsUnnamed();
  call.contact(isPlain ? { text } : undefined, carriesData);
}

const savedName = ({ text }: Word): string =>
  (isLiteral(text) && lastName(text.replace(/^\w+:\/\/[^/]*|[?#].*/g, ''))) || NAME;

const curl = program(
  `dash -sSLfIikvgGO46N# -XHAedFumrw= -oDc=write -T=read --silent --show-error --location --fail --fail-with-body --head --include
  --insecure --verbose --globoff --get --compressed --remote-name --create-dirs --no-progress-meter --progress-bar --http1.1 --http2
  --url= --request= --header= --user-agent= --referer= --data= --data-raw= --data-binary= --data-urlencode= --json= --form= --user=
  --max-time= --connect-timeout= --retry= --retry-delay= --max-redirs= --max-filesize= --range= --write-out= --noproxy= --output=write
  --dump-header=write --cookie-jar=write --upload-file=read`,
  (call, args) => {
    const addresses = [...args.operands, ...args.values('--url')];
    const carriesData = sends(
      args,
      '--url -o --output -D --dump-header -m --max-time --connect-timeout --retry --retry-delay --max-redirs -w --write-out',
    );
    if (addresses.length === 0 && !args.has('--version --help')) call.contact();
    for (const address of addresses) request(call, address, carriesData);
    if (args.has('-O --remote-name')) for (const address of addresses) call.overwrite(savedName(address));
    if (args.values('-w --write-out').some(({ text }) => /^@|%output|\ufdd5/.test(text)))
      call.unknown('may write anywhere with -w');
    if (args.values('-o --output').some(({ text }) => /#\d/.test(text))) call.unknown('names its output by a pattern');
    for (const { text } of args.values('-d -F -H --data --data-binary --data-urlencode --json --form --header')) {
      const file = /^(?:[\w-]*=?@|[\w-]+=<)"?([^;"]+)/.exec(text)?.[1];
      if (file && file !== '-') call.touch('read', file);
      if (text.includes(ANY) || /[@<].*[,;@]/.test(text)) call.readsUnnamed();
    }
  },
);

const wget = program(
  `dash -qcSN -OPUTt= -o=write --quiet --no-verbose --continue --spider --server-response --timestamping --no-check-certificate
  --output-document= --directory-prefix= --user-agent= --timeout= --tries= --header= --post-data= --post-file=read -n=`,
  (call, args) => {
    const outputs = args.values('-O --output-document');
    const folder = args.values('-P --directory-prefix').at(-1)?.text ?? '.';
    if (args.operands.length === 0 && !args.has('--version --help')) call.contact();
    call.touch(
      'write',
      outputs.filter(({ text }) => text !== '-'),
    );
    for (const address of args.operands) {
      request(call, address, sends(args, '-O -P -T -t -o -n --output-document --directory-prefix --timeout --tries'));
      if (outputs.length === 0 && !args.has('--spider')) call.touch('write', joinPath(folder, savedName(address)));
    }
  },
);

const isRemote = ({ text }: Word): boolean => /^[^/]+:/.test(text);
const hostOf = (text: string): Word => ({ text: `ssh://${text.replace(/^\w+:\/\//, '').replace(/[:/].*/s, '')}` });

/** Copies between this machine and others. */
function copy(
  call: Call,
  operands: Word[],
  options: { deletes?: boolean; dryRun?: boolean; contents?: boolean },
): void {
  for (const { text } of operands.filter(isRemote)) call.contact(hostOf(text));
  if (operands.some(({ text }) => text.startsWith(ANY))) call.unknown('may reach another host');
  const target = operands.length > 1 ? operands.at(-1) : undefined;
  const sources = operands.slice(0, target ? -1 : undefined);
  call.copies(sources.filter((source) => !isRemote(source)));
  if (!target || options.dryRun) return;
  if (isRemote(target)) return options.deletes ? call.destroys() : undefined;
  const named = sources.map((source) => ({
    text: isRemote(source) || (options.contents && source.text.endsWith('/')) ? '.' : source.text,
  }));
  const into = named.some(({ text }) => text === '.') ? target : undefined;
  transfer(call, into ? named : [...named, target], into, 'tree');
  if (options.deletes) call.touch('delete', joinPath(target.text, BELOW));
}

const rsync = program(
  `-avzrtpgolhPnuciqmOW --archive --verbose --compress --recursive --times --progress --partial --dry-run --update --checksum
  --itemize-changes --human-readable --stats --exclude= --include= --ignore-existing --prune-empty-dirs --delete --delete-after
  --delete-before --delete-during --delete-excluded --remove-source-files --mkpath --info=`,
  (call, args) => {
    const dryRun = args.has('-n --dry-run');
    copy(call, args.operands, {
      dryRun,
      contents: true,
      deletes: args.given.some(([flag]) => flag.startsWith('--delete')),
    });
    if (args.has('--remove-source-files') && !dryRun) call.touch('delete', args.operands.slice(0, -1), 'tree');
  },
);

const connects = (flags: string): Program =>
  program(flags, (call, { operands }) =>
    call.contact(operands.length === 1 ? hostOf(operands[0]?.text ?? '') : undefined),
  );

/** They run other people's code, and usually download it first. */
const downloads =
  (subcommands: RegExp): Program =>
  (call) => {
    call.unknown('runs code that is not known');
    if (call.args.slice(0, 2).some(({ text }) => subcommands.test(text))) call.contact();
  };

export const network: Programs = {
  curl,
  wget,
  rsync,
  scp: program('-rpqvC -P= -i=read', (call, { operands }) => copy(call, operands, {})),
  ...each('ping ping6', connects('-46nq -cWwits=')),
  ...each('dig host nslookup whois traceroute', connects('-46n -tx=')),
  ...each('nc ncat netcat telnet', connects('-zvnuN -wq=')),
  ssh: program('ordered -qvTn -pl= -i=read', (call, { operands }) => call.contact(hostOf(operands[0]?.text ?? ''))),
  ...each(
    'npm pnpm yarn pip pip3 pipx uv gem cargo go brew apt apt-get',
    downloads(/^(i|install|ci|add|get|update|upgrade|view|search|download|publish)$/),
  ),
  ...each('npx uvx gh yt-dlp sftp ftp lynx w3m http rclone aws', downloads(/./)),
};
