// Takes each workspace's set-up through its states. The state is stored in the layout, and the pane shows it as a status.
import { messageOf } from '../../../protocol/errors';
import { isSettingUp, isSetUp, SETUP_STATUSES, type Setup } from '../../../protocol/project-commands';
import { asDetail, asTitle } from '../../../protocol/text';
import type { Panes } from '../../panes/panes';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { Emitter } from '../../system/emitter';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Projects } from './projects';
import type { ScriptPanes } from './script-panes';
import { watchSilence } from './silence';
import { WorkspaceJobs } from './workspace-jobs';

const RUNNING = 'Setting up';

/** The state of a set-up that is due: `running`, but with no pane yet. It begins once its workspace is open. */
export const dueSetup = (): Setup => ({ state: 'running', message: RUNNING, since: Date.now(), pane_id: null });

interface Parts {
  layout: LayoutStore;
  panes: Panes;
  projects: Projects;
  scriptPanes: ScriptPanes;
}

export class Setups {
  /** Emits the id of a workspace whose set-up has changed. */
  readonly changed = new Emitter<string>();
  private readonly jobs = new WorkspaceJobs((id) => this.follow(id));
  /** For each set-up that runs, the function that stops watching its output. */
  private readonly watches = new Map<string, () => void>();
  private readonly lastOutputAt = new WeakMap<TerminalPane, number>();
  private readonly subscriptions: (() => void)[];

  constructor(private readonly parts: Parts) {
    const { layout, panes, projects } = parts;
    const followAll = () => {
      for (const id of new Set([...this.watches.keys(), ...this.unfinished()])) this.follow(id);
    };
    const startAccepted = () => {
      for (const id of this.unfinished()) void this.beginIf(id, (setup) => setup?.state === 'unaccepted');
    };
    this.subscriptions = [
      panes.updated.on((pane) => this.follow(pane.workspaceId)),
      layout.changed.on(followAll),
      projects.accepted.on(startAccepted),
    ];
    followAll();
    // The app may have been killed between a consent and the start.
    startAccepted();
  }

  of(id: string): Setup | null {
    return this.parts.layout.current.workspaces.find((workspace) => workspace.id === id)?.setup ?? null;
  }

  /** Starts a workspace's set-up. It is saved as due before this returns, so it still runs if the app is killed. */
  setUp(id: string): Promise<void> {
    if (isSettingUp(this.of(id))) return Promise.resolve();
    const begun = this.jobs.run(id, () => this.begin(id));
    this.set(id, 'running', RUNNING);
    return begun;
  }

  retry(id: string): Promise<void> {
    return this.beginIf(id, (setup) => !isSettingUp(setup));
  }

  stop(id: string): Promise<void> {
    return this.jobs.run(id, async () => {
      if (!isSettingUp(this.of(id))) return;
      await this.endCommand(id);
      this.set(id, 'failed', 'Set-up was stopped');
    });
  }

  skip(id: string): Promise<void> {
    return this.jobs.run(id, async () => {
      if (isSetUp(this.of(id))) return;
      const pane = await this.endCommand(id);
      this.set(id, 'skipped', 'Set-up was skipped', null);
      if (pane) await this.parts.scriptPanes.close(pane);
    });
  }

  close(): void {
    for (const stop of [...this.subscriptions, ...this.watches.values()]) stop();
  }

  private unfinished(): string[] {
    return this.parts.layout.current.workspaces.flatMap(({ id, setup }) => (isSetUp(setup) ? [] : id));
  }

  private paneOf(id: string): TerminalPane | undefined {
    return this.parts.scriptPanes.find(this.of(id)?.pane_id);
  }

  private async endCommand(id: string): Promise<TerminalPane | undefined> {
    const pane = this.paneOf(id);
    if (pane && isSettingUp(this.of(id))) await this.parts.scriptPanes.stop(pane);
    return pane;
  }

  /**
   * Starts a due set-up, but only in a worktree. A workspace whose worktree was deleted may reopen in the main
   * checkout, where a set-up runs only on request.
   */
  private beginDue(id: string): void {
    const isWorktree = workspaceIn(this.parts.layout.current, id).worktree_of !== null;
    if (isWorktree) void this.jobs.run(id, () => this.begin(id));
    this.store(id, isWorktree ? dueSetup() : null);
  }

  private beginIf(id: string, isDue: (setup: Setup | null) => boolean): Promise<void> {
    return this.jobs.run(id, async () => (isDue(this.of(id)) ? this.begin(id) : undefined));
  }

  /** Never rejects: whatever goes wrong is the set-up's failure. */
  private async begin(id: string): Promise<void> {
    const { layout, projects, scriptPanes } = this.parts;
    try {
      const { top, found } = await projects.read(workspaceIn(layout.current, id).path);
      const command = found.state === 'accepted' || found.state === 'unaccepted' ? found.commands.setup : undefined;
      if (!command && found.state !== 'faulty') {
        const last = this.paneOf(id);
        this.store(id, null);
        if (last) await scriptPanes.close(last);
        return;
      }
      const pane = await scriptPanes.take(id, 'setup', this.of(id)?.pane_id);
      if (command && found.state === 'accepted') {
        this.set(id, 'running', `${RUNNING}: ${asTitle(command)}`, pane.id);
        return await scriptPanes.start(pane, { name: 'setup', text: command, cwd: top });
      }
      if (found.state === 'faulty') this.fail(id, found.fault, pane.id);
      else this.set(id, 'unaccepted', 'Review the project’s commands, so that set-up can run', pane.id);
      if (!pane.isLive) await pane.start({ cwd: top });
    } catch (error) {
      this.fail(id, `Set-up could not start: ${messageOf(error)}`);
    }
  }

  /** Brings the stored state in line with the pane, and the pane's status in line with the state. */
  private follow(id: string): void {
    const setup = this.of(id);
    if (this.jobs.isBusy(id)) return;
    const pane = this.paneOf(id);
    const outcome = isSettingUp(setup) ? pane?.commandOutcome : undefined;
    this.watch(id, outcome === 'running' ? pane : undefined);
    if (!setup) return;
    if (!isSettingUp(setup) || outcome === 'running') this.showStatus(id);
    else if (!setup.pane_id) this.beginDue(id);
    else if (!pane || !outcome) this.set(id, 'failed', 'Set-up was stopped, because its pane was closed', null);
    else if (outcome === 'cut') this.fail(id, 'Set-up was cut off, because its terminal ended');
    else if (!outcome.clean) this.fail(id, `Set-up ${outcome.how}`);
    else {
      this.set(id, 'passed', 'Set-up has passed', null);
      this.parts.scriptPanes.discard(pane);
    }
  }

  private watch(id: string, pane: TerminalPane | undefined): void {
    if (!pane) {
      this.watches.get(id)?.();
      this.watches.delete(id);
    } else if (!this.watches.has(id)) {
      const setup = this.of(id);
      const usual = setup?.state === 'running' ? setup.message : RUNNING;
      const report = (silence: string | null, unchangedMs: number) => {
        if (this.of(id)?.state !== 'silent') this.lastOutputAt.set(pane, Date.now() - unchangedMs);
        if (!this.jobs.isBusy(id)) this.set(id, silence ? 'silent' : 'running', silence ?? usual);
      };
      this.watches.set(id, watchSilence(pane, report));
    }
  }

  private showStatus(id: string): void {
    const [setup, pane] = [this.of(id), this.paneOf(id)];
    if (!setup || !pane) return;
    const status = SETUP_STATUSES[setup.state];
    const since = (setup.state === 'silent' && this.lastOutputAt.get(pane)) || setup.since;
    const script = status ? { status, text: setup.message, since } : null;
    if (JSON.stringify(script) !== JSON.stringify(pane.state.script))
      pane.tell(asTitle(setup.message), { type: 'scriptChanged', script });
    if (pane.view().note) pane.setNote(null);
  }

  private fail(id: string, message: string, paneId?: string): void {
    this.set(id, 'failed', message, paneId);
    this.paneOf(id)?.tell('its set-up failed', { type: 'turnFailed', cause: asDetail(message) });
  }

  private set(id: string, state: Setup['state'], text: string, pane_id = this.of(id)?.pane_id ?? null): void {
    const before = this.of(id);
    const next = { state, message: asDetail(text), since: Date.now(), pane_id };
    const isSamePhase = before?.state === state || (isSettingUp(before) && isSettingUp(next));
    this.store(id, before && isSamePhase ? { ...next, since: before.since } : next);
    this.showStatus(id);
  }

  private store(id: string, setup: Setup | null): void {
    const { layout } = this.parts;
    const isOpen = layout.current.workspaces.some((workspace) => workspace.id === id);
    if (!isOpen || JSON.stringify(setup) === JSON.stringify(this.of(id))) return;
    layout.changeEvenIfUnsaved((draft) => {
      workspaceIn(draft, id).setup = setup;
    });
    this.changed.emit(id);
  }
}
