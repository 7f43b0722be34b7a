// The pull request of each workspace's branch, as GitHub last described it.
import * as z from 'zod';
import { action, callerAndAgent, id, returning } from './method-parts';
import { FEEDBACK } from './pull-request-notices';

export interface PullRequestChecks {
  state: 'pending' | 'passed' | 'failed';
  total: number;
  pending: number;
  /** The names of the checks that failed. */
  failed: string[];
  /** They ran on an older commit than the one that the workspace has. */
  outdated: boolean;
}

export interface PullRequest {
  state: 'open' | 'merged' | 'closed';
  number: number;
  url: string;
  title: string;
  draft: boolean;
  /** The branch that it merges into. */
  base: string;
  /** Its newest commit on GitHub. */
  head_commit: string;
  /** GitHub cannot merge it, because it conflicts with its base. */
  conflicts: boolean;
  /** It waits in a merge queue. */
  queued: boolean;
  /** Null if `head_commit` has no checks. */
  checks: PullRequestChecks | null;
  review: 'approved' | 'changes_requested' | 'required' | null;
  /** How many of other people's comments are not resolved, answered or sent to the agent. */
  comments: number;
  /** How many of the branch's commits have not been pushed. */
  unpushed: number;
}

/** Why GitHub could not be asked. */
export interface GitHubProblem {
  kind: 'no_gh' | 'old_gh' | 'signed_out' | 'offline' | 'rate_limited' | 'sso' | 'not_github' | 'failed';
  /** The cause and the remedy. */
  message: string;
}

/** `none` means that GitHub has no pull request for the branch, or that HEAD is detached. Until then, it is `unknown`. */
export type PullRequestStatus = (PullRequest | { state: 'none' | 'unknown' }) & {
  /** When GitHub gave this answer, in Unix milliseconds. */
  checked_at: number | null;
  /** Set if the latest attempt to ask failed. The other fields then hold the last answer. */
  problem: GitHubProblem | null;
};

/** It has only the workspaces of the projects that GitHub is asked about. */
export type PullRequestsByWorkspace = Record<string, PullRequestStatus>;

export const pullRequestMethods = {
  /** Whether the workspace's branch is pushed to a GitHub host. It does not run gh, or use the network. */
  'pull_request.available': returning<{ available: boolean }>()({ workspace_id: id }),
  /** Starts or stops asking GitHub about the workspace's project. An agent may not start it. */
  'pull_request.watch': action({ workspace_id: id, enabled: z.boolean(), ...callerAndAgent }),
  /** Asks GitHub now. Gives null, and asks nothing, if the project is not watched. */
  'pull_request.refresh': returning<PullRequestStatus | null>()({ workspace_id: id }),
  /** Sends the logs of the failed checks, or the comments that wait for the user, to the workspace's agent. */
  'pull_request.send': returning<{ pane_id: string }>()({ workspace_id: id, feedback: z.enum(FEEDBACK) }),
};
