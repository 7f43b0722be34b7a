import type { KeyboardEvent } from 'react';
import { feedbackOfNotice } from '../../../protocol/pull-request-notices';
import type { InboxItem } from '../../../protocol/questions';
import { Avatar } from '../../ui/Avatar';
import { Button } from '../../ui/Button';
import list from '../../ui/RowList.module.css';
import { Elapsed } from '../../ui/status/Elapsed';
import { useMachine, useView } from '../machine/context';
import { showPane } from '../navigation/navigation';
import { sendFeedback } from '../pull-requests/actions';
import { openQuestion } from '../questions/actions';
import { Notes, OriginLine } from '../questions/Origin';
import { outcomeOf } from '../questions/outcome';
import { useOrigin } from '../questions/waits';
import styles from './Inbox.module.css';

const KINDS: Record<InboxItem['kind'], string> = {
  notice: 'Notice',
  permission: 'Permission',
  choice: 'Question',
  text: 'Question',
};

export function ItemRow({ item }: { item: InboxItem }) {
  const machine = useMachine();
  const { id, kind, text, at, state, pane_id, agent, cwd } = item;
  const { project, title, paneId } = useOrigin({ pane_id, agent, cwd });
  const home = useView(({ host }) => host.user_home);
  const question = useView(({ questions }) => questions.find((pending) => pending.id === id));
  const answer = question && (() => openQuestion(machine, question));
  const open = paneId ? () => showPane(machine, paneId) : undefined;
  const resolve =
    kind === 'notice' && state === 'open' ? () => machine.act('inbox.resolve', { item_id: id }) : undefined;
  const about = resolve && feedbackOfNotice(item.key);
  const send = about && (() => sendFeedback(machine, about.workspaceId, about.feedback));

  function onKeyDown(event: KeyboardEvent) {
    const { key, repeat, target, currentTarget } = event;
    const run =
      key === 'Enter' ? target === currentTarget && (answer ?? open) : { e: resolve, s: send }[key.toLowerCase()];
    if (!run) return;
    event.preventDefault();
    if (!repeat) run();
  }

  return (
    <li className={list.item} data-testid="inbox-item" data-state={state} tabIndex={-1} onKeyDown={onKeyDown}>
      <Avatar project={project} />
      <div className={list.about}>
        <span className={`${list.title} ${styles.dimsWhenOver} truncate`}>{title}</span>
        <span className="truncate">{pane_id ?? 'elsewhere'}</span>
        <span className={list.when} title={new Date(at).toLocaleString()}>
          {KINDS[kind]} · <Elapsed since={at} /> ago
        </span>
      </div>
      <div className={`${styles.words} ${styles.dimsWhenOver}`}>
        <OriginLine origin={item} home={home} />
        <p dir="auto">{text}</p>
        {question && <Notes asking={question} home={home} />}
        {state !== 'open' && <p className={styles.outcome}>{outcomeOf(item)}</p>}
      </div>
      <div className={styles.actions}>
        {open && (
          <Button variant="quiet" onClick={open}>
            Open
          </Button>
        )}
        {answer && (
          <Button variant="primary" onClick={answer}>
            Answer…
          </Button>
        )}
        {send && (
          <Button variant="primary" title="Send to agent (S)" onClick={send}>
            Send to agent
          </Button>
        )}
        {resolve && (
          // Ignore the second click of a double click, which would resolve the next notice.
          <Button title="Resolve (E)" onClick={({ detail: clicks }) => clicks < 2 && resolve()}>
            Resolve
          </Button>
        )}
      </div>
    </li>
  );
}
