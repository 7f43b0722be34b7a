// What lets a client tell, across restarts of the app, whether a pane has moved on and whether its agent is the same.
import * as z from 'zod';
import { isBlocked, type PaneState } from '../status/state';
import { isSameProcess, type ProcessRef, processInfo } from '../system/processes';

export const stampSchema = z.object({
  /** Grows with each change of `phase`. */
  seq: z.int(),
  phase: z.string(),
  occupant: z
    .object({ id: z.string(), process: z.object({ pid: z.int(), started: z.string() }).nullable() })
    .nullable(),
});
export type Stamp = z.infer<typeof stampSchema>;

const AT_REST = 'at rest';
export const UNSTAMPED: Stamp = { seq: 0, phase: AT_REST, occupant: null };

/** No look, heartbeat or monitor changes it. A whole turn that passed unheard does, by the time of its result. */
function phaseOf(state: PaneState): string {
  if (isBlocked(state)) return 'blocked';
  if (state.turn) return state.silent ? 'silent' : 'working';
  return state.result ? `settled at ${state.result.at}` : AT_REST;
}

/** Many agents are first known by their launcher, and later by the child that runs their hooks. */
function isSameAgent(earlier: ProcessRef, later: ProcessRef): boolean {
  if (earlier.pid === later.pid) return isSameProcess(earlier, later);
  const launcher = processInfo(earlier.pid);
  return !!launcher && isSameProcess(launcher, earlier) && launcher.group === processInfo(later.pid)?.group;
}

function occupantAfter(earlier: Stamp['occupant'], process: ProcessRef | null, at: number): Stamp['occupant'] {
  if (earlier && (!earlier.process || !process || isSameAgent(earlier.process, process))) {
    return { id: earlier.id, process: process ?? earlier.process };
  }
  return { id: process ? `${process.pid}@${process.started}` : `@${at}`, process };
}

export function restamp(stamp: Stamp, state: PaneState, process: ProcessRef | null, at = Date.now()): Stamp {
  const phase = phaseOf(state);
  const wasDismissed = stamp.phase === 'silent' && phase === AT_REST;
  return {
    // The clock orders the changes of different panes, and keeps the number growing even if the pane's file is lost.
    seq: phase === stamp.phase || wasDismissed ? stamp.seq : Math.max(stamp.seq + 1, at),
    phase,
    occupant: state.agent === null ? null : occupantAfter(stamp.occupant, process, at),
  };
}
