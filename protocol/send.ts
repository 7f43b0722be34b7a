import type { BusEntry } from './status';

/** How a turn that was waited for has ended. `unknown`: the agent has gone silent in it. */
export type SendOutcome = 'finished' | 'failed' | 'interrupted' | 'needs_user' | 'unknown';

/** `outcome` is there only after a wait. */
export type SendResult = BusEntry & { outcome?: SendOutcome };
