// The methods that show, accept and run a repository's commands.
import * as z from 'zod';
import { action, callerAndAgent, id, namedWorkspace, path, returning } from './method-parts';
import type { ProjectCommands, Run, Setup } from './project-commands';

export const projectMethods = {
  /** The commands of the repository that holds `path`. It runs nothing and writes nothing. */
  'project.commands': returning<ProjectCommands>()({ path }),
  /**
   * Accepts the commands that `project.commands` gave with this `digest`, and starts the set-ups that wait for them.
   * Suggested commands are saved as codemux.json first. It is refused if the commands have changed, or if an agent asks.
   */
  'project.trust': returning<ProjectCommands>()({ path, digest: id, ...callerAndAgent }),
  /** Takes back every consent that was given for the repository. */
  'project.distrust': action({ path }),
  /** Reads codemux.json again, and runs its `setup`. Gives null if it has none. */
  'setup.retry': returning<Setup | null>()(namedWorkspace),
  /** Ends a set-up that runs, which then counts as failed. */
  'setup.stop': returning<Setup | null>()(namedWorkspace),
  /** Ends a set-up that runs, and lets the agent start without it. */
  'setup.skip': returning<Setup | null>()(namedWorkspace),
  /** Starts the `run` command in its own pane. If it runs already, nothing is started, unless `restart` is set. */
  'run.start': returning<Run>()({ ...namedWorkspace, restart: z.boolean().optional() }),
  'run.stop': returning<Run | null>()(namedWorkspace),
};
