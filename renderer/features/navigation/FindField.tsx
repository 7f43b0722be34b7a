// The find bar, which all kinds of pane share.
import { ArrowDown, ArrowUp, CaseSensitive, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import { IconButton } from '../../ui/Button';
import { useUi } from '../../ui/state';
import { useMachine } from '../machine/context';
import type { Machine } from '../machine/machine';
import styles from './FindField.module.css';
import { focusActivePane } from './visible-panes';

const INPUT_ID = 'find';
/** A search counts no more matches than this. */
export const MAX_MATCHES = 1000;
export const NO_QUERY = { text: '', caseSensitive: false };

export interface Results {
  resultIndex: number;
  resultCount: number;
}

export function openFind(machine: Machine, paneId: string): void {
  useUi.setState({ finding: machine.scoped(paneId) });
  document.querySelector<HTMLInputElement>(`#${INPUT_ID}`)?.select();
}

function describe({ resultIndex, resultCount }: Results): string {
  if (resultCount === 0) return 'No matches';
  const total = resultCount >= MAX_MATCHES ? `${MAX_MATCHES}+` : resultCount;
  return resultIndex < 0 ? `${total} matches` : `${resultIndex + 1} of ${total}`;
}

interface Props {
  paneId: string;
  query: typeof NO_QUERY;
  results: Results | undefined;
  /** Where Enter goes. By default to the earlier match, since a search begins at the end. */
  enterStep?: -1 | 1;
  onChange(query: typeof NO_QUERY): void;
  /** -1 goes to the earlier match, and 1 to the later one. */
  onStep(step: -1 | 1): void;
}

export function FindField({ paneId, query, results, enterStep = -1, onChange, onStep }: Props) {
  const machine = useMachine();
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    input.current?.focus();
    return () => {
      if (useUi.getState().finding === machine.scoped(paneId)) useUi.setState({ finding: null });
    };
  }, [paneId]);

  function close() {
    useUi.setState({ finding: null });
    focusActivePane();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && event.target === input.current) onStep(event.shiftKey === (enterStep === 1) ? -1 : 1);
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: <search> is newer than the oldest supported Chromium
    <div className={styles.bar} role="search" onKeyDown={onKeyDown}>
      <input
        ref={input}
        id={INPUT_ID}
        aria-label="Find"
        placeholder="Find"
        spellCheck={false}
        autoComplete="off"
        value={query.text}
        onChange={(event) => onChange({ ...query, text: event.target.value })}
      />
      <output>{query.text && results && describe(results)}</output>
      <IconButton
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={query.caseSensitive}
        onClick={() => onChange({ ...query, caseSensitive: !query.caseSensitive })}
      />
      <IconButton icon={ArrowUp} label="Earlier match" onClick={() => onStep(-1)} />
      <IconButton icon={ArrowDown} label="Later match" onClick={() => onStep(1)} />
      <IconButton icon={X} label="Close" onClick={close} />
    </div>
  );
}
