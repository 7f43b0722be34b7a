// Hooks that wait for a decision. Each has first been observed like any other, so its request is in the agent's status.

import { createHash } from 'node:crypto';
import type { Params } from '../../../protocol/methods';
import { DEFINITIONS, definitionOf } from '../../agents/definitions';
import type { Manifests } from '../../agents/manifests';
import type { Dialect, Exchange } from '../../agents/shared/answering/exchange';
import type { Payload } from '../../agents/shared/payload';
import type { Panes } from '../../panes/panes';
import { checkAsking } from '../../panes/questions/checks';
import type { Questions } from '../../panes/questions/questions';
import type { Attribution } from '../attribution/attribution';
import type { HookRouter } from '../attribution/hook-router';
import type { LiveBus } from '../bus/live-bus';
import { busSeat } from './bus-seat';
import { movingSeat } from './moving-seat';
import { paneSeat } from './pane-seat';
import { isOpen, type Seat } from './seat';
import { Wait } from './wait';

export interface Dependencies {
  router: HookRouter;
  attribution: Attribution;
  panes: Panes;
  bus: LiveBus;
  manifests: Manifests;
  questions: Questions;
}

/** A question expires this long before the agent gives up on its hook, so that an answer is never taken in vain. */
const MARGIN_MS = 5000;

/** Null for a request that cannot be read, or shown whole. */
async function exchangeIn(dialect: Dialect, payload: Payload, { request }: Seat): Promise<Exchange | null> {
  try {
    const exchange = await dialect.read(payload, request.question.text);
    exchange?.askings.forEach(checkAsking);
    return exchange?.askings.length && exchange.mayWait?.() !== false ? exchange : null;
  } catch {
    return null;
  }
}

export class Answering {
  private readonly dialects = new Map([...DEFINITIONS].map(([kind, { answering }]) => [kind, answering?.()]));
  /** The open requests that have been put to the user. With hooks in both scopes, each comes twice. */
  private readonly asked = new Set<string>();

  constructor(private readonly deps: Dependencies) {
    deps.router.hearing.on(({ manifest, hook }) => this.dialects.get(manifest.agent)?.observe?.(hook.payload));
  }

  /** Null leaves the request to the agent's own dialog. */
  async ask({ terminal_id, timeout_ms, ...call }: Params<'hook.ask'>, signal: AbortSignal): Promise<object | null> {
    const { attribution, questions } = this.deps;
    const expiresAt = performance.now() + timeout_ms - Math.min(MARGIN_MS, timeout_ms / 4);
    const dialect = this.dialects.get(call.agent);
    const traced = dialect && (await attribution.trace({ ...call, terminalId: terminal_id ?? null }));
    if (!traced) return null;
    const { manifest, hook } = traced;
    const seat = await attribution.place(traced, ({ pane }) => {
      const first = pane ? paneSeat(pane, manifest, hook) : busSeat(this.deps, manifest, hook);
      return first && !traced.direct ? movingSeat(this.deps, first, manifest, hook) : first;
    });
    const exchange = seat && (await exchangeIn(dialect, hook.payload, seat));
    if (!exchange || !isOpen(seat)) return null;

    const identity = createHash('sha256')
      .update(JSON.stringify([seat.state()?.session?.id ?? seat.asker, hook.payload]))
      .digest('hex');
    if (this.asked.has(identity)) return null;
    const hidesDialog = !!definitionOf(manifest.agent)?.installer?.answering?.hidesDialog;
    const wait = new Wait(seat, exchange, { hidesDialog, expiresAt, signal });
    this.asked.add(identity);
    void wait.closed.then(() => this.asked.delete(identity));
    return wait.decision(questions);
  }
}
