// Finds out how a process that does not descend from a pane got that pane's CODEMUX_SESSION_ID.
import { type Ancestor, environmentOf, loadArgsAndEnv, processInfo } from '../../system/processes';

/**
 * - `set`: a living program has set it for the command that it runs, and so names the pane on purpose.
 * - `inherited`: it came through a server or another detached program, which may serve any terminal.
 * - `absent`: the process does not have it, so its pid is from a sandbox that has pids of its own.
 */
export type VariableSource = 'set' | 'inherited' | 'absent';

/** `line` has the process itself first, and then its ancestors. */
export async function variableSource(line: Ancestor[], terminalId: string): Promise<VariableSource> {
  await loadArgsAndEnv(line.map(({ pid }) => pid));
  const outermost = line.findLastIndex(({ pid }) => environmentOf(pid).CODEMUX_SESSION_ID === terminalId);
  if (outermost === -1) return 'absent';
  const [child, parent] = line.slice(outermost, outermost + 2).map(({ pid }) => processInfo(pid));
  // A process that has adopted an orphan shares neither its group nor its terminal.
  const isOwnChild = !!child && !!parent && (child.group === parent.group || (!!child.tty && child.tty === parent.tty));
  return isOwnChild ? 'set' : 'inherited';
}
