// The two marks on a file. It is seen once its diff has been on show, and viewed once the user has ticked it.
import { useEffect, useState, useSyncExternalStore } from 'react';
import type { ChangesView, ListedFile } from '../../../protocol/changes';
import { pathsOf } from '../../../protocol/changes-files';
import { useUi } from '../../ui/state';
import { useMachine } from '../machine/context';
import { useQuery } from '../machine/useQuery';

export interface Marks {
  /** False until the files' versions are known. */
  canTick: boolean;
  isUnseen(file: ListedFile): boolean;
  isViewed(file: ListedFile): boolean;
  markSeen(file: ListedFile): void;
  markAllSeen(): void;
  setViewed(file: ListedFile, viewed: boolean): void;
}

function watchFocus(onChange: () => void): () => void {
  const events = ['focus', 'blur', 'visibilitychange'];
  for (const name of events) window.addEventListener(name, onChange);
  return () => {
    for (const name of events) window.removeEventListener(name, onChange);
  };
}

/** Whether the user can be looking at the page: the window has the focus, and no dialog covers it. */
export function useIsLooking(): boolean {
  const hasFocus = useSyncExternalStore(watchFocus, () => document.hasFocus() && !document.hidden);
  return useUi(({ dialog }) => !dialog) && hasFocus;
}

export function useMarks(workspace_id: string, changes: ChangesView | null, refreshes: number): Marks {
  const machine = useMachine();
  const stored = useQuery('changes.viewed', { workspace_id }, refreshes);
  const [viewed, setViewed] = useState(new Set<string>());
  useEffect(() => {
    if (stored && 'value' in stored) setViewed(new Set(stored.value));
  }, [stored]);

  /** The version at which each path was last marked, which the list may not know yet. */
  const [seen, setSeen] = useState(new Map<string, string>());
  // The other views may show only a part of what is new in a file, and then a look does not count.
  const showsAll = changes?.scope === 'unseen' || changes?.scope === 'branch';

  async function mark(files: ListedFile[], paths?: string[]): Promise<void> {
    if (!changes?.snapshot) return;
    const { scope, base, snapshot } = changes;
    const done = await machine.act('changes.mark_seen', { workspace_id, scope, base, snapshot, paths });
    const marked = files.map(({ path, version }) => [path, showsAll ? version : ''] as const);
    if (done !== undefined) setSeen((all) => new Map([...all, ...marked]));
  }

  return {
    canTick: !!changes?.last_seen,
    isUnseen: ({ path, unseen, version }) => showsAll && unseen && seen.get(path) !== version,
    isViewed: ({ version }) => viewed.has(version),
    markSeen: (file) => (file.unseen || changes?.scope === 'turn') && mark([file], pathsOf(file)),
    markAllSeen: () => showsAll && mark(changes.files),
    setViewed({ version }, isViewed) {
      setViewed(new Set(isViewed ? [...viewed, version] : [...viewed].filter((other) => other !== version)));
      machine.act('changes.set_viewed', { workspace_id, version, viewed: isViewed });
    },
  };
}
