// The state of a workspace's check: the `check` command of its codemux.json, and its verdict on the workspace's files.

export const CHECK_STATES = ['running', 'passed', 'failed', 'stale'] as const;

export const CHECK_REASONS = [
  // While `running`: it waits for another workspace's check, or it has printed nothing for a while.
  'waiting',
  'silent',
  // While `stale`: files changed after the run or during it, or it waits for the end of a turn or of the set-up.
  'changed',
  'changed_during',
  'postponed',
  // Also while `stale`: it was stopped, it needs the user's consent, or a fault keeps it from giving a verdict.
  'stopped',
  'unaccepted',
  'fault',
] as const;

export interface Check {
  /** `passed` and `failed` are about exactly the files that are there now. `stale` means that those have no verdict. */
  state: (typeof CHECK_STATES)[number];
  reason: (typeof CHECK_REASONS)[number] | null;
  /** A sentence or two for the user. */
  message: string;
  /** When it began to wait or to run, or else when it ended, in Unix milliseconds. */
  since: number;
  /** The command failed, and `check.send` sends its output. Also true while `stale`, if files changed during that run. */
  can_send: boolean;
}

/** A workspace that was never checked is absent. */
export type ChecksByWorkspace = Record<string, Check>;

export interface CheckOutput {
  command: string;
  /** The end of what it printed, without escape sequences. */
  text: string;
}
