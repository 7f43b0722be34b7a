// Floats over the page while the user points: first a hint, and then the picked element with the field for a comment.
import { ArrowUpFromLine, X } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { PickedElement } from '../../../protocol/browser-pointing';
import { messageOf } from '../../../protocol/errors';
import { counted } from '../../../protocol/text';
import type { PaneView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { draftKey, useDraft, useDrafts } from '../../ui/drafts';
import form from '../../ui/form.module.css';
import { showToast } from '../../ui/toasts';
import { useMachine, useView } from '../machine/context';
import { paneName } from '../machine/names';
import { activePaneId, takesPrompts } from '../machine/selectors';
import type { ViewState } from '../machine/view';
import { showPane } from '../navigation/navigation';
import { useFocusOnMount } from '../navigation/useFocusOnMount';
import styles from './Pointing.module.css';
import { pickElement, stopPointing, usePointing } from './state';

const MAX_COMMENT_CHARS = 100_000;

export function PointingPanel({ workspaceId }: { workspaceId: string }) {
  const pointing = usePointing(workspaceId);
  if (!pointing) return null;
  if (pointing.pick) return <CommentForm workspaceId={workspaceId} pick={pointing.pick} />;
  return <p className={styles.hint}>Click an element, or use the arrow keys and Enter. Esc cancels.</p>;
}

/** The agent that uses the browser, or else the active one, or else the one whose status changed last. */
function likelyRecipient(view: ViewState, workspaceId: string, agents: PaneView[]): string | undefined {
  const latest = agents.toSorted((a, b) => b.status.since - a.status.since).map(({ id }) => id);
  const preferred = [...(view.live_browsers[workspaceId]?.pane_ids ?? []), activePaneId(view)];
  return preferred.find((id) => id && latest.includes(id)) ?? latest[0];
}

function CommentForm({ workspaceId, pick }: { workspaceId: string; pick: PickedElement }) {
  const machine = useMachine();
  const drafts = useDrafts();
  const agents = useView(
    useShallow(({ panes }) =>
      Object.values(panes).filter((pane) => pane.workspace_id === workspaceId && takesPrompts(pane)),
    ),
  );
  const [chosenId, choose] = useState(() => likelyRecipient(machine.view, workspaceId, agents));
  const agent = agents.find(({ id }) => id === chosenId) ?? agents[0];
  const [comment, setComment] = useDraft('pointing', workspaceId);
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<{ pick: PickedElement; text: string }>();
  const field = useFocusOnMount<HTMLTextAreaElement>(pick);
  const canSend = !!agent && comment.trim() !== '' && !sending;
  const problem = agent
    ? failure?.pick === pick && failure.text
    : 'No agent runs in this workspace. Start one; your comment is kept.';

  const close = () => stopPointing(machine, workspaceId);

  async function deliver(recipient: PaneView): Promise<boolean> {
    try {
      await machine.client.call('browser_pointing.send', { pick_id: pick.pick_id, pane_id: recipient.id, comment });
    } catch (error) {
      setFailure({ pick, text: `Not sent: ${messageOf(error)}. Your comment is kept.` });
      return false;
    }
    showToast(`Sent to ${paneName(recipient)}`, { label: 'Show', run: () => showPane(machine, recipient.id) });
    close();
    return true;
  }

  async function send(): Promise<void> {
    if (!canSend) return;
    setSending(true);
    setFailure(undefined);
    await drafts.send(draftKey('pointing', workspaceId), () => deliver(agent));
    setSending(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && !event.shiftKey && event.target === field.current) void send();
    else return;
    event.preventDefault();
  }

  return (
    <form className={styles.panel} aria-label="Comment on an element" onKeyDown={onKeyDown}>
      <div className={styles.row}>
        <img className={styles.picture} src={`data:image/png;base64,${pick.picture}`} alt={pick.label} />
        <div className={styles.names}>
          <code className="truncate" title={pick.selector}>
            {pick.selector}
          </code>
          <span className={`${form.hint} truncate`}>
            With its HTML{pick.error_count > 0 && ` and ${counted(pick.error_count, 'console error')}`}
          </span>
        </div>
        <IconButton
          icon={ArrowUpFromLine}
          label="Pick the element around it"
          onClick={() => pickElement(machine, workspaceId, 'parent')}
        />
        <IconButton icon={X} label="Cancel" onClick={close} />
      </div>
      <textarea
        ref={field}
        className={`${form.input} ${styles.comment}`}
        aria-label="Comment"
        placeholder="What should the agent change?"
        maxLength={MAX_COMMENT_CHARS}
        value={comment}
        onChange={({ target }) => setComment(target.value)}
      />
      {problem && (
        <p className={form.problem} role="alert">
          {problem}
        </p>
      )}
      <div className={form.actions}>
        {agents.length > 1 && (
          <select
            className={`${form.input} ${styles.agents}`}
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
        <Button variant="primary" className={styles.send} disabled={!canSend} aria-busy={sending} onClick={send}>
          <span className="truncate">{sending ? 'Sending…' : agent ? `Send to ${paneName(agent)}` : 'Send'}</span>
        </Button>
      </div>
    </form>
  );
}
