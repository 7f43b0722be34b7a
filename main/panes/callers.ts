import { parseCaller } from '../../protocol/caller';
import type { Panes } from './panes';

/** Whether a command was run by an agent. Only an agent's commands name a session. */
export const isRunByAgent = ({ caller, by_agent }: { caller?: string; by_agent?: boolean }, panes: Panes): boolean =>
  !!by_agent || !!(parseCaller(caller).session ?? panes.byCaller(caller)?.state.agent);
