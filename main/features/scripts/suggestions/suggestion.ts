import type { Scripts } from '../../../../protocol/project-commands';

export interface Suggestion {
  /** The files that the commands are derived from, for the user. */
  source: string;
  commands: Scripts;
  notes: string[];
}
