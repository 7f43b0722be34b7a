// Finds out how a process that does not descend from a pane got that pane's CODEMUX_SESSION_ID.
import { type Ancestor, environmentOf, loadArgsAndEnv, processInfo } from '../../system/processes';

/**
 * - `set`: a running program has set the variable for the command that it runs, and so names the pane on purpose.
 * - `inherited`: the variable came through a server or another detached program, which may serve any terminal.
 * - `absent`: the process does not have the variable, so the pid comes from a sandbox that has pids of its own.
 */
export type VariableSource = 'set' | 'inherited' | 'absent';

/** `line` has the process itself first, and then its ancestors. */
export async function variableSource(line: Ancestor[], terminalId: string): Promise<VariableSource> {
  await loadArgsAndEnv(line.map(({ pid }) => pid));
  const outermost = line.findLastIndex(({ pid }) => environmentOf(pid).CODEMUX_SESSION_ID === terminalId);
  if (outermost === -1) return 'absent';
  const [child, parent] = line.slice(outermost, outermost + 2).map(({ pid }) => processInfo(pid));
  // A parent that has only adopted an orphaned process shares neither the orphan's process group nor its terminal.
  const isOwnChild = !!child && !!parent && (child.group === parent.group || (!!child.tty && child.tty === parent.tty));
  return isOwnChild ? 'set' : 'inherited';
}
