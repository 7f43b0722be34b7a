// The footer of the Changes page. It lists the page's keys, or, once there are comments, has the controls to send them.
import { useState } from 'react';
import type { LineComment } from '../../../protocol/changes';
import { codeOf, messageOf } from '../../../protocol/errors';
import { MAX_LINE_BYTES } from '../../../protocol/limits';
import type { PaneView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { useUi } from '../../ui/state';
import { counted } from '../../ui/text';
import { MOD, useKeys } from '../../ui/useKeys';
import { useMachine } from '../machine/context';
import { paneName } from '../machine/names';
import { activePaneId, takesPrompts } from '../machine/selectors';
import { showPane } from '../navigation/navigation';
import { UndoNoteOption } from '../undo/UndoNoteOption';
import { useUndoNote } from '../undo/useUndoNote';
import { commentsOf, isWritten, removeComments, useComments } from './comments';
import { promptOf } from './prompt';
import styles from './Review.module.css';

/** The size limit of a request, less room for its other fields. */
const MAX_PROMPT_BYTES = MAX_LINE_BYTES - 1024;

const KEYS = [
  ['J K', 'line'],
  ['N P', 'file'],
  ['C', 'comment'],
  ['V', 'viewed'],
  ['E', 'more lines'],
  ['B', 'view'],
  ['S', 'side by side'],
  ['O', 'editor'],
  ['Esc', 'close'],
];

interface Props {
  workspaceId: string;
  panes: PaneView[];
  root: string;
}

export function SendBar(props: Props) {
  const comments = useComments(props.workspaceId).filter(isWritten);
  return (
    <footer className={styles.foot}>
      {comments.length > 0 ? (
        <Sender comments={comments} {...props} />
      ) : (
        <p className={styles.keys}>
          {KEYS.map(([keys, meaning]) => (
            <span key={meaning} className={styles.key}>
              <kbd>{keys}</kbd> {meaning}
            </span>
          ))}
        </p>
      )}
    </footer>
  );
}

function whyCannotSend(agent: PaneView | undefined): string | undefined {
  if (!agent) return 'No agent runs in this workspace. Start one; your comments are kept.';
  if (agent.status.status !== 'permission') return undefined;
  return `${paneName(agent)} is waiting for your answer. Give it first; your comments are kept.`;
}

/** Rewords the core's errors, which are written for the command line and name its flags. */
function explain(error: unknown, name: string): string {
  if (codeOf(error) === 'agent_blocked') return `${name} has a question or a menu open. Your comments are kept.`;
  if (codeOf(error) === 'agent_not_ready') return `${name} is not ready for a prompt. Your comments are kept.`;
  return `Not sent: ${messageOf(error)}. Your comments are kept.`;
}

function Sender({ workspaceId, panes, root, comments }: Props & { comments: LineComment[] }) {
  const machine = useMachine();
  const agents = panes.filter(takesPrompts);
  const [chosenId, choose] = useState(() => activePaneId(machine.view));
  const agent = agents.find(({ id }) => id === chosenId) ?? agents[0];
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<{ paneId?: string; text: string }>();
  const [copied, setCopied] = useState<string>();
  const obstacle = whyCannotSend(agent);
  const problem = obstacle ?? (failure?.paneId === agent?.id ? failure?.text : undefined);
  const text = promptOf(comments, root);
  const undoNote = useUndoNote(agent?.id, text);

  async function send(): Promise<void> {
    if (!agent || obstacle || sending) return;
    setSending(true);
    try {
      if (new Blob([JSON.stringify(text)]).size > MAX_PROMPT_BYTES)
        throw new Error('they are over 1 MiB; shorten some');
      await machine.client.call('pane.send', { target: agent.id, text, literal: true, undo_note: undoNote.undo_note });
      // A comment that was edited during the call has not been sent in its new form, so it stays.
      const isAsSent = (now: LineComment) => comments.some(({ id, text }) => id === now.id && text === now.text);
      removeComments(machine, workspaceId, commentsOf(machine, workspaceId).filter(isAsSent));
      const isStillHere =
        useUi.getState().page === 'changes' && machine.view.layout.active_workspace_id === workspaceId;
      if (isStillHere) showPane(machine, agent.id);
    } catch (error) {
      setFailure({ paneId: agent.id, text: explain(error, paneName(agent)) });
    }
    setSending(false);
  }
  useKeys({ 'Mod+Enter': send });

  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(text),
      () => setFailure({ paneId: agent?.id, text: 'Could not copy. Allow this page to use the clipboard.' }),
    );

  return (
    <>
      {problem && (
        <div className={styles.problem}>
          <p role="alert">{problem}</p>
          {agent && <Button onClick={() => showPane(machine, agent.id)}>Open</Button>}
        </div>
      )}
      <UndoNoteOption choice={undoNote} />
      <span className={styles.count}>{counted(comments.length, 'comment')}</span>
      <Button variant="quiet" onClick={copy}>
        {copied === text ? 'Copied' : 'Copy'}
      </Button>
      {agents.length > 1 && (
        <select
          className={styles.agents}
          aria-label="Agent"
          value={agent?.id}
          onChange={({ target }) => choose(target.value)}
        >
          {agents.map((pane) => (
            <option key={pane.id} value={pane.id}>
              {[paneName(pane), pane.id, pane.title].filter(Boolean).join(' · ')}
            </option>
          ))}
        </select>
      )}
      <Button variant="primary" className={styles.send} disabled={!!obstacle} aria-busy={sending} onClick={send}>
        <span className="truncate">{sending ? 'Sending…' : agent ? `Send to ${paneName(agent)}` : 'Send'}</span>
        <kbd aria-hidden>{MOD} ↵</kbd>
      </Button>
    </>
  );
}
