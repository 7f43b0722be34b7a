// The methods that run a workspace's check, and that read and pass on its output.
import * as z from 'zod';
import type { Check, CheckOutput } from './checks';
import { namedWorkspace, returning } from './method-parts';

export const checkMethods = {
  /**
   * Runs the project's `check`, or joins a run on the same files. With `wait`, it sends the output as `check.printed`
   * events and gives the verdict, and a run that nobody else asked for is stopped if the caller disconnects.
   */
  'check.run': returning<Check>()({ ...namedWorkspace, wait: z.boolean().optional() }),
  /** Ends the check that waits or runs. Gives null for a workspace that was never checked. */
  'check.stop': returning<Check | null>()(namedWorkspace),
  /** The output of the check that runs, or else of the run that the workspace's `check` is about. */
  'check.output': returning<CheckOutput | null>()(namedWorkspace),
  /** Sends a failed check's output to the agent whose turn it followed, or else to the workspace's latest agent. */
  'check.send': returning<{ pane_id: string }>()(namedWorkspace),
};
