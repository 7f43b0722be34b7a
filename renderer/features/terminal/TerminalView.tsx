import { useEffect, useLayoutEffect, useRef } from 'react';
import { holdsKeyboard, useUi } from '../../ui/state';
import { useHasFont } from './appearance';
import { FindBar } from './FindBar';
import { focusActivePane, mountTerminal, sessionOf } from './registry';
import styles from './Terminal.module.css';

export function TerminalView({ paneId, active }: { paneId: string; active: boolean }) {
  const container = useRef<HTMLDivElement>(null);
  const finding = useUi((ui) => ui.finding === paneId);
  const hasFont = useHasFont();
  const wantsFocus = useUi((ui) => active && hasFont && !holdsKeyboard(ui));

  // Not a layout effect: the splits around it take their sizes in those, and the terminal attaches at its size.
  useEffect(
    () => (hasFont && container.current ? mountTerminal(paneId, container.current) : undefined),
    [paneId, hasFont],
  );
  useLayoutEffect(() => () => sessionOf(paneId)?.leave(), [paneId]);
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
