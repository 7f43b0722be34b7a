// The list of features. They start in this order and stop in the reverse, so a feature can use only those above it.
// Each is imported on the line that starts it, so removing a feature means deleting its folder and that line.
import type { Feature } from '../features/feature';
import type { RunningFeatures } from './running-features';
import type { CoreServices } from './services';

/** The compiler checks each line against the parameter type of that feature's `start`. */
export async function startFeatures(core: CoreServices, features: RunningFeatures) {
  const start = async <Dependencies, Started extends Feature>(
    folder: Promise<{ start(deps: Dependencies): Started | Promise<Started> }>,
    deps: NoInfer<Dependencies>,
  ) => features.add(await (await folder).start(deps));

  await start(import('../features/application'), core);
  const { inbox } = await start(import('../features/questions'), core);
  const { attention, presence, needsYou, alerts } = await start(import('../features/attention'), { ...core, inbox });
  await start(import('../features/terminal-notices'), { ...core, inbox });
  const { scripts } = await start(import('../features/scripts'), core);
  const { turns } = await start(import('../features/turns'), core);
  const { checks } = await start(import('../features/checks'), { ...core, inbox, scripts, turns });
  const { conflicts } = await start(import('../features/conflicts'), core);
  const { undoNotes, isUndone } = await start(import('../features/undo'), { ...core, turns });
  await start(import('../features/tasks'), { ...core, scripts });
  const { ports } = await start(import('../features/ports'), { ...core, presence });
  const { pullRequests } = await start(import('../features/pull-requests'), { ...core, inbox, presence });
  await start(import('../features/workspaces'), {
    ...core,
    attention,
    ports,
    pullRequests,
    scripts,
    checks,
    conflicts,
  });
  await start(import('../features/panes'), { ...core, attention, undoNotes });
  await start(import('../features/terminals'), { ...core, attention });
  await start(import('../features/chat'), { ...core, attention, undoNotes });
  const { browserViewers } = await start(import('../features/browser-view'), { ...core, presence });
  const { browserLive } = await start(import('../features/browser-live'), { ...core, browserViewers });
  await start(import('../features/browser-pointing'), core);
  await start(import('../features/closed'), core);
  await start(import('../features/session-move'), core);
  const { lastReply } = await start(import('../features/history'), core);
  await start(import('../features/worktrees'), core);
  await start(import('../features/status'), core);
  await start(import('../features/limits'), { ...core, inbox });
  await start(import('../features/integrations'), core);
  await start(import('../features/answering'), core);
  await start(import('../features/changes'), { ...core, turns });
  await start(import('../features/landing'), { ...core, turns, isUndone, checks, pullRequests });
  await start(import('../features/browser'), { ...core, browserLive, browserViewers });
  await start(import('../features/browser-actions'), { ...core, browserLive });
  await start(import('../features/editor'), core);
  await start(import('../features/drafts'), core);
  await start(import('../features/herdr'), { ...core, attention });
  await start(import('../features/openclaw'), { ...core, inbox });
  const { remote } = await start(import('../features/remote'), { ...core, lastReply });
  await start(import('../features/push'), { ...core, inbox, presence, remote });

  // The desktop app shows these as the system's notifications and the dock's badge.
  return { attention, needsYou, alerts };
}
