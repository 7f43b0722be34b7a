// The state of a workspace's check: the `check` command of its codemux.json, and its verdict on the workspace's files.

const CHECK_STATES = ['running', 'passed', 'failed', 'stale'] as const;

const CHECK_REASONS = [
  // While `running`: it waits for the set-up or for another check, or it has printed nothing for a while.
  'waiting',
  'silent',
  // While `stale`: files changed after the run or during it, the user stopped it, it needs consent, or it cannot start.
  'changed',
  'changed_during',
  'stopped',
  'unaccepted',
  'not_started',
] as const;

export interface Check {
  /** `passed` and `failed` are about exactly the files that are there now. `stale` means that those have no verdict. */
  state: (typeof CHECK_STATES)[number];
  reason: (typeof CHECK_REASONS)[number] | null;
  /** One sentence for the user. */
  message: string;
  /** When it began to wait or to run, or else when it ended, in Unix milliseconds. */
  since: number;
}

/** A workspace that was never checked is absent. */
export type ChecksByWorkspace = Record<string, Check>;
