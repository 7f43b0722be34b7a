// The current screen is stored in the URL fragment, so that the back gesture and links work, and no server sees it.
import { create } from 'zustand';

const read = () => {
  const params = new URLSearchParams(location.hash.slice(1));
  return { agent: params.get('agent'), code: params.get('pair') };
};

export const useRoute = create(read);
window.addEventListener('hashchange', () => useRoute.setState(read()));

export const linkTo = (agentId: string): string => `#${new URLSearchParams({ agent: agentId })}`;

/** Replaces the current history entry, so that a pairing code does not stay in the history. */
export function goHome(): void {
  history.replaceState(null, '', location.pathname);
  useRoute.setState(read());
}
