// The conflicts that a workspace's work would have if it were merged now.

export interface Conflict {
  /** The base branch, such as `main` or `origin/main`, or the branch of the other workspace. */
  branch: string;
  /** The other workspace. Null for a conflict with the base. */
  workspace_id: string | null;
  /** The first of the files in conflict, from the top of the repository. */
  files: string[];
  /** How many files are in conflict. */
  total: number;
}

/** Conflicts with the base come first. A workspace that has none is absent. */
export type ConflictsByWorkspace = Record<string, Conflict[]>;
