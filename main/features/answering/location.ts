// Where the agent that asks is: in a pane, or in another terminal. The agent's status there shows whether its request
// is still open.
import type { Asker } from '../../../protocol/questions';
import type { Hook } from '../../agents/shared/adapter';
import type { Manifest } from '../../agents/shared/manifest';
import { translate } from '../../agents/translator';
import type { SignalOf } from '../../status/signal';
import type { OpenRequest, PaneState } from '../../status/state';

export type HookRequest = Pick<SignalOf<'requestOpened'>, 'key' | 'scope' | 'question'> & { pid: number | null };

export interface AgentLocation {
  asker: Omit<Asker, 'hides_dialog'>;
  request: HookRequest;
  /** The agent's status, or null once the agent has gone. */
  state(): PaneState | null;
  /** Calls back whenever `state()` may have changed. Returns the function that unsubscribes. */
  watch(onChange: () => void): () => void;
  /**
   * Makes the status show that the user is needed, although the agent shows no dialog. Returns the function that undoes
   * this.
   */
  hold(): () => void;
  /** Closes the request in the agent's status, since the agent may send no hook until the approved command ends. */
  answered(): void | Promise<void>;
}

/** The request that this hook opened in the agent's status. Null for a headless agent, which has no user to ask. */
export function requestIn(manifest: Manifest, hook: Hook): HookRequest | null {
  const { translation } = translate(manifest, hook);
  if (!translation || hook.caller?.headless || translation.session?.headless) return null;
  const opened = translation.signals.find((signal) => signal.type === 'requestOpened');
  return opened ? { key: opened.key, scope: opened.scope, question: opened.question, pid: translation.pid } : null;
}

export const openRequestOf = ({ request, state }: AgentLocation): OpenRequest | undefined =>
  state()?.requests.find(({ key, scope }) => key === request.key && scope === request.scope);

export const isOpen = (location: AgentLocation): boolean => !!openRequestOf(location);
