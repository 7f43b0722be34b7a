// Starts and stops each workspace's `run` command.
import { CodemuxError } from '../../../protocol/errors';
import { isSetUp, type ProjectCommands, type Run } from '../../../protocol/project-commands';
import { shellQuote } from '../../../protocol/text';
import type { Panes } from '../../panes/panes';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Projects } from './projects';
import type { ScriptPanes } from './script-panes';
import { WorkspaceJobs } from './workspace-jobs';

interface Parts {
  layout: LayoutStore;
  panes: Panes;
  projects: Projects;
  scriptPanes: ScriptPanes;
}

function acceptedRunCommand(found: ProjectCommands, top: string): string {
  if (found.state === 'faulty') throw new CodemuxError('refused', found.fault);
  if (found.state === 'none' || found.state === 'suggested' || !found.commands.run)
    throw new CodemuxError('not_found', `the project has no run command; add "run" to ${found.file}`);
  if (found.state === 'accepted') return found.commands.run;
  throw new CodemuxError('refused', `the commands in ${found.file} are not accepted`, {
    cli: `the user can review them in the window, or with codemux trust ${shellQuote(top)}`,
    window: 'review them first',
  });
}

export class Runs {
  private readonly jobs = new WorkspaceJobs((id) => this.follow(id));
  private readonly subscriptions: (() => void)[];

  constructor(private readonly parts: Parts) {
    const { layout, panes } = parts;
    const followAll = () => {
      for (const { id, run } of layout.current.workspaces) if (run?.running) this.follow(id);
    };
    this.subscriptions = [panes.updated.on((pane) => this.follow(pane.workspaceId)), layout.changed.on(followAll)];
    followAll();
  }

  start(id: string, { restart = false } = {}): Promise<Run> {
    const { layout, projects, scriptPanes } = this.parts;
    return this.jobs.run(id, async () => {
      const { path, run, setup } = workspaceIn(layout.current, id);
      if (run?.running && !restart) return run;
      if (!isSetUp(setup))
        throw new CodemuxError('refused', `the set-up of ${id} has not passed; let it finish, or skip it`);
      // Check that the new command may run before stopping the running server.
      const { top, found } = await projects.read(path);
      const command = acceptedRunCommand(found, top);
      await this.end(id);
      const pane = await scriptPanes.take(id, 'run', run?.pane_id);
      const started = this.store(id, { pane_id: pane.id, running: true });
      pane.tell('it was started again', { type: 'looked' });
      pane.setNote(null);
      await scriptPanes.start(pane, { name: 'run', text: command, cwd: top });
      return started;
    });
  }

  stop(id: string): Promise<Run | null> {
    return this.jobs.run(id, () => this.end(id));
  }

  close(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  private async end(id: string): Promise<Run | null> {
    const { layout, scriptPanes } = this.parts;
    const { run } = workspaceIn(layout.current, id);
    const pane = scriptPanes.find(run?.pane_id);
    if (!run?.running || !pane) return run;
    await scriptPanes.stop(pane);
    pane.setNote(null);
    return this.store(id, { ...run, running: false });
  }

  private follow(id: string): void {
    const { layout, scriptPanes } = this.parts;
    const run = layout.current.workspaces.find((workspace) => workspace.id === id)?.run;
    if (!run?.running || this.jobs.isBusy(id)) return;
    const pane = scriptPanes.find(run.pane_id);
    const outcome = pane?.commandOutcome ?? 'cut';
    if (outcome === 'running') return;
    this.store(id, { ...run, running: false });
    if (outcome === 'cut' || outcome.clean) return;
    if (outcome.interrupted) pane?.setNote(null);
    else pane?.tell('its run command failed', { type: 'turnFailed', cause: `The run command ${outcome.how}` });
  }

  private store(id: string, run: Run): Run {
    this.parts.layout.changeEvenIfUnsaved((draft) => {
      workspaceIn(draft, id).run = run;
    });
    return run;
  }
}
