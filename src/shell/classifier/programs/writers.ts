import type { Call, Program, Programs } from '../call';
import { each, fixedOperands, program, type Arguments } from '../flags';
import { ANY, BELOW, isLiteral, joinPath, lastName, NAME, type Word } from '../text';

/** Declares the writes of a copy, move or link, and returns its sources. */
export function transfer(
  call: Call,
  operands: Word[],
  folder: Word | undefined,
  reach: 'itself' | 'tree',
  { intoFolder = true, replaces = true } = {},
): Word[] {
  const sources = folder ? operands : operands.slice(0, -1);
  const target = folder ?? operands.at(-1);
  if (!target) return [];
  // Whichever name the glob matches last would be the destination.
  if (target.many && !isLiteral(target.text) && sources.length === 0)
    call.unknown('has a destination that is computed');
  const isFolder =
    Boolean(folder) || sources.length > 1 || sources.some(({ many }) => many) || /(^|\/)\.{0,2}$/.test(target.text);
  for (const source of sources) {
    const name = lastName(source.text);
    const child = name === '.' || name === '..' || name.includes(ANY) ? BELOW : name;
    if (isFolder && intoFolder) call.touch('write', { ...target, text: joinPath(target.text, child) }, reach);
    else call.touch('write', target, reach, intoFolder ? child : undefined);
    if (replaces) call.replaces(target, { source, intoFolder });
  }
  return sources;
}

const TARGET = '-T -t= --target-directory= --no-target-directory';
const transferred = (call: Call, args: Arguments, reach: 'itself' | 'tree', replaces: boolean): Word[] =>
  transfer(call, args.operands, args.values('-t --target-directory').at(-1), reach, {
    intoFolder: !args.has('-T --no-target-directory'),
    replaces,
  });

/** Another flag can override `-n`. */
const clobbers = (args: Arguments): boolean => !args.has('-n --no-clobber') || args.has('-f -i -u --force --update');

const writesInput = (call: Call, args: Arguments): void =>
  args.has('-a --append') ? call.touch('write', args.operands) : call.overwrite(args.operands);

export const writers: Programs = {
  mkdir: program('-pv -m= --parents --verbose --mode=', (call, args) => call.touch('write', args.operands)),
  rmdir: program('-pv --parents --verbose --ignore-fail-on-non-empty', (call, args) =>
    call.touch('write', args.operands),
  ),
  touch: program('-acm -dt= -r=list --date= --reference=list --no-create', (call, args) =>
    call.touch('write', args.operands),
  ),
  tee: program('-aip --append', writesInput),
  sponge: program('-a', writesInput),
  cp: program(
    `${TARGET} -afinprRuvP --archive --force --no-clobber --preserve? --no-preserve= --recursive --update? --verbose --reflink?`,
    (call, args) => {
      const reach = args.has('-a -r -R --archive --recursive') ? 'tree' : 'itself';
      const sources = transferred(call, args, reach, clobbers(args));
      if (sources.some(({ text }) => text === '/dev/null')) call.label('destructive');
      if (reach === 'tree') call.copies(sources);
      else call.touch('read', sources);
    },
  ),
  mv: program(`${TARGET} -finuv --force --no-clobber --update? --verbose`, (call, args) => {
    const sources = transferred(call, args, 'tree', clobbers(args));
    if (args.operands.at(-1)?.text === '/dev/null') call.destroys();
    call.touch('write', sources, 'tree');
  }),
  ln: program(`${TARGET} -sfnvr --symbolic --force --no-dereference --relative --verbose`, (call, args) => {
    if (args.operands.length === 1 && !args.has('-t --target-directory')) args.operands.push({ text: '.' });
    const sources = transferred(call, args, 'itself', args.has('-f --force'));
    // A hard link is the file itself, under a name that other rules may cover.
    call.touch(args.has('-s --symbolic') ? 'list' : 'write', sources);
  }),
  ...each(
    'chmod chown chgrp',
    program('-Rvcfhrwx --recursive --verbose', (call, args) => {
      const files = args.operands.slice(args.has('-r -w -x') ? 0 : 1);
      call.touch('write', files, args.has('-R --recursive') ? 'tree' : 'itself');
    }),
  ),
  mktemp: program('-dqu --directory --suffix=', (call, { operands }) => {
    fixedOperands(call, operands, 0);
    call.touch('write', `/tmp/tmp.${NAME}`);
    return `/tmp/tmp.${NAME}`;
  }),
  split: program(
    '-# -dx -ablnC= --lines= --bytes= --number= --numeric-suffixes? --additional-suffix= --suffix-length=',
    (call, args) => {
      const [, prefix = { text: 'x' }] = fixedOperands(call, args.operands, 2);
      call.touch(
        'read',
        args.operands.slice(0, 1).filter(({ text }) => text !== '-'),
      );
      call.overwrite(`${prefix.text}${NAME}${args.values('--additional-suffix').at(-1)?.text ?? ''}`);
    },
  ),
  ...each(
    'dos2unix unix2dos',
    program('-kq -i? --info?', (call, args) => call.touch(args.has('-i --info') ? 'read' : 'write', args.operands)),
  ),
  dd(call) {
    for (const word of call.args) {
      const [key = '', text = ''] = word.text.split(/=(.*)/s);
      if (word.many || !/^(if|of|[io]?bs|count|skip|seek|conv|status|[io]flag)$/.test(key))
        call.unknown(`is given ${word.text}`);
      if (key === 'if') call.touch('read', text);
      if (key === 'of') call.overwrite(text);
      if (key === 'of' && call.args.some((other) => /^if=\/dev\/(zero|null|u?random)$/.test(other.text)))
        call.label('destructive');
    }
  },

  ...each(
    'rm unlink trash trash-put',
    program('-rRfdviI --recursive --force --dir --verbose --one-file-system --preserve-root?', (call, args) => {
      call.label('destructive');
      call.touch('delete', args.operands, 'tree');
    }),
  ),
  ...each(
    'shred truncate',
    program('-cfuvxz -ns= --size= --remove? --zero --force --iterations= --no-create', (call, args) => {
      call.label('destructive');
      call.touch('delete', args.operands);
    }),
  ),
  ...each<Program>('kill pkill killall', (call) => call.destroys()),
  ...each<Program>(
    'mkfs mkfs.ext4 mkfs.vfat mkfs.exfat mkswap wipefs fdisk parted blkdiscard srm shutdown reboot poweroff halt',
    (call) => {
      call.destroys();
      call.unknown('acts on the system');
    },
  ),
};
