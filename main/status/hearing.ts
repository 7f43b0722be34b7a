// Tracks whether any of the agent's events reach Codemux. If an expected event does not arrive, the status becomes
// `unknown`.
import type { Fault } from '../../protocol/integrations';
import type { TimedSignal } from './signal';
import { type Hearing, NOT_YET_HEARD, type PaneState } from './state';

/** An agent without hooks may still send a program-status report, which it does this soon after it starts. */
const FIRST_REPORT_MS = 3000;

/** A hook, a report, or the title of an agent that shows every change of state in its title. */
const isFromAgent = (signal: TimedSignal): boolean =>
  signal.from ? signal.type !== 'arrived' : signal.type === 'hinted' && ['working', 'ready'].includes(signal.hint);

const expectBy = (hearing: Hearing, at: number): Hearing =>
  hearing.overdue ? hearing : { ...hearing, dueAt: Math.min(at, hearing.dueAt ?? Infinity) };

function hearingAfter(state: PaneState, signal: TimedSignal): Hearing {
  const { hearing } = state;
  if (isFromAgent(signal))
    return { ...hearing, lastWord: 'current', dueAt: null, overdue: false, wereMissed: undefined };
  // With no known agent, nothing else would end the doubt about lost events.
  const endsDoubt = hearing.wereMissed && (signal.type === 'keyed' || signal.type === 'dismissed');
  if (state.agent === null) return endsDoubt ? NOT_YET_HEARD : hearing;
  switch (signal.type) {
    case 'keyed':
      return signal.key === 'enter' ? { ...hearing, lastWord: 'outdated' } : hearing;
    case 'dismissed':
      return state.silent || hearing.wereMissed ? { ...hearing, lastWord: 'outdated', wereMissed: undefined } : hearing;
    case 'hooksChecked': {
      const checked = { ...hearing, hookFault: signal.fault };
      const isHeard = state.session || state.report || hearing.lastWord === 'current';
      return signal.silences && !isHeard ? expectBy(checked, signal.at + FIRST_REPORT_MS) : checked;
    }
    case 'promptTaken':
      return expectBy({ ...hearing, lastWord: 'outdated' }, signal.at + signal.heardWithinMs);
    case 'clockSet':
      return hearing.dueAt === null ? hearing : { ...hearing, dueAt: hearing.dueAt + signal.ms };
    case 'tick':
      return signal.at >= (hearing.dueAt ?? Infinity) ? { ...hearing, dueAt: null, overdue: true } : hearing;
    default:
      return hearing;
  }
}

export function trackHearing(state: PaneState, signal: TimedSignal): PaneState {
  const hearing = hearingAfter(state, signal);
  return hearing === state.hearing ? state : { ...state, hearing };
}

/** Why no event has come from the agent, and how to mend that. Null unless an event is overdue or was lost. */
export function unheardFault({ hearing, agent, suspended }: PaneState): Fault | null {
  if (hearing.wereMissed)
    return { cause: 'More events came while Codemux was away than it could keep.', remedy: 'Look at its terminal.' };
  if (!hearing.overdue || suspended) return null;
  return (
    hearing.hookFault ?? {
      cause: `No event has come from ${agent}.`,
      remedy:
        'Check its hooks in Integrations or with `codemux doctor`, and restart it without options that turn them off.',
    }
  );
}
