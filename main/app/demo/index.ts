// `codemux demo`: creates a temporary home, runs the app in it, and removes the home.
import type { HomePaths } from '../../system/home';
import { descendantsOf, type ProcessRef, refOf, refreshProcesses } from '../../system/processes';
import type { RunningApp } from '../../system/rpc/control-client';
import { runIfKilled } from '../../system/watchdog';
import { cleanUp, waitForExit } from './clean-up';
import { makeHome, populateHome } from './home';
import { makeProjects } from './projects';
import { openWorkspaces, sendSecondPrompt } from './workspaces';

/** Quits the app whose home is $1, and removes the folder $2. */
const CLEAN_UP_AFTER_KILL = 'CODEMUX_HOME=$1 "$1/bin/codemux" quit --terminals; rm -rf "$2"';

interface DemoOptions {
  distFolder: string;
  /** Starts the app, as a child of this process. */
  launch(paths: HomePaths): Promise<RunningApp>;
  /** The address is null when there is a window. */
  onReady(paths: HomePaths, url: string | null): void;
}

/** Replaces this process's environment with the demo's, so that nothing it starts sees the user's home. */
export async function runDemo({ distFolder, launch, onReady }: DemoOptions): Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());

  const home = makeHome();
  const watchdog = runIfKilled(CLEAN_UP_AFTER_KILL, [home.paths.home, home.root]);
  let processes: ProcessRef[] = [];
  try {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, home.env);
    populateHome(home, distFolder);
    await makeProjects(home);
    signal.throwIfAborted();
    const app = await launch(home.paths);
    try {
      signal.throwIfAborted();
      const task = await openWorkspaces(home, app.client);
      await refreshProcesses();
      processes = descendantsOf(process.pid);
      const { url } = await app.client.call('app.open', {});
      signal.throwIfAborted();
      onReady(home.paths, url);
      // The visitor may have typed into that pane or closed it by then, and is left to it.
      sendSecondPrompt(app.client, task).catch(() => {});
      await waitForExit(refOf(app.pid), signal);
    } finally {
      app.close();
    }
  } catch (error) {
    // Ctrl+C also reaches whatever was being started, and that failure is not worth reporting.
    if (!signal.aborted) throw error;
  } finally {
    await cleanUp(home, distFolder, processes);
    watchdog?.cancel();
  }
}
