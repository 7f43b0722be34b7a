// Every signal is sent through these functions, which refuse pids below 1. To `kill`, pid 0
// means the caller's own group, and -1 all of the user's processes.
import { codeOf } from '../../../protocol/errors';

const isPid = (pid: number) => Number.isInteger(pid) && pid >= 1;

/** Returns the error's code, or null if the signal was sent. */
function send(target: number, signal: NodeJS.Signals | 0): string | null {
  try {
    process.kill(target, signal);
    return null;
  } catch (error) {
    return String(codeOf(error));
  }
}

/** Costs one system call on every platform, but cannot tell a reused pid or a zombie. */
export const pidExists = (pid: number): boolean => isPid(pid) && [null, 'EPERM'].includes(send(pid, 0));

/** False if there is no such process, or it is somebody else's. */
export const signalProcess = (pid: number, signal: NodeJS.Signals): boolean => isPid(pid) && !send(pid, signal);

/** False if there is no such group, as always on Windows. */
export const signalGroup = (group: number, signal: NodeJS.Signals): boolean =>
  isPid(group) && group > 1 && process.platform !== 'win32' && !send(-group, signal);
