import type { Call, Program, Programs } from '../call';
import { fileNameOf } from '../expand';
import { each, fixedOperands, program, type Arguments } from '../flags';
import { ANY, BELOW, DIGITS, isLiteral, isNumber, joinPath, NAME, type Word } from '../text';

const HERE: Word[] = [{ text: '.' }];
const orHere = (words: Word[]): Word[] => (words.length > 0 ? words : HERE);

const reads = (flags: string): Program => program(flags, (call, args) => call.touch('read', args.files()));
const lists = (flags: string): Program => program(flags, (call, args) => call.touch('list', args.files()));

/** It prints some of its lines whole, if given no files and only `keeping` flags. */
const filters = (flags: string, keeping: string): Program =>
  program(flags, (call, args) => {
    call.touch('read', args.files());
    const alters = args.given.some(([flag]) => !keeping.split(' ').includes(flag));
    return args.operands.length > 0 || alters ? ANY : call.input;
  });

/** The second operand, if there is one, is overwritten. */
const readsThenWrites = (flags: string): Program =>
  program(flags, (call, args) => {
    fixedOperands(call, args.operands, 2);
    call.touch(
      'read',
      args.operands.slice(0, 1).filter(({ text }) => text !== '-'),
    );
    call.overwrite(args.files(1));
  });

/** The files that follow the pattern, unless a flag gave that. */
function searched(call: Call, args: Arguments, patternFlags: string): Word[] {
  const from = args.has(patternFlags) ? 0 : 1;
  if (from === 1 && args.operands[0]?.many) call.readsUnnamed();
  return args.files(from);
}

const grep = program(
  `harmless -# -EFGPiyvwxcLloqsbHhnTZzaIrRU -ABCmedD= -f=read --extended-regexp --fixed-strings --basic-regexp --perl-regexp
  --regexp= --file=read --ignore-case --no-ignore-case --invert-match --word-regexp --line-regexp --count --color? --colour?
  --files-with-matches --files-without-match --max-count= --only-matching --quiet --silent --no-messages --byte-offset
  --with-filename --no-filename --label= --line-number --initial-tab --null --null-data --after-context= --before-context=
  --context= --group-separator= --no-group-separator --text --binary-files= --include= --exclude= --exclude-dir=
  --exclude-from=read --recursive --dereference-recursive --directories= --line-buffered`,
  (call, args) => {
    const files = searched(call, args, '-e -f --regexp --file');
    const recursive = args.has('-r -R -d --recursive --dereference-recursive --directories');
    if (args.has('-R --dereference-recursive')) call.readsUnnamed();
    call.touch('read', recursive ? orHere(files) : files, recursive ? 'tree' : 'itself');
    return grepOutput(call, args, files, recursive);
  },
);

function grepOutput(call: Call, args: Arguments, [file, ...others]: Word[], recursive: boolean): string {
  const forms = args.given.map(([flag]) => flag).filter((flag) => !/^-[iEFPvwxeIsrRZ]$|^--(in|ex)clude/.test(flag));
  if (others.length > 0 || forms.length > 1 || args.operands.some(({ splits, text }) => splits || text.startsWith(ANY)))
    return ANY;
  if (forms[0] === '-c') return recursive || file?.many ? ANY : DIGITS;
  if (!file) return forms.length === 0 && !recursive ? call.input : ANY;
  if (forms[0] !== '-l' && forms[0] !== '-L') return ANY;
  return recursive ? joinPath(file.text, BELOW) : file.text;
}

const ripgrep = program(
  `-FHILNPSUVabchilnopqsuvwx0. -ABCEMTdegjmrt= -f=read --files --files-with-matches --files-without-match --count
  --count-matches --regexp= --file=read --glob= --iglob= --glob-case-insensitive --type= --type-not= --type-add= --type-list
  --ignore-case --smart-case --case-sensitive --fixed-strings --word-regexp --line-regexp --invert-match --multiline
  --multiline-dotall --pcre2 --engine= --only-matching --replace= --line-number --no-line-number --column --heading
  --no-heading --with-filename --no-filename --pretty --vimgrep --json --stats --color= --colors= --context= --after-context=
  --before-context= --context-separator= --no-context-separator --field-match-separator= --max-count= --max-depth=
  --maxdepth= --max-columns= --max-columns-preview --max-filesize= --sort= --sortr= --sort-files --hidden --no-hidden
  --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-config --no-messages --unrestricted --follow --text
  --binary --null --null-data --crlf --trim --passthru --quiet --byte-offset --encoding= --threads= --include-zero
  --ignore-file=read --no-unicode --line-buffered --no-require-git --one-file-system --path-separator=`,
  (call, args) => {
    const files = searched(call, args, '-e -f --regexp --file --files --type-list');
    if (args.has('-L --follow')) call.readsUnnamed();
    // A glob or a type that names them brings dot files back.
    const includes = args.values('-g --glob --iglob').some(({ text }) => !/^!|^(\*\*\/)?\*\.\w+$/.test(text));
    const reach = includes || args.has('-. -u --hidden --unrestricted --type-add') ? 'tree' : 'visible';
    call.touch(args.has('--files') ? 'list' : 'read', orHere(files), reach);
  },
);

/** A flag here takes a list of further files from a file. */
const indirect =
  (entry: Program, pattern: RegExp): Program =>
  (call) => {
    if (call.args.some(({ text }) => pattern.test(text))) call.readsUnnamed();
    return entry(call);
  };

const date = program(
  '-uR -I? -d= -r=list -f=read --utc --universal --date= --reference=list --iso-8601? --rfc-3339= --rfc-email -j -v=',
  (call, args) => {
    // Any other operand sets the clock.
    if (!args.operands.every(({ text, many }) => text.startsWith('+') && !many) && !args.has('-j'))
      call.unknown('may set the clock');
    const format = args.operands[0]?.text.slice(1);
    if (args.has('-f --help --version')) return ANY;
    if (format === undefined) return args.has('-I --iso-8601') ? NAME : ANY;
    return format.replace(/%-?(.?)/gs, (_, code: string) =>
      /^[sYymdHMSjuwUVWGgINq]$/.test(code) ? DIGITS : /^[FTRaAbBh]$/.test(code) ? NAME : ANY,
    );
  },
);

const jq = program(
  `-nrjacsSeCMR -f --null-input --raw-input --slurp --compact-output --raw-output --raw-output0 --join-output --ascii-output
  --sort-keys --color-output --monochrome-output --tab --indent= --exit-status --stream --seq --arg== --argjson== --slurpfile==read
  --rawfile==read --from-file`,
  (call, args) => {
    const filter = args.operands[0]?.text ?? '';
    const fromFile = args.has('-f --from-file');
    if (fromFile || !isLiteral(filter) || /\b(import|include|modulemeta)\b/.test(filter)) call.readsUnnamed();
    call.touch('read', args.files(fromFile ? 0 : 1));
  },
);

export const readers: Programs = {
  cat: reads('harmless -AbeEnstTuv --number --number-nonblank --squeeze-blank --show-all --show-ends --show-tabs'),
  head: filters('harmless -# -qvz -nc= --lines= --bytes= --quiet', '-# -n -z'),
  tail: filters('harmless -# -qvzfFr -nc= --lines= --bytes= --quiet', '-# -n -z'),
  tac: reads('harmless -br -s='),
  ...each('rev sum tsort', reads('harmless')),
  nl: reads('harmless -p -bdfhilnsvw='),
  cut: reads(
    'harmless -snz -bcdf= --bytes= --characters= --delimiter= --fields= --complement --only-delimited --output-delimiter=',
  ),
  paste: reads('harmless -sz -d= --serial --delimiters='),
  join: reads('harmless -iz -12aejotv= --header --nocheck-order'),
  comm: reads('harmless -123iz --total --nocheck-order --output-delimiter='),
  cmp: reads('harmless -bls -in= --silent --quiet'),
  column: reads('harmless -tnxeJ -scoNRW= --table --separator='),
  fold: reads('harmless -# -bs -w= --width= --spaces'),
  fmt: reads('harmless -# -cstu -wpg= --width='),
  pr: reads('harmless -# -tTmdn -hlwo='),
  ...each('expand unexpand', reads('harmless -# -ia -t= --tabs=')),
  od: reads('harmless -abcdfilosvx -AjNt= -w?'),
  ...each('hexdump hd', reads('harmless -bcCdovx -nse= -f=read')),
  strings: indirect(reads('harmless -# -af -net='), /^@/),
  ...each('base64 base32', reads('-dD -w= -i --decode --wrap= --ignore-garbage')),
  ...each(
    'md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum shasum md5',
    reads('harmless -btzqr -a= --tag --binary --text'),
  ),
  ...each('zcat bzcat xzcat', reads('-f')),
  wc: program('harmless -clmwL --bytes --chars --lines --words --max-line-length --total=', (call, args) => {
    call.touch('read', args.files());
    return args.operands.length === 0 && args.given.length === 1 && args.has('-c -l -m -w -L') ? DIGITS : ANY;
  }),
  sort: filters(
    `-bdfgiMhnRrVcCmsuz -ktS= -o=write --key= --field-separator= --output=write --reverse --unique --numeric-sort --stable
    --human-numeric-sort --general-numeric-sort --version-sort --month-sort --random-sort --ignore-case --ignore-leading-blanks
    --dictionary-order --check? --merge --zero-terminated --sort= --buffer-size= --parallel=`,
    '-r -u -z -n -V -f -k -t -R',
  ),
  shuf: program('-erz -ni= -o=write --head-count= --input-range=', (call, args) =>
    call.touch('read', args.has('-e') ? [] : args.files()),
  ),
  uniq: readsThenWrites(
    '-cdDiuz -fsw= --count --repeated --all-repeated? --group? --ignore-case --unique --skip-fields= --skip-chars= --check-chars=',
  ),
  xxd: readsThenWrites('ordered words -a -b -e -i -p -ps -plain -r -u -c= -g= -l= -s= -o='),
  diff: program(
    `harmless -# -qsucyrNaibwBEZtTpden -UCWIxF= -X=read --brief --unified? --context? --side-by-side --recursive --new-file --text
    --ignore-case --ignore-all-space --ignore-space-change --ignore-blank-lines --strip-trailing-cr --suppress-common-lines
    --color? --width= --exclude= --label= --report-identical-files --minimal`,
    (call, args) => call.touch('read', args.files(), 'tree'),
  ),
  ...each('grep egrep fgrep ggrep', grep),
  rg: ripgrep,
  jq,
  date,
  ls: program(
    `harmless -1aAbBcCdfFgGhHiklmnNopqQrRsStuUvxX -IwT= --all --almost-all --color? --classify --directory --human-readable --si
    --recursive --reverse --sort= --time= --time-style= --full-time --group-directories-first --ignore= --hide= --format= --size
    --inode --block-size= --quoting-style= --literal`,
    (call, args) =>
      call.touch(
        'list',
        orHere(args.operands),
        args.has('-d --directory') ? 'itself' : args.has('-R --recursive') ? 'tree' : 'children',
      ),
  ),
  tree: program(
    `-adfFxiqNQpugshDtcUrvnCJXA -LIP= -o=write --dirsfirst --filesfirst --noreport --prune --du --si --charset= --filelimit= --sort=
    --timefmt= --gitignore --matchdirs --ignore-case`,
    (call, args) => {
      // It takes each flag's value from the next argument, even in the middle of a cluster.
      if (call.args.some(({ text }) => /^-[a-zA-Z]*[LIPo][a-zA-Z]/.test(text)))
        call.unknown('has flags that are ambiguous');
      call.touch('list', orHere(args.operands), args.has('-a') ? 'tree' : 'visible');
    },
  ),
  du: program(
    'harmless -abchkmsSx0 -dBt= --all --apparent-size --bytes --total --human-readable --si --summarize --max-depth= --exclude= --time? --inodes --threshold=',
    (call, args) => call.touch('list', orHere(args.operands), 'tree'),
  ),
  df: lists('harmless -ahHiklPT -Btx= --output? --total --human-readable'),
  stat: program('harmless -Ltfx -c= --format= --printf= --dereference --terse', (call, args) => {
    call.touch('list', args.files());
    return args.given.length === 1 && /^%[sXYZ]$/.test(args.values('-c')[0]?.text ?? '') ? DIGITS : ANY;
  }),
  file: reads('-bihkLNIs0 -Fe= --brief --mime --mime-type --mime-encoding --extension --dereference'),
  ...each('realpath readlink', lists('harmless -efmnqsvzLP --relative-to= --relative-base= --canonicalize')),
  basename: program('harmless -az -s= --suffix=', (_, { operands: [path, suffix], given }) =>
    path && !suffix && !path.many && !path.text.endsWith('/') && given.length === 0 ? fileNameOf(path.text) : ANY,
  ),
  seq: program('harmless -w -fs=', (_, args) =>
    !args.has('-f -s --help --version') &&
    args.given.length <= Number(args.has('-w')) &&
    args.operands.every(({ text }) => isNumber(text))
      ? DIGITS
      : ANY,
  ),
  ...each(
    'sw_vers col colrm dirname expr factor numfmt sleep yes cal ncal uname arch whoami id groups nproc uptime tty free which whereis locale getconf printenv',
    () => {},
  ),
  tr: ({ args, input }) => (isNumber(input) && args.map(({ text }) => text).join() === '-d, ' ? input : ANY),
  ...each('less more', reads('-NRSFX')),
  ...each('sdiff diff3 wdiff', reads('-s -w=')),
  mdls: reads('words -raw -name='),
  bc: reads('harmless -lqsw'),
  hostname: program('-sI', (call, { operands }) => void fixedOperands(call, operands, 0)),
  // They can show other processes' arguments and environments.
  ...each<Program>('ps pgrep', (call) => call.readsUnnamed()),
};
