// Takes each hook to the pane that it belongs to.
import type { Manifests } from '../agents/manifests';
import type { HookCall } from '../hooks';
import type { Panes } from './panes';

export class HookRouter {
  /** By agent, since the app started. */
  readonly lastEvents = new Map<string, { event: string; at: number }>();

  constructor(
    private readonly panes: Panes,
    readonly manifests: Manifests,
  ) {}

  route({ terminalId, agent, ...hook }: HookCall): void {
    this.lastEvents.set(agent, { event: String(hook.payload.hook_event_name), at: Date.now() });
    this.panes.byTerminal(terminalId ?? undefined)?.hook(agent, hook);
  }
}
