// A repository's own commands, from its codemux.json: the user's consent to them, set-up, Run and teardown.
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { isSetUp, type Run, type Setup } from '../../../protocol/project-commands';
import type { Git } from '../../git/git';
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import type { Emitter } from '../../system/emitter';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import type { ClosedList } from '../../workspaces/closed';
import { resolveFolder } from '../../workspaces/folders';
import type { LayoutStore } from '../../workspaces/layout-store';
import { workspaceOf } from '../../workspaces/workspace-of';
import type { Feature } from '../feature';
import { Consents } from './consents';
import { type Project, Projects } from './projects';
import { Runs } from './runs';
import { ScriptPanes } from './script-panes';
import { launchWithoutPane, type Script, type ScriptLaunch } from './script-shell';
import { dueSetup, Setups } from './setups';
import { Teardown } from './teardown';

export interface ScriptsService {
  /**
   * Starts the set-up below the workspace's active pane, or waits for consent. It does nothing if the project has no
   * `setup`. Resolves, and never rejects, once the set-up runs, waits or has failed.
   */
  setUp(workspaceId: string): Promise<void>;
  /** Resolves once the set-up has passed, was skipped or does not exist. It keeps waiting while the workspace is closed. */
  whenSetUp(workspaceId: string): Promise<void>;
  setupOf(workspaceId: string): Setup | null;
  /** Emits the id of the workspace. */
  setupChanged: Emitter<string>;
  /** Rejects with `not_found` if the project has no `run`, and with `refused` if that may not run yet. */
  run(workspaceId: string): Promise<Run>;
  /** Run only the text of the same reading that says `accepted`. */
  read(folder: string): Promise<Project>;
  /** The user has accepted some commands. */
  accepted: Emitter;
  /** How to start a command outside any pane, with the workspace's variables. */
  launchOf(workspaceId: string, script: Script): Promise<ScriptLaunch>;
}

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  layout: LayoutStore;
  panes: Panes;
  launcher: Launcher;
  git: Git;
  closed: ClosedList;
}

export function start({
  paths,
  notices,
  layout,
  panes,
  launcher,
  git,
  closed,
}: Dependencies): Feature & { scripts: ScriptsService } {
  const projects = new Projects(git, new Consents(path.join(paths.home, 'trusted-commands.json'), notices));
  const scriptPanes = new ScriptPanes({ layout, panes, closed, launcher });
  const setups = new Setups({ layout, panes, projects, scriptPanes });
  const runs = new Runs({ layout, panes, projects, scriptPanes });
  const teardown = new Teardown(projects, launcher);
  closed.removed.beforeRemoval = async (record) => {
    // The teardown and the removal undo the set-up, so it must run again if the workspace is reopened.
    closed.store.updateEvenIfUnsaved({ ...record, workspace: { ...record.workspace, setup: dueSetup() } });
    const problem = await teardown.run(record.workspace);
    if (problem) notices.add('error', problem);
    return problem ? [problem] : [];
  };

  const idOf = (request: Parameters<typeof workspaceOf>[1]) => workspaceOf({ layout, panes }, request).id;

  const onSetup = (action: 'retry' | 'stop' | 'skip') => async (request: Parameters<typeof idOf>[0]) => {
    const id = idOf(request);
    await setups[action](id);
    return setups.of(id);
  };

  const handlers: Partial<Handlers> = {
    'project.commands': async ({ path }) => (await projects.read(resolveFolder(path))).found,
    'project.trust': ({ path, digest, by_agent }) => {
      if (!by_agent) return projects.trust(resolveFolder(path), digest);
      throw new CodemuxError(
        'refused',
        'an agent or a script may not accept commands for the user; ask the user to review them in the window, or to run codemux trust',
      );
    },
    'project.distrust': ({ path }) => projects.distrust(resolveFolder(path)),
    'setup.retry': onSetup('retry'),
    'setup.stop': onSetup('stop'),
    'setup.skip': onSetup('skip'),
    'run.start': (request) => runs.start(idOf(request), request),
    'run.stop': (request) => runs.stop(idOf(request)),
  };

  const whenSetUp = (id: string) =>
    new Promise<void>((resolve) => {
      const check = () => {
        if (!layout.current.workspaces.some((one) => one.id === id && isSetUp(one.setup))) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = layout.changed.on(check);
      check();
    });

  return {
    handlers,
    stop: () => {
      setups.close();
      runs.close();
      teardown.close();
    },
    scripts: {
      setUp: (id) => setups.setUp(id),
      whenSetUp,
      setupOf: (id) => setups.of(id),
      setupChanged: setups.changed,
      run: (id) => runs.start(id),
      read: (folder) => projects.read(folder),
      accepted: projects.accepted,
      launchOf: (id, script) => launchWithoutPane(launcher, id, script),
    },
  };
}
