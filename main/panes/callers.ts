import { parseCaller } from '../../protocol/caller';
import type { Panes } from './panes';

/** Whether a command was run by an agent. Only an agent's commands name a session. */
export const isRunByAgent = (caller: string | undefined, panes: Panes): boolean =>
  !!(parseCaller(caller).session ?? panes.byCaller(caller)?.state.agent);
