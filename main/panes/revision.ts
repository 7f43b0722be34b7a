// A pane's revision lets a client tell whether the pane's status has moved on, and whether the pane still has the same
// agent. It is saved, so it also holds across restarts of the app.
import * as z from 'zod';
import { isBlocked, type PaneState } from '../status/state';
import { isSameProcess, type ProcessRef, processInfo } from '../system/processes';

export const revisionSchema = z.object({
  /** Grows with each change of `phase`. */
  seq: z.int(),
  phase: z.string(),
  occupant: z
    .object({ id: z.string(), process: z.object({ pid: z.int(), started: z.string() }).nullable() })
    .nullable(),
});
export type Revision = z.infer<typeof revisionSchema>;

const AT_REST = 'at rest';
export const FIRST_REVISION: Revision = { seq: 0, phase: AT_REST, occupant: null };

/**
 * The part of a pane's state whose changes count as a new revision. It does not change when the user looks at the pane,
 * or for a heartbeat or a monitor. A whole turn that Codemux missed does change it, because the phase includes the time
 * of the result.
 */
function phaseOf(state: PaneState): string {
  if (isBlocked(state)) return 'blocked';
  if (state.turn) return state.silent ? 'silent' : 'working';
  return state.result ? `settled at ${state.result.at}` : AT_REST;
}

/** Many agents are first known by their launcher's process, and later by the child process that runs their hooks. */
function isSameAgent(earlier: ProcessRef, later: ProcessRef): boolean {
  if (earlier.pid === later.pid) return isSameProcess(earlier, later);
  const launcher = processInfo(earlier.pid);
  return !!launcher && isSameProcess(launcher, earlier) && launcher.group === processInfo(later.pid)?.group;
}

function occupantAfter(earlier: Revision['occupant'], process: ProcessRef | null, at: number): Revision['occupant'] {
  if (earlier && (!earlier.process || !process || isSameAgent(earlier.process, process))) {
    return { id: earlier.id, process: process ?? earlier.process };
  }
  return { id: process ? `${process.pid}@${process.started}` : `@${at}`, process };
}

export function nextRevision(
  revision: Revision,
  state: PaneState,
  process: ProcessRef | null,
  at = Date.now(),
): Revision {
  const phase = phaseOf(state);
  const wasDismissed = revision.phase === 'silent' && phase === AT_REST;
  return {
    // `seq` follows the clock so that the changes of different panes can be ordered, and so that it keeps growing even
    // if the pane's file is lost.
    seq: phase === revision.phase || wasDismissed ? revision.seq : Math.max(revision.seq + 1, at),
    phase,
    occupant: state.agent === null ? null : occupantAfter(revision.occupant, process, at),
  };
}
