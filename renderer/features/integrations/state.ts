// The window's copy of how Codemux stands with each agent.
import { create } from 'zustand';
import { messageOf } from '../../../protocol/errors';
import type { HookFault, IntegrationsView } from '../../../protocol/integrations';
import type { Params } from '../../../protocol/methods';
import { act, core, onEvent } from '../machine/connection';

export const useIntegrations = create<IntegrationsView>(() => ({ agents: [], warnings: {} }));

/** By agent, the change that is under way, or why the last one failed. */
export const useChanges = create<Record<string, { busy?: true; failure?: string }>>(() => ({}));

export function mirrorIntegrations(): void {
  onEvent('attached', () => core.tell('integration.watch', {}));
  onEvent('integrations', (view) => useIntegrations.setState(view));
}

export function checkAgents(): void {
  useChanges.setState({}, true);
  act('integration.check', {});
}

export async function change(verb: 'install' | 'uninstall', params: Params<'integration.install'>): Promise<void> {
  const { agent } = params;
  if (useChanges.getState()[agent]?.busy) return;
  useChanges.setState({ [agent]: { busy: true } });
  const failure = await core.call(`integration.${verb}`, params).then(() => undefined, messageOf);
  useChanges.setState({ [agent]: { failure } });
}

/** The words on a fault's button. Where the user has to mend something first, it promises no repair. */
export const actionFor = ({ mend }: HookFault) => mend && (mend === 'after' ? 'Try again' : 'Repair');

/** A remedy that names a command is left out where a button does the same. */
export function remedyBesideButton({ mend, remedy }: HookFault): string | null {
  if (mend === 'force') return 'Repair replaces it, and keeps a backup.';
  return mend === 'install' ? null : remedy;
}
