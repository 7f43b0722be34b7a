import { MessageSquare, TriangleAlert } from 'lucide-react';
import { type CSSProperties, type ReactNode, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import type { ChatPaneView } from '../../../protocol/view';
import { blocksPaneFocus, useUi } from '../../ui/state';
import { useMachine, useView } from '../machine/context';
import { shownPath } from '../machine/names';
import { focusActivePane } from '../navigation/visible-panes';
import { Announcer } from './Announcer';
import styles from './Chat.module.css';
import { Composer } from './Composer';
import { modelOf } from './model';
import { Progress } from './Progress';
import { WaitingRequest } from './RequestCard';
import { Transcript } from './Transcript';
import { useInput } from './useInput';

export interface ChatProps {
  pane: ChatPaneView;
  active: boolean;
  /** The pane's message bars, which a chat shows above its composer. */
  children: ReactNode;
}

export function Chat({ pane, active, children }: ChatProps) {
  const machine = useMachine();
  const chat = modelOf(machine, pane.id);
  const { label } = pane;
  const state = useStore(chat.store, ({ state }) => state);
  const problem = useStore(chat.store, ({ problem }) => problem);
  const isEmpty = useStore(chat.store, ({ items }) => items.length === 0);
  const fontSize = useView(({ settings }) => settings.font_size);
  const home = useView(({ host }) => host.user_home);
  const findsInNothing = useUi((ui) => isEmpty && ui.finding === machine.scoped(pane.id));
  const wantsFocus = useUi((ui) => active && !blocksPaneFocus(ui));

  const root = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const { dragging, handlers } = useInput(chat, label, { root, scroller, field });

  useEffect(() => chat.attach(), [chat]);
  // Cancels a search in an empty chat. Otherwise the find bar would open with the first message, and take the focus.
  useEffect(() => {
    if (findsInNothing) useUi.setState({ finding: null });
  }, [findsInNothing]);
  useEffect(() => {
    if (wantsFocus) focusActivePane();
  }, [wantsFocus]);

  const sizes = { '--text-size': `${fontSize + 1}px`, '--code-size': `${fontSize - 1}px` } as CSSProperties;
  return (
    <div ref={root} className={styles.chat} style={sizes} data-chat data-dragging={dragging} {...handlers}>
      {state && !isEmpty && !problem ? (
        <Transcript ref={scroller} chat={chat} workspaceId={pane.workspace_id}>
          <Progress state={state} status={pane.status} />
        </Transcript>
      ) : (
        <div className={styles.empty}>
          {problem ? (
            <>
              <TriangleAlert />
              <h3>This chat could not be read</h3>
              <p role="alert">{problem}</p>
            </>
          ) : (
            state && (
              <>
                <MessageSquare />
                <h3>Chat with {label}</h3>
                <p>
                  It works in <code>{shownPath(pane.cwd, home)}</code>
                </p>
                <p>Enter sends, and Shift Enter starts a new line.</p>
                <p>Type / for commands, and @ for files.</p>
              </>
            )
          )}
        </div>
      )}
      {state && <Announcer chat={chat} />}
      <div className={styles.dock}>
        {children}
        <WaitingRequest chat={chat} />
        <Composer ref={field} chat={chat} label={label} state={state} />
      </div>
    </div>
  );
}
