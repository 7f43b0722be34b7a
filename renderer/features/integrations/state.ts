// The window's copy of the state of each agent's hooks.
import { createStore, useStore } from 'zustand';
import { messageOf } from '../../../protocol/errors';
import type { HookFault, IntegrationsView } from '../../../protocol/integrations';
import type { Params } from '../../../protocol/methods';
import { useMachine } from '../machine/context';
import { type Machine, perMachine } from '../machine/machine';

const integrationsOf = perMachine(() => createStore<IntegrationsView>(() => ({ agents: [], warnings: {} })));

/** By agent: whether an install or uninstall is under way, or why the last one failed. */
const progressOf = perMachine(() => createStore<Record<string, { busy?: true; failure?: string }>>(() => ({})));

export const useIntegrations = <Value>(select: (view: IntegrationsView) => Value): Value =>
  useStore(integrationsOf(useMachine()), select);

export const useProgress = (agent: string) => useStore(progressOf(useMachine()), (all) => all[agent]);

export function mirrorIntegrations(machine: Machine): void {
  machine.on('attached', () => machine.client.tell('integration.watch', {}));
  machine.on('integrations', (view) => integrationsOf(machine).setState(view));
}

export function checkAgents(machine: Machine): void {
  progressOf(machine).setState({}, true);
  machine.act('integration.check', {});
}

export async function changeHooks(
  machine: Machine,
  verb: 'install' | 'uninstall',
  params: Params<'integration.install'>,
): Promise<void> {
  const { agent } = params;
  if (progressOf(machine).getState()[agent]?.busy) return;
  progressOf(machine).setState({ [agent]: { busy: true } });
  const failure = await machine.client.call(`integration.${verb}`, params).then(() => undefined, messageOf);
  progressOf(machine).setState({ [agent]: { failure } });
}

/** The label of a fault's button. It says "Try again" when the user has to fix something first. */
export const actionFor = ({ mend }: HookFault) => mend && (mend === 'after' ? 'Try again' : 'Repair');

/** The advice to show for a fault. Advice to run a command is left out when the button does the same. */
export function remedyBesideButton({ mend, remedy }: HookFault): string | null {
  if (mend === 'force') return 'Repair replaces it, and keeps a backup.';
  return mend === 'install' ? null : remedy;
}
