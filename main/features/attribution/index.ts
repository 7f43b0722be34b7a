// Decides which pane a hook or a command belongs to, and delivers each hook there or to the bus.
import type { Manifests } from '../../agents/manifests';
import type { Launcher } from '../../panes/launcher';
import type { Panes } from '../../panes/panes';
import type { LiveBus } from '../bus/live-bus';
import type { Feature } from '../feature';
import { Attribution } from './attribution';
import { HookRouter } from './hook-router';
import { ShownAgents } from './shown-agents';

interface Dependencies {
  panes: Panes;
  manifests: Manifests;
  bus: LiveBus;
  launcher: Launcher;
}

export function start({
  panes,
  manifests,
  bus,
  launcher,
}: Dependencies): Feature & { attribution: Attribution; router: HookRouter } {
  const attribution = new Attribution(panes, manifests, bus, new ShownAgents({ panes, manifests, bus, launcher }));
  return { attribution, router: new HookRouter(attribution, manifests, bus) };
}
