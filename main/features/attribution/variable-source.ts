// Finds out how a process that does not descend from a pane got that pane's CODEMUX_SESSION_ID.
import type { TracedProcess } from '../../system/processes/lineage';

/**
 * - `set`: a running program has set the variable for the command that it runs, and so names the pane on purpose.
 * - `inherited`: the variable came through a server or another detached program, which may serve any terminal.
 * - `absent`: the process does not have the variable, so the pid comes from a sandbox that has pids of its own.
 */
export type VariableSource = 'set' | 'inherited' | 'absent';

/** `line` has the process itself first, and then its ancestors. */
export function variableSource(line: TracedProcess[]): VariableSource {
  const outermost = line.findLastIndex(({ hasTerminalId }) => hasTerminalId);
  if (outermost === -1) return 'absent';
  const [child, parent] = line.slice(outermost, outermost + 2);
  // A parent that has only adopted an orphaned process shares neither the orphan's process group nor its terminal.
  const isOwnChild = !!child && !!parent && (child.group === parent.group || (!!child.tty && child.tty === parent.tty));
  return isOwnChild ? 'set' : 'inherited';
}
