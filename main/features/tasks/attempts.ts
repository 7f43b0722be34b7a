// Takes each attempt from its new pane to its agent's first turn: holds the pane during the set-up, and then starts the
// agent with the prompt, once. All of it follows from saved state, so it goes on after a restart or a reopening.
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { isSetUp, type Setup } from '../../../protocol/project-commands';
import { asDetail } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import { type AnyPane, asTerminal } from '../../panes/kinds';
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import { runningInPanes } from '../../panes/running';
import type { SignalOf } from '../../status/signal';
import { isFolder } from '../../system/files';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { ScriptsService } from '../scripts';
import { planLaunch } from './agent-launch';
import type { TaskRecords } from './records';
import { watchForStalledStart } from './stalled-start';

type HeldStatus = SignalOf<'promptHeld'>['status'];

const STATUS_DURING: Record<Setup['state'], HeldStatus> = {
  ...{ unaccepted: 'permission', failed: 'error', silent: 'unknown' },
  ...{ running: 'working', passed: 'working', skipped: 'working' },
};

interface Parts {
  panes: Panes;
  layout: LayoutStore;
  launcher: Launcher;
  manifests: Manifests;
  scripts: ScriptsService;
  records: TaskRecords;
}

export class Attempts {
  /** For each open pane, a promise that resolves once its attempt waits for the set-up or has started its agent. */
  private readonly begun = new WeakMap<AnyPane, Promise<void>>();
  /** The panes whose set-up has been asked for, and whose agent may start as soon as that is over. */
  private readonly waiting = new Set<AnyPane>();
  private readonly subscriptions: (() => void)[];

  constructor(private readonly parts: Parts) {
    const { panes, layout, scripts } = parts;
    this.subscriptions = [
      layout.changed.on(() => this.adoptNewPanes()),
      scripts.setupChanged.on(() => {
        for (const pane of [...this.waiting]) void this.followSetup(pane);
      }),
      panes.updated.on((pane) => this.forgetIfTaken(pane)),
      panes.aboutToClose.on((pane) => this.waiting.delete(pane)),
    ];
    this.adoptNewPanes();
  }

  /** Resolves once the pane waits for its set-up, or its agent has been started. Returns the pane's note, if any. */
  async whenBegun(paneId: string): Promise<string[]> {
    const pane = this.parts.panes.find(paneId);
    if (pane) await this.begun.get(pane);
    const note = pane?.view().note;
    return note ? [note] : [];
  }

  /** Starts the agent again, with the prompt that it did not take. */
  async retry(pane: AnyPane): Promise<void> {
    const [job] = pane.kind === 'terminal' ? await runningInPanes([pane]) : [];
    if (pane.state.firstPrompt?.phase !== 'unused' || !this.parts.records.attemptIn(pane.terminalId)) {
      throw new CodemuxError('refused', `${pane.id} has no prompt that its agent failed to take`);
    }
    if (job) throw new CodemuxError('refused', `${job} runs in ${pane.id}; end it first`);
    await this.launch(pane);
    const { phase, detail } = pane.view().first_prompt ?? {};
    if (phase === 'unused') throw new CodemuxError('unavailable', detail ?? '');
  }

  stop(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  private adoptNewPanes(): void {
    for (const pane of this.parts.panes.all()) {
      if (this.begun.has(pane)) continue;
      // Starting a set-up changes the layout, which calls this again.
      this.begun.set(pane, Promise.resolve());
      this.begun.set(
        pane,
        this.begin(pane).catch((error) => this.giveUp(pane, messageOf(error))),
      );
    }
  }

  private async begin(pane: AnyPane): Promise<void> {
    const { records, layout, scripts } = this.parts;
    const { attempt } = records.attemptIn(pane.terminalId) ?? {};
    if (!attempt) return this.release(pane);
    if (attempt.launched) {
      if (pane.isHeld) throw new Error('Codemux stopped, or the pane was closed, just as it was starting');
      return this.forgetIfTaken(pane);
    }
    if (pane.state.firstPrompt?.phase === 'unused') return;
    if (!pane.isHeld) this.hold(pane, 'working', 'Preparing the workspace');
    // The layout's other listeners come first, and a reopened pane is not ready before they have run.
    await null;
    if (pane.closed) return;
    const { id, worktree_of } = workspaceIn(layout.current, pane.workspaceId);
    if (worktree_of && !scripts.setupOf(id)) await scripts.setUp(id);
    if (pane.closed) return;
    this.waiting.add(pane);
    await this.followSetup(pane);
  }

  private async followSetup(pane: AnyPane): Promise<void> {
    const setup = this.parts.scripts.setupOf(pane.workspaceId);
    if (setup && !isSetUp(setup)) return this.hold(pane, STATUS_DURING[setup.state], setup.message);
    if (this.waiting.delete(pane)) await this.launch(pane);
  }

  private hold(pane: AnyPane, status: HeldStatus, detail: string): void {
    const { agent = '' } = this.parts.records.attemptIn(pane.terminalId)?.attempt ?? {};
    pane.tell('its task is being prepared', { type: 'promptHeld', agent, status, detail: asDetail(detail) });
  }

  /** Never rejects. After a failure, the pane says why and offers another try. */
  private async launch(pane: AnyPane): Promise<void> {
    const { records, layout, scripts } = this.parts;
    const found = records.attemptIn(pane.terminalId);
    if (!found || pane.closed) return;
    const { task, attempt } = found;
    try {
      this.hold(pane, 'working', `Starting ${attempt.agent}`);
      const cwd = workspaceIn(layout.current, pane.workspaceId).path;
      // A terminal would start in the home folder instead, and the agent would work on the prompt there.
      if (!isFolder(cwd)) throw new Error(`${cwd} is gone`);
      const { command, chatChoice } = await planLaunch(this.parts, attempt, task, cwd);
      if (pane.closed) return;
      this.saveAsLaunched(pane);
      const starting =
        pane.kind === 'chat'
          ? pane.startWith({ cwd, prompt: task.prompt }, chatChoice)
          : asTerminal(pane).replaceShell({ cwd, command, prompt: task.prompt });
      const started = starting.then(
        () => {
          if (!task.prompt) pane.tell('its agent has started', { type: 'promptDropped' });
          else if (pane.kind === 'terminal') void watchForStalledStart(pane);
        },
        (error) => this.giveUp(pane, messageOf(error)),
      );
      // A chat's agent may take many seconds to answer, and its pane shows that.
      if (pane.kind === 'terminal') await started;
    } catch (error) {
      return this.giveUp(pane, messageOf(error));
    }
    if (!task.run || pane.closed) return;
    await scripts
      .run(pane.workspaceId)
      .catch((error) => pane.setNote(`The run command was not started: ${messageOf(error)}`));
  }

  /** Throws if the record cannot be saved. The agent must not start then, or a restart would start it a second time. */
  private saveAsLaunched({ terminalId }: AnyPane): void {
    const { records } = this.parts;
    const { task, attempt } = records.attemptIn(terminalId) ?? {};
    if (!task) throw new Error('its prompt was discarded');
    records.save({
      ...task,
      attempts: task.attempts.map((one) => (one === attempt ? { ...one, launched: true } : one)),
    });
  }

  private async giveUp(pane: AnyPane, cause: string): Promise<void> {
    if (pane.closed) return;
    const detail = asDetail(`${pane.state.firstPrompt?.agent} did not get its prompt: ${cause.replace(/\.?$/, '.')}`);
    pane.tell('its agent could not be started', { type: 'promptNotGiven', cause: detail });
    await startShell(pane);
  }

  /** A pane whose prompt was discarded while it was closed becomes an ordinary pane. */
  private async release(pane: AnyPane): Promise<void> {
    if (!pane.state.firstPrompt) return;
    pane.tell('its prompt was discarded', { type: 'promptDropped' });
    await startShell(pane);
  }

  private forgetIfTaken(pane: AnyPane): void {
    const { records } = this.parts;
    // A new pane may get a signal, such as that the user views it, before its `firstPrompt` is set.
    if (!this.begun.has(pane) || pane.state.firstPrompt || pane.closed) return;
    const found = records.attemptIn(pane.terminalId);
    if (!found) return;
    const attempts = found.task.attempts.filter((other) => other !== found.attempt);
    if (attempts.length === 0) records.remove(found.task.id);
    else records.update(found.task.id, { attempts, taken: true });
  }
}

async function startShell(pane: AnyPane): Promise<void> {
  // A shell that cannot start shows its own cause in the pane.
  if (pane.kind === 'terminal' && !pane.isLive) await pane.restart().catch(() => {});
}
