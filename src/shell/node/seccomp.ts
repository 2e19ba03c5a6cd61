/**
 * A seccomp filter that refuses Unix sockets. A socket file stays usable on a read-only mount, and abstract sockets
 * come with the network; behind them are the desktop, the session bus and Docker, any of which can run anything.
 */
const ARCHITECTURES: Partial<Record<string, { audit: number; socket: number; socketpair: number }>> = {
  x64: { audit: 0xc000003e, socket: 41, socketpair: 53 },
  arm64: { audit: 0xc00000b7, socket: 198, socketpair: 199 },
};

const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x06];
/** Offsets in the kernel's `seccomp_data`. */
const [CALL, ARCHITECTURE, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];
const [ALLOW, FAIL_WITH_EPERM] = [0x7fff0000, 0x00050001];
const [AF_UNIX, AF_VSOCK, SOCK_STREAM, SOCK_SEQPACKET, SOCKET_TYPE_MASK] = [1, 40, 1, 5, 0xf];
const [IO_URING_SETUP, X32_CALLS] = [425, 0x40000000];

type Target = 'allow' | 'refuse' | 'pair';
type Step = { code: number; value: number; yes?: Target; no?: Target; label?: Target };

/** Null on a processor whose call numbers are not listed. */
export function socketFilter(): Uint8Array | null {
  const calls = ARCHITECTURES[process.arch];
  if (!calls) return null;
  return assemble([
    { code: LOAD, value: ARCHITECTURE },
    { code: IF_EQUAL, value: calls.audit, no: 'refuse' },
    { code: LOAD, value: CALL },
    { code: IF_AT_LEAST, value: X32_CALLS, yes: 'refuse' },
    // io_uring can open sockets without the `socket` call.
    { code: IF_EQUAL, value: IO_URING_SETUP, yes: 'refuse' },
    { code: IF_EQUAL, value: calls.socketpair, yes: 'pair' },
    { code: IF_EQUAL, value: calls.socket, no: 'allow' },
    { code: LOAD, value: FIRST_ARGUMENT },
    { code: IF_EQUAL, value: AF_UNIX, yes: 'refuse' },
    { code: IF_EQUAL, value: AF_VSOCK, yes: 'refuse', no: 'allow' },
    // Programs talk to their children over pairs. Only a datagram pair could be pointed elsewhere.
    { code: LOAD, value: SECOND_ARGUMENT, label: 'pair' },
    { code: AND, value: SOCKET_TYPE_MASK },
    { code: IF_EQUAL, value: SOCK_STREAM, yes: 'allow' },
    { code: IF_EQUAL, value: SOCK_SEQPACKET, no: 'refuse' },
    { code: RETURN, value: ALLOW, label: 'allow' },
    { code: RETURN, value: FAIL_WITH_EPERM, label: 'refuse' },
  ]);
}

function assemble(steps: Step[]): Uint8Array {
  const program = Buffer.alloc(steps.length * 8);
  steps.forEach(({ code, value, yes, no }, index) => {
    const jump = (target?: Target): number =>
      target ? steps.findIndex(({ label }) => label === target) - index - 1 : 0;
    program.writeUInt16LE(code, index * 8);
    program.writeUInt8(jump(yes), index * 8 + 2);
    program.writeUInt8(jump(no), index * 8 + 3);
    program.writeUInt32LE(value, index * 8 + 4);
  });
  return program;
}
