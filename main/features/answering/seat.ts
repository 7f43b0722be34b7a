// Where the agent that asks is: in a pane, or in another terminal. Its status there tells how long a request lasts.
import type { Asker } from '../../../protocol/questions';
import type { Hook } from '../../agents/shared/adapter';
import type { Manifest } from '../../agents/shared/manifest';
import { translate } from '../../agents/translator';
import type { SignalOf } from '../../status/signal';
import type { PaneState } from '../../status/state';

export type Request = Pick<SignalOf<'requestOpened'>, 'key' | 'scope' | 'question'> & { pid: number | null };

export interface Seat {
  asker: Omit<Asker, 'hides_dialog'>;
  request: Request;
  /** Null once the agent has gone. */
  state(): PaneState | null;
  /** Gives back the function that stops the calls. */
  watch(onChange: () => void): () => void;
  /** Shows that the user is needed although the agent has no dialog. Gives back the function that ends that. */
  hold(): () => void;
  /** The agent has its decision, of which it may say nothing until its command ends. */
  answered(): void | Promise<void>;
}

/** The request that the hook opened when it was observed. Null for an agent that nobody sits in front of. */
export function requestIn(manifest: Manifest, hook: Hook): Request | null {
  const { translation } = translate(manifest, hook);
  if (!translation || hook.caller?.headless || translation.session?.headless) return null;
  const opened = translation.signals.find((signal) => signal.type === 'requestOpened');
  return opened ? { key: opened.key, scope: opened.scope, question: opened.question, pid: translation.pid } : null;
}

export const isOpen = ({ request, state }: Seat): boolean =>
  !!state()?.requests.some(({ key, scope }) => key === request.key && scope === request.scope);
