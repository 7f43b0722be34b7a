// Describes a workspace's landing, and takes its steps: one at a time in each checkout, and only on what was shown.
import { CodemuxError, windowMessageOf } from '../../../protocol/errors';
import type { Landing, LandingAction, Route, Step, StepResult } from '../../../protocol/landing';
import type { Params } from '../../../protocol/methods';
import { Emitter } from '../../system/emitter';
import { Queue } from '../../system/queue';
import type { StoredMap } from '../../system/stored-map';
import type { Workspace } from '../../workspaces/layout';
import type { WindowLayout } from '../../workspaces/window-sessions';
import { commandRunner } from './command';
import { isAboutMessage, StepFailure } from './failures';
import type { Failed } from './last-failures';
import { planOf, routesOf } from './plan';
import { type Position, readPosition } from './position';
import type { Services } from './services';
import type { Situation } from './step';
import { STEPS } from './steps';
import { baseBlocker } from './steps/merge';

/** A hook may run a test suite, but a script must not wait for ever on one that hangs. */
const TIME_LIMIT_MINUTES = 30;
const AGENT_WORKING =
  'an agent is working in this folder; wait for its turn to end, or dismiss its status if it has gone silent';

interface Running {
  activity: string;
  controller: AbortController;
  ended: Promise<unknown>;
}

/** A failure is out of date once the commit or the files change, or the branch is merged some other way. */
const stateOf = ({ shown, mergedInto }: Position) => `${shown} ${mergedInto ?? ''}`;

export class Landings {
  /** Emits a workspace's id when one of its steps begins or ends. */
  readonly changed = new Emitter<string>();
  /** By the top of the checkout, which several workspaces may share. */
  private readonly running = new Map<string, Running>();
  /** Merges into a base take turns, so that each sees where the last one left it. */
  private readonly merges = new Map<string, Queue>();

  constructor(
    private readonly services: Services,
    private readonly failures: StoredMap<Failed>,
  ) {}

  /** `required` is the route that a script has chosen. */
  async describe(workspace: Workspace, required?: Route): Promise<Landing | null> {
    const position = await readPosition(this.services, workspace);
    if (!position) return null;
    if (required) await this.checkRoute(position, required);
    const routes = required ? [required] : routesOf(position);
    const actions = await this.actionsOf(position, routes, !!required);
    const { state, summary, next } = planOf(position, routes[0] ?? 'local');
    const { snapshot, branch, base, pullRequest, shown, uncommitted, repository } = position;
    return {
      workspace_id: workspace.id,
      state,
      summary: snapshot ? summary : 'An agent is working',
      branch,
      base: base?.branch ?? null,
      url: pullRequest?.url ?? null,
      next: next ? (actions[0] ?? null) : null,
      others: actions.slice(next ? 1 : 0),
      shown,
      files: uncommitted.files,
      left_out: uncommitted.leftOut,
      check: position.check,
      running: this.running.get(repository.root)?.activity ?? null,
      failure: this.failedAt(position)?.failure ?? null,
    };
  }

  /** `gone` says that the client has gone. */
  async take(
    workspace: Workspace,
    request: Params<'landing.step'>,
    layout: WindowLayout,
    gone: AbortSignal,
  ): Promise<StepResult> {
    const location = await this.services.git.locate(workspace.path);
    const root = location?.top;
    if (!root) throw new CodemuxError('not_found', `${workspace.id} is not in a git repository`);
    const other = this.running.get(root);
    if (other)
      throw new CodemuxError('refused', `another step is under way (${other.activity}); wait for it, or stop it`);

    const controller = new AbortController();
    const onGone = () => controller.abort('was stopped');
    const timer = setTimeout(
      () => controller.abort(`took over ${TIME_LIMIT_MINUTES} minutes`),
      TIME_LIMIT_MINUTES * 60_000,
    );
    if (request.scripted) gone.addEventListener('abort', onGone);
    const attempt = () => this.attempt(workspace, request, layout, controller.signal);
    const result = request.step === 'merge' ? this.mergesIn(location.commonFolder).run(attempt) : attempt();
    this.running.set(root, { activity: STEPS[request.step].activity, controller, ended: result.catch(() => {}) });
    this.changed.emit(workspace.id);
    try {
      return await result;
    } finally {
      clearTimeout(timer);
      gone.removeEventListener('abort', onGone);
      this.running.delete(root);
      this.changed.emit(workspace.id);
    }
  }

  /** Resolves once the step has ended, and has cleaned up. */
  async stop(workspace: Workspace): Promise<void> {
    await interrupt(this.running.get((await this.services.git.locate(workspace.path))?.top ?? ''));
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.running.values()].map(interrupt));
  }

  private async attempt(
    workspace: Workspace,
    request: Params<'landing.step'>,
    layout: WindowLayout,
    signal: AbortSignal,
  ): Promise<StepResult> {
    const { step, route, shown, scripted = false } = request;
    const position = await readPosition(this.services, workspace);
    if (position && !position.snapshot) throw new CodemuxError('refused', AGENT_WORKING);
    if (position?.shown !== shown) {
      throw new CodemuxError(
        'refused',
        'the files or the commits have changed since they were shown; look at them, and try again',
      );
    }
    // A fetch changes nothing that the user has, so it needs no place in the plan.
    const isPossible = step === 'fetch' ? !!position.pushed : this.stepsOf(position, route).includes(step);
    if (!isPossible) return { done: null, notes: [] };
    const situation = this.situationOf(position, route, scripted);
    const { label, blocker, message = '' } = await actionOf(step, situation);
    if (blocker) throw new CodemuxError('refused', blocker);

    try {
      const run = commandRunner(this.services.git, signal);
      const result = await STEPS[step].take({
        ...situation,
        request,
        message: request.message ?? message,
        run,
        signal,
        layout,
      });
      if (this.failures.get(workspace.id)) this.failures.set(workspace.id, undefined);
      return { notes: [], ...result };
    } catch (error) {
      // A hook's failure must still be there to send, once the agent is ready.
      if (step !== 'send_to_agent') await this.remember(workspace, label, error);
      throw error;
    }
  }

  private async remember(workspace: Workspace, label: string, error: unknown): Promise<void> {
    const outcome = error instanceof StepFailure ? error.outcome : null;
    const failure = { label, message: windowMessageOf(error), output: outcome?.output ?? '' };
    // A hook may have rewritten files before it failed.
    const after = await readPosition(this.services, workspace).catch(() => null);
    if (after) this.failures.set(workspace.id, { state: stateOf(after), failure, hook: outcome?.hook ?? null });
  }

  private failedAt(position: Position): Failed | null {
    const failed = this.failures.get(position.workspace.id);
    return failed?.state === stateOf(position) ? failed : null;
  }

  /** The steps of all these routes, each once. Only an update can differ between two routes. */
  private async actionsOf(position: Position, routes: Route[], isScripted: boolean): Promise<LandingAction[]> {
    const actions: LandingAction[] = [];
    for (const route of routes) {
      for (const step of this.stepsOf(position, route)) {
        if (step !== 'update' && actions.some((other) => other.step === step)) continue;
        const action = await actionOf(step, this.situationOf(position, route, isScripted));
        if (!actions.some(({ label }) => label === action.label)) actions.push(action);
      }
    }
    return actions;
  }

  /** The next step first, if there is one. */
  private stepsOf(position: Position, route: Route): Step[] {
    const { next, others } = planOf(position, route);
    const steps = [next ?? [], others].flat();
    const hook = this.failedAt(position)?.hook;
    return hook && !isAboutMessage(hook) ? [...steps, 'send_to_agent'] : steps;
  }

  private situationOf(position: Position, route: Route, isScripted: boolean): Situation {
    return { ...position, services: this.services, route, isScripted, failed: this.failedAt(position) };
  }

  /** Refuses, before a script's first step, what would stop its last one. */
  private async checkRoute(position: Position, route: Route): Promise<void> {
    const { snapshot, own, base, pushed, pullRequest, mergedInto } = position;
    const refuse = (reason: string) => new CodemuxError('refused', reason);
    if (!snapshot) throw refuse(AGENT_WORKING);
    if (!own || (mergedInto && position.uncommitted.files.length === 0)) return;
    if (route === 'remote' && !pushed)
      throw refuse('the repository has no remote; add one with git remote add, or leave out --pr');
    if (route === 'remote' && !base) {
      throw refuse(
        `${own.branch} is a base branch, and a pull request needs one of its own; make one with git switch -c NAME`,
      );
    }
    if (route === 'remote') return;
    if (pullRequest)
      throw refuse(`the branch has the open pull request #${pullRequest.number}; add --pr to push to it`);
    const blocker = await baseBlocker(this.situationOf(position, route, true));
    if (blocker) throw refuse(blocker);
  }

  private mergesIn(repository: string): Queue {
    const queue = this.merges.get(repository) ?? new Queue();
    this.merges.set(repository, queue);
    return queue;
  }
}

async function interrupt(running: Running | undefined): Promise<void> {
  running?.controller.abort('was stopped');
  await running?.ended;
}

async function actionOf(step: Step, situation: Situation): Promise<LandingAction> {
  const action = {
    step,
    route: situation.route,
    blocker: null,
    warnings: [],
    ...(await STEPS[step].preview(situation)),
  };
  return situation.snapshot ? action : { ...action, blocker: AGENT_WORKING };
}
