// Handles hooks that wait for the user's decision. Each was first delivered like any other hook, so its request is
// already in the agent's status.

import { createHash } from 'node:crypto';
import type { Params } from '../../../protocol/methods';
import { DEFINITIONS, definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import type { Payload } from '../../agents/shared/payload';
import type { Exchange, RequestReader } from '../../agents/shared/request-reader';
import type { Panes } from '../../panes/panes';
import { checkAsking } from '../../panes/questions/checks';
import type { Questions } from '../../panes/questions/questions';
import { refOf } from '../../system/processes';
import type { Terminals } from '../../terminals/types';
import type { Attribution } from '../attribution/attribution';
import type { HookRouter } from '../attribution/hook-router';
import type { LiveBus } from '../bus/live-bus';
import { busLocation } from './bus-location';
import { HookWait } from './hook-wait';
import { type AgentLocation, isOpen, openRequestOf } from './location';
import { movingLocation } from './moving-location';
import { paneLocation } from './pane-location';

export interface Dependencies {
  router: HookRouter;
  attribution: Attribution;
  panes: Panes;
  bus: LiveBus;
  manifests: Manifests;
  questions: Questions;
  terminals: Pick<Terminals, 'caughtUp'>;
}

/**
 * A question expires this long before the agent gives up on its hook, so that no answer is accepted too late to
 * deliver.
 */
const MARGIN_MS = 5000;
/** A hook that has taken this long to reach a running app found it frozen. */
const FROZEN_MS = 3000;

/**
 * Reads the questions in an agent's request. Returns null if the request cannot be read, or cannot be shown in full.
 */
async function exchangeIn(
  reader: RequestReader,
  payload: Payload,
  { request }: AgentLocation,
): Promise<Exchange | null> {
  try {
    const exchange = await reader.read(payload, request.question.text, request.pid);
    exchange?.askings.forEach(checkAsking);
    return exchange?.askings.length && exchange.mayWait?.() !== false ? exchange : null;
  } catch {
    return null;
  }
}

export class HookAnswerer {
  private readonly readers = new Map([...DEFINITIONS].map(([kind, { answering }]) => [kind, answering?.()]));
  /**
   * The open requests that the user has already been asked about. If hooks are installed for both the user and the
   * project, each request arrives twice.
   */
  private readonly asked = new Set<string>();

  constructor(private readonly deps: Dependencies) {
    deps.router.beforeHook.on(({ manifest, hook }) => this.readers.get(manifest.agent)?.observe?.(hook.payload));
  }

  /**
   * Asks the user, and returns the decision for the hook. A null decision leaves the request to the agent's own dialog.
   */
  async ask(request: Params<'hook.ask'>, signal: AbortSignal): Promise<object | null> {
    const { terminal_id, timeout_ms, token, waited_ms: waitedMs = 0, ...call } = request;
    const { attribution, questions, terminals } = this.deps;
    const expiresAt = performance.now() + timeout_ms - Math.min(MARGIN_MS, timeout_ms / 4);
    const startedAt = Date.now() - waitedMs;
    const reader = this.readers.get(call.agent);
    // After a freeze, the event that opened this request may still be on its way from the keeper.
    await terminals.caughtUp();
    const traced = reader && (await attribution.trace({ ...call, terminalId: terminal_id ?? null }));
    if (!traced) return null;
    const { manifest, hook } = traced;
    const location = await attribution.place(traced, ({ pane }) => {
      const first = pane ? paneLocation(pane, manifest, hook) : busLocation(this.deps, manifest, hook);
      return first && !traced.direct ? movingLocation(this.deps, first, manifest, hook) : first;
    });
    const exchange = location && (await exchangeIn(reader, hook.payload, location));
    if (!exchange || !isOpen(location)) return null;
    // Only a keeper dates the events that reach a frozen app, so elsewhere a late request proves nothing.
    const wasAway = waitedMs > performance.now() || (waitedMs > FROZEN_MS && location.asker.pane_id !== null);
    // The user answered this hook's request in the terminal, and the agent has since asked the same again.
    if (wasAway && (openRequestOf(location)?.since ?? 0) > startedAt) return null;

    const identity = createHash('sha256')
      .update(JSON.stringify([location.state()?.session?.id ?? location.asker, hook.payload]))
      .digest('hex');
    if (this.asked.has(identity)) return null;
    const hidesDialog = !!definitionOf(manifest.agent)?.installer?.answering?.hidesDialog;
    const wait = new HookWait(location, exchange, {
      ...{ hidesDialog, expiresAt, signal, waitedMs },
      process: call.pid ? refOf(call.pid) : null,
      // A hook that hides the agent's dialog leaves with the app, so that the dialog appears.
      token: hidesDialog ? undefined : token,
    });
    this.asked.add(identity);
    void wait.closed.then(() => this.asked.delete(identity));
    return wait.decision(questions);
  }
}
