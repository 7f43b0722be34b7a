import { hookByWorkspace } from '../machine/by-workspace';

/** Undefined for a workspace that was never checked. */
export const useCheck = hookByWorkspace(({ checks }) => checks);
