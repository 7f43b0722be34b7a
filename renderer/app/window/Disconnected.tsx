import { Unplug } from 'lucide-react';
import { useLink, useMachine, useView } from '../../features/machine/context';
import { externalAgentOf } from '../../features/machine/external-agents';
import { paneName, workspaceTitle } from '../../features/machine/names';
import { unsavedTexts } from '../../features/machine/pending-edits';
import { agentPanes, panesOf } from '../../features/machine/selectors';
import type { ViewState } from '../../features/machine/view';
import { EmptyState } from '../../ui/EmptyState';
import { StatusMark } from '../../ui/status/StatusMark';
import { UnsentText } from '../../ui/UnsentText';
import styles from './Disconnected.module.css';

const UNKNOWN = { status: 'unknown', reason: 'There is no connection to Codemux.' } as const;

/** The agents that existed when the connection was lost, without their statuses, which are stale. */
function agentsIn(view: ViewState) {
  const inPanes = view.layout.workspaces.flatMap((workspace) =>
    agentPanes(panesOf(view, workspace.tabs)).map((pane) => ({
      id: pane.id,
      project: workspace.project,
      title: workspaceTitle(workspace, [pane]),
      agent: paneName(pane),
    })),
  );
  // `elsewhere` is undefined until the first connection.
  const elsewhere = view.elsewhere?.entries.map((entry) => ({ id: entry.key, ...externalAgentOf(entry) })) ?? [];
  return [...inPanes, ...elsewhere];
}

export function Disconnected() {
  const machine = useMachine();
  const host = useLink()?.host;
  const view = useView((view) => view);
  const agents = agentsIn(view);
  const unsaved = unsavedTexts(machine).join('\n\n');
  return (
    <div className={styles.disconnected}>
      {agents.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus
        <aside className={styles.agents} style={{ width: view.layout.sidebar.width }} aria-label="Agents" tabIndex={0}>
          <ul>
            {agents.map(({ id, project, title, agent }) => (
              <li key={id} data-testid="lost-agent" data-status="unknown">
                <span className="truncate">{project}</span>
                <StatusMark status={UNKNOWN} labelled />
                <strong className="truncate">{title}</strong>
                <span className="truncate">{agent}</span>
              </li>
            ))}
          </ul>
        </aside>
      )}
      <main>
        <EmptyState role="alert" icon={<Unplug />} title={`Disconnected from ${host ?? 'Codemux'}`}>
          <Cause />
          <p>What the agents are doing is unknown until the connection is back. This window keeps trying by itself.</p>
          {unsaved && (
            <div className={styles.unsaved}>
              <UnsentText heading="Only this page has what you last typed" text={unsaved} />
            </div>
          )}
        </EmptyState>
      </main>
    </div>
  );
}

function Cause() {
  const machine = useMachine();
  const link = useLink();
  if (link) return <p className={styles.cause}>{link.problem?.replaceAll('`', '') ?? 'Reconnecting…'}</p>;
  if (machine.connection.bridge)
    return <p>If this lasts, quit Codemux and open it again. Your terminals and chats outlive it.</p>;
  return (
    <p>
      If Codemux has stopped, run <code>codemux serve</code> and open the address that it prints. Your terminals and
      chats outlive it.
    </p>
  );
}
