// The steps from a workspace's finished work to its merge. The next one is derived from git's state each time.
import * as z from 'zod';
import type { Check } from './checks';
import { action, callerAndAgent, id, namedWorkspace, path, returning, text } from './method-parts';

const step = z.enum([
  'commit',
  'update',
  'merge',
  'push',
  'open_pull_request',
  'merge_pull_request',
  'close',
  // Asks the remote whether anything has changed there, such as that the branch was merged.
  'fetch',
  // Hands a conflict or a hook's failure to the agent.
  'send_to_agent',
  // Aborts a merge that has stopped half way.
  'abort',
]);
export type Step = z.infer<typeof step>;

/** How the work reaches its base: by a merge in the local repository, or through the remote. */
const route = z.enum(['local', 'remote']);
export type Route = z.infer<typeof route>;

export interface LandingAction {
  step: Step;
  route: Route;
  /** The button's text, such as `Merge into main`. */
  label: string;
  /** Why the step cannot be taken now, with the remedy. */
  blocker: string | null;
  /** The blocker is that the user has not seen all that would be merged. */
  unseen?: boolean;
  /** What the user must be told before the step. */
  warnings: string[];
  /** The suggested message of a commit or a pull request. Its first line is the title. */
  message?: string;
}

/** A new file that is not committed unless the user asks for it. A nested repository never is. */
export interface LeftOutFile {
  path: string;
  /** `secret` is a .env file, a private key, or a file that the main checkout has and ignores. */
  reason: 'secret' | 'huge' | 'repository';
}

export interface LandingFailure {
  /** The label of the step that failed. */
  label: string;
  /** The cause and the remedy. */
  message: string;
  /** The end of what git and its hooks printed. */
  output: string;
}

export interface Landing {
  workspace_id: string;
  /** `stopped`: on no branch, or in the middle of a merge or a rebase. `empty`: there is nothing to land. */
  state: 'stopped' | 'uncommitted' | 'committed' | 'pushed' | 'merged' | 'empty';
  /** Where the work stands, in one sentence. */
  summary: string;
  branch: string | null;
  /** Null on the base branch itself. */
  base: string | null;
  /** The address of the branch's open pull request. */
  url: string | null;
  next: LandingAction | null;
  /** The other steps that are possible now. */
  others: LandingAction[];
  /** Stands for the commit and the files that this describes. A step is refused once they have changed. */
  shown: string;
  /** The files that a commit would have. */
  files: string[];
  left_out: LeftOutFile[];
  check: Check['state'] | null;
  /** What a step is doing now, such as `Committing`. */
  running: string | null;
  /** Why the last step failed, until the commit or the files change. */
  failure: LandingFailure | null;
}

export interface StepResult {
  /** What was done. Null if the step is no longer a possible one, because the base has moved, say. */
  done: string | null;
  notes: string[];
  /** The pull request, or the page that the remote offered for making one. Always http or https. */
  url?: string;
  /** The agent that was sent a prompt. */
  pane_id?: string;
}

export const landingMethods = {
  /**
   * The workspace's next step, or null outside a repository. It writes nothing there and uses no network.
   * With `route`, it is refused if that route cannot be completed.
   */
  'landing.get': returning<Landing | null>()({ ...namedWorkspace, route: route.optional() }),
  /** Takes one of the steps that `landing.get` gave with this `shown`. It is refused if an agent asks. */
  'landing.step': returning<StepResult>()({
    workspace_id: id,
    step,
    route,
    shown: id,
    /** By default, the suggested one. */
    message: text.optional(),
    /** For `commit`: the paths of `left_out` that are to be committed after all. */
    include: z.array(path).max(10_000).optional(),
    /** For `open_pull_request`. */
    draft: z.boolean().optional(),
    /** For `close`: the `digest` of `workspace.risks`, if the user has agreed to remove the work that it lists. */
    unsaved: id.optional(),
    /**
     * The user's script asks. The files need not have been looked at in Changes, an update that fails is aborted, and the
     * step stops if the connection closes.
     */
    scripted: z.boolean().optional(),
    ...callerAndAgent,
  }),
  /** Interrupts the step that runs, such as a commit whose hook hangs. */
  'landing.stop': action({ workspace_id: id }),
};
