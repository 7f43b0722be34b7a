import { useEffect, useLayoutEffect, useRef } from 'react';
import { blocksPaneFocus, useUi } from '../../ui/state';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import { useHasFont } from './appearance';
import { FindBar } from './FindBar';
import { mountTerminal, terminalOf } from './registry';
import styles from './Terminal.module.css';

export function TerminalView({ paneId, active }: { paneId: string; active: boolean }) {
  const machine = useMachine();
  const container = useRef<HTMLDivElement>(null);
  const finding = useUi((ui) => ui.finding === machine.scoped(paneId));
  const hasFont = useHasFont();
  const wantsFocus = useUi((ui) => active && hasFont && !blocksPaneFocus(ui));

  // This must not be a layout effect. The splits around the terminal are sized in layout effects, and the terminal must
  // attach at its final size.
  useEffect(
    () => (hasFont && container.current ? mountTerminal(machine, paneId, container.current) : undefined),
    [paneId, hasFont],
  );
  useLayoutEffect(() => () => terminalOf(machine, paneId)?.leave(), [paneId]);
  useEffect(() => {
    if (wantsFocus) focusActivePane();
  }, [wantsFocus]);

  return (
    <div className={styles.view}>
      <div ref={container} />
      {finding && <FindBar paneId={paneId} />}
    </div>
  );
}
