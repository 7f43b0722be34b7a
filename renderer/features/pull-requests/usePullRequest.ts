import { hookByWorkspace } from '../machine/by-workspace';

/** Undefined for a workspace whose project GitHub is not asked about. */
export const usePullRequest = hookByWorkspace(({ pull_requests }) => pull_requests);
