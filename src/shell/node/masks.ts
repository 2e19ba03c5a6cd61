/**
 * Covers files with an unreadable one, and folders with an empty one. Bubblewrap reads the whole mount table again for
 * each mount, so it takes seconds over some hundreds. util-linux's `mount` does thousands in a fraction of one.
 */
interface Masking {
  /** For bubblewrap, after its other mounts. */
  args: string[];
  /** Goes between bubblewrap and the command. */
  argv: string[];
  /** The text of descriptor 5. */
  table: string;
}

export interface Mask {
  path: string;
  kind: 'file' | 'folder';
}

/** Applies the masks in order. `blanks` are the empty file and folder to mount over them. */
export type Masker = (masks: Mask[], blanks: Record<Mask['kind'], string>) => Masking;

/** Half of the mounts that Linux allows by default. */
const MAX_MASKS = 50_000;
const BLANKS_INSIDE = { file: '/dev/mask', folder: '/dev/masks' };
const FAILURE = 'echo The sandbox could not be set up, so nothing was run. Try again.; exit 1';

export const TOO_MANY_MASKS =
  'The sandbox cannot hide this many separate private notes, so nothing was run. Use the other tools.';

export const maskWithBinds: Masker = (masks, blanks) => ({
  args: masks.flatMap(({ path, kind }) => ['--ro-bind', blanks[kind], path]),
  argv: [],
  table: '',
});

const escaped = (path: string): string =>
  path.replace(/[^!-[\]-~\x80-\uffff]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`);

/**
 * The sandbox starts as the root of its own namespace, which lets it mount. The command starts only if every mount
 * was made, and in a namespace below that one: as the user again, with no capabilities and no way to undo a mount.
 */
export const maskWithMountTable =
  (programs: Record<'mount' | 'unshare' | 'setpriv', string>): Masker =>
  (masks, blanks) => {
    if (masks.length === 0) return maskWithBinds(masks, blanks);
    if (masks.length > MAX_MASKS) throw new Error(TOO_MANY_MASKS);
    return {
      args: [
        ...['--unshare-user', '--uid', '0', '--gid', '0', '--cap-add', 'CAP_SYS_ADMIN', '--cap-add', 'CAP_SETFCAP'],
        ...['--ro-bind', blanks.file, BLANKS_INSIDE.file, '--ro-bind', blanks.folder, BLANKS_INSIDE.folder],
      ],
      argv: [
        // What `mount` says of a failure would name a private note.
        ...['/bin/sh', '-c', `"$0" -acn -T /proc/self/fd/5 2>/dev/null && exec "$@" 5<&-; ${FAILURE}`, programs.mount],
        ...[programs.unshare, `--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`, '--keep-caps'],
        ...[programs.setpriv, '--bounding-set=-all', '--inh-caps=-all', '--ambient-caps=-all', '--'],
      ],
      table: masks.map(({ path, kind }) => `${BLANKS_INSIDE[kind]} ${escaped(path)} none bind\n`).join(''),
    };
  };
