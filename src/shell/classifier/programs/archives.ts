import type { Call, Program, Programs } from '../call';
import { fixedOperands, program, readArguments } from '../flags';
import { ANY, BELOW, joinPath, normalized, type Word } from '../text';

const TAR = `-ctxruzjJavpkOm -fC= --create --list --extract --append --file= --directory= --gzip --bzip2 --xz --zstd --verbose
  --auto-compress --exclude= --exclude-vcs --strip-components= --wildcards --to-stdout --keep-old-files --no-same-owner --version`;

/** In `tar czf a.tgz`, the values follow in the order of their letters. */
function withDashes([first, ...rest]: Word[]): Word[] {
  if (!first || !/^[a-zA-Z]+$/.test(first.text)) return first ? [first, ...rest] : [];
  return [
    ...[...first.text].flatMap((letter) => [{ text: `-${letter}` }, ...rest.splice(0, Number('fC'.includes(letter)))]),
    ...rest,
  ];
}

function extract(call: Call, folder: string): void {
  call.touch('write', joinPath(folder, BELOW));
  if (`${normalized(call.pathOf({ text: folder }))}/`.startsWith(`${call.shell.workspace}/`))
    call.unknown('writes whatever names and links the archive holds');
}

const tar: Program = (call) => {
  const args = readArguments(call, TAR, withDashes(call.args));
  const archives = args.values('-f --file').filter(({ text }) => text !== '-');
  const folders = args.values('-C --directory');
  if (folders.length > 1) call.unknown('changes folder more than once');
  // `host:file` is an archive on another machine.
  if (archives.some(({ text }) => /^[^/]*[:\ufdd5]/.test(text))) call.unknown('may reach another host');
  const folder = folders[0]?.text ?? '.';
  if (args.has('-c -r -u --create --append')) {
    if (folders.length > 0) call.readsUnnamed();
    if (args.has('-c --create')) call.overwrite(archives);
    else call.touch('write', archives);
    call.copies(args.operands.map((word) => ({ ...word, text: joinPath(folder, word.text) })));
    return;
  }
  call.touch('read', archives);
  if (args.has('-x --extract') && !args.has('-O --to-stdout')) extract(call, folder);
};

const compresses = (suffix: string, unpacks: boolean): Program =>
  program('-# -cdfklqtvn --stdout --decompress --keep --force --list --test', (call, args) => {
    const files = args.files();
    call.touch('read', files);
    if (args.has('-c -l -t --stdout --list --test')) return;
    const resultOf = (text: string): string => {
      if (!unpacks && !args.has('-d --decompress')) return text + suffix;
      return text.endsWith(suffix) ? text.slice(0, -suffix.length) : ANY;
    };
    const results = files.map((file) => ({ ...file, text: resultOf(file.text) }));
    call.touch('write', [...files, ...results]);
    if (args.has('-f --force')) for (const result of results) call.replaces(result);
  });

export const archives: Programs = {
  tar,
  unzip: program('-ltpcvZ1qonjuax -dO=', (call, args) => {
    const [archive] = args.operands;
    call.touch('read', archive ?? []);
    // After the archive's name, a flag is taken for the name of a member.
    const leading = readArguments(call, 'harmless ordered -ltpcvZ1qonjuax -dO=');
    const isNegated = call.args.some(({ text }) => text.startsWith('--'));
    if (archive && (isNegated || !leading.has('-l -t -p -c -v -Z')))
      extract(call, args.values('-d').at(-1)?.text ?? '.');
  }),
  zipinfo: program('harmless -12smlvht', (call, args) => call.touch('read', args.operands.slice(0, 1))),
  zip: program('-# -rqvjuXyx', (call, args) => {
    const [archive] = fixedOperands(call, args.operands.slice(0, 1), 1);
    if (archive && archive.text !== '-')
      call.touch('write', /\.\w+$/.test(archive.text) ? archive : `${archive.text}.zip`);
    if (args.has('-r')) call.copies(args.files(1));
    else call.touch('read', args.files(1));
  }),
  gzip: compresses('.gz', false),
  gunzip: compresses('.gz', true),
  bzip2: compresses('.bz2', false),
  bunzip2: compresses('.bz2', true),
  xz: compresses('.xz', false),
  unxz: compresses('.xz', true),
};
