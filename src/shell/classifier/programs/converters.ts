import type { Call, Program, Programs } from '../call';
import { each, fixedOperands, program } from '../flags';
import { ANY, type Word } from '../text';

const isAddress = ({ text }: Word): boolean => /^[a-z][a-z\d+.-]*:/i.test(text);

/** Some of these programs also accept a URL in place of a file. */
function readInputs(call: Call, inputs: Word[]): void {
  for (const input of inputs) {
    if (/^https?:\/\//i.test(input.text)) call.contact(input, false);
    else if (isAddress(input) || input.text.startsWith(ANY)) call.unknown('may be given an address');
    else if (input.text !== '-') call.touch('read', input);
  }
}

const inspects = (flags: string): Program => program(flags, (call, { operands }) => readInputs(call, operands));

const pandoc = program(
  `dash -sN -ftrwVM= -o=write --from= --to= --read= --write= --output=write --standalone --wrap= --columns= --toc --toc-depth=
  --table-of-contents --number-sections --metadata= --variable= --markdown-headings= --reference-links --strip-comments
  --shift-heading-level-by= --reference-doc=read --track-changes= --tab-stop= --eol= --quiet --list-input-formats --list-output-formats`,
  (call, args) => {
    readInputs(call, args.operands);
    // Some formats include other files, and some embed the images that a note names.
    call.readsUnnamed();
    const formats = args.values('-f -t -r -w --from --to --read --write');
    // A format can be a Lua script, and a PDF is made by running TeX.
    const runsCode = formats.some(({ text }) => !/^[\w+-]+$/.test(text) || text === 'pdf');
    if (runsCode || args.values('-o --output').some(({ text }) => /\.pdf$/i.test(text)))
      call.unknown('runs another program');
  },
);

const pdftotext = program(
  'words -f= -l= -r= -x= -y= -W= -H= -enc= -eol= -layout -raw -nopgbrk -nodiag -q -v -fixed=',
  (call, args) => {
    const [source, target] = fixedOperands(call, args.operands, 2);
    if (!source) return;
    readInputs(call, [source]);
    if (target?.text !== '-') call.overwrite(target ?? `${source.text.replace(/\.(pdf|PDF)$/, '')}.txt`);
  },
);

export const converters: Programs = {
  pandoc,
  pdftotext,
  ...each('pdfinfo pdffonts', inspects('words -f= -l= -enc= -box -meta -isodates -rawdates -url -dests -v')),
  iconv: program('dash -cls -ft= -o=write --from-code= --to-code= --output=write --list', (call, args) =>
    call.touch('read', args.files()),
  ),
  nkf: program('words -g --guess -w -w8 -s -e -j -W -S -E -J -Lu -Lw -Z -x --overwrite', (call, args) =>
    call.touch(args.has('--overwrite') ? 'write' : 'read', args.files()),
  ),
  uchardet: program('', (call, args) => call.touch('read', args.files())),
  identify: program('words -verbose -ping -quiet -format=', (call, args) => {
    // `@name` stands for a file's contents, and `|name` for a program's output.
    if (call.args.some(({ text }) => /^[@|]/.test(text))) call.unknown('is given an indirect argument');
    readInputs(call, args.operands);
  }),
  exiftool: program(
    `words -a -s -s3 -S -n -j -G -G1 -T -json -csv -common -CreateDate -ModifyDate -DateTimeOriginal -ImageSize -ImageWidth
    -ImageHeight -GPSPosition -GPSLatitude -GPSLongitude -Title -Author -Make -Model -FileName -FileSize -FileType -PageCount`,
    (call, args) => {
      if (args.given.some(([, value]) => value)) call.unknown('sets a tag');
      call.touch('read', args.files(), 'tree');
    },
  ),
  yq: program(
    '-rPCMNecj -opI= --output-format= --input-format= --front-matter= --no-colors --prettyPrint -i --inplace',
    (call, args) => {
      const operands = /^(e|eval|ea|eval-all)$/.test(args.operands[0]?.text ?? '')
        ? args.operands.slice(1)
        : args.operands;
      const [expression, ...files] = operands;
      if (!expression || /load|system|eval|import|include|[\ufdd0-\ufdd5]/.test(expression.text))
        call.unknown('has an expression that may do more than read');
      // Given alone, it may be the file.
      call.touch(
        args.has('-i --inplace') ? 'write' : 'read',
        files.length > 0 || expression?.text.startsWith('.') ? files : operands,
      );
      if (files.length === 0) call.readsUnnamed();
    },
  ),
};
