import fs from 'node:fs';

/** Calls that change the disk, and whether they need room on it. */
const STEPS = {
  sync: { writeSync: true, writeFileSync: true, mkdirSync: true, renameSync: false, ftruncateSync: false },
  promised: { writeFile: true, copyFile: true, mkdir: true, symlink: true, chmod: false, unlink: false, rmdir: false },
};

const full = () => Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });

/**
 * Strikes at the `step`th call that changes the disk. `kill` ends the process there, half-way through if it is a write.
 * `full` leaves no room from there on, except within a file and what truncating one gives back.
 */
export function strikeAt(step: number, fault: 'kill' | 'full') {
  const real = { ...fs };
  const undo: (() => void)[] = [];
  const fate = { struck: false, lift: () => undo.forEach((each) => each()) };
  let [count, room, inside] = [0, 0, false];

  /** Writes what there is room for, and says whether that was all. */
  function writePart(name: string, args): boolean {
    if (name === 'writeSync') real.writeSync(args[0], args[1], args[2], args[3] >> 1, args[4]);
    if (!/^(writeFile|copyFile)/.test(name)) return false;
    const [path, bytes] = name === 'copyFile' ? [args[1], real.readFileSync(args[0])] : [args[0], Buffer.from(args[1])];
    room += real.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const length = fault === 'kill' ? bytes.length >> 1 : Math.min(room, bytes.length);
    real.writeFileSync(path, bytes.subarray(0, length));
    room -= length;
    return length === bytes.length;
  }

  function patch(target, name: string, needsRoom: boolean, promised: boolean) {
    const original = target[name];
    const call = (...args) => {
      if (inside || (name.startsWith('mkdir') && real.existsSync(args[0]))) return original(...args);
      inside = true;
      try {
        fate.struck = count++ >= step;
        const overwrites = name === 'writeSync' && args[4] + args[3] <= real.fstatSync(args[0]).size;
        if (!fate.struck || (fault === 'full' && (!needsRoom || overwrites))) return original(...args);
        const whole = writePart(name, args);
        if (fault === 'kill') process.kill(process.pid, 'SIGKILL');
        if (!whole) throw full();
      } finally {
        inside = false;
      }
    };
    target[name] = promised ? async (...args) => call(...args) : call;
    undo.push(() => (target[name] = original));
  }

  for (const [name, needsRoom] of Object.entries(STEPS.sync)) patch(fs, name, needsRoom, false);
  for (const [name, needsRoom] of Object.entries(STEPS.promised)) patch(fs.promises, name, needsRoom, true);
  return fate;
}
