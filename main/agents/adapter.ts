import type { Happening, Report, SignalOf, Speaker } from '../status/signal';
import type { StatusRecord } from '../terminals/program-status';

export interface Hook {
  payload: Record<string, unknown>;
  env: Record<string, string>;
}

export interface Translation {
  /** The agent's own name for the event. */
  event: string;
  session: NonNullable<Speaker['session']>;
  happenings: Happening[];
  /** The agent's process, where it tells. */
  pid: number | null;
  /** What a command printed, which is how `codemux monitor` gets out of a sandbox. */
  output: string | null;
  /** The hook without prompts, commands or output, yet still meaning the same. */
  redacted: Hook;
}

export type Hint = SignalOf<'hinted'>['hint'];
/** `dialog` is any open menu, whether or not it asks something of the user. */
export type FileState = 'busy' | 'idle' | 'watching' | 'dialog';

/** Turns one agent's events into the reducer's words. It holds no state, and decides no status. */
export interface Adapter {
  /** Null for an event that it does not know. */
  hook(hook: Hook): Translation | null;
  /** The program's own report, where it means something other than what the protocol says. */
  rootReport(root: StatusRecord): Report;
  title(title: string): { hint: Hint | null; name: string | null };
  /** What the agent's own state file says of a session, if anything. */
  stateFile(pid: number, session: NonNullable<Speaker['session']>): FileState | null;
}
