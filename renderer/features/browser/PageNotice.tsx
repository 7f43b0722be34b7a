// What stands in for the page while there is none to show.
import { CircleAlert, Globe } from 'lucide-react';
import type { BrowserState } from '../../../protocol/browser';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { Spinner } from '../../ui/Spinner';
import { useMachine, useView } from '../machine/context';
import { openPort, openPortOutside } from './open-port';
import styles from './PageView.module.css';
import { currentTab, isBlank } from './state';

const SHOWN_PORTS = 6;

const asSentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function Ports({ workspaceId, outside }: { workspaceId: string; outside?: boolean }) {
  const machine = useMachine();
  const ports = useView((view) => view.ports[workspaceId]);
  return ports?.slice(0, SHOWN_PORTS).map(({ port, command }) => (
    <Button
      key={port}
      title={command}
      onClick={() => (outside ? openPortOutside : openPort)(machine, workspaceId, port)}
    >
      Open :{port} {outside && 'in my browser'}
    </Button>
  ));
}

export function PageNotice({ workspaceId, state }: { workspaceId: string; state: BrowserState }) {
  const machine = useMachine();
  const tab = currentTab(state);
  // A failure comes back as the state's `problem`.
  const reload = () => machine.client.tell('browser_view.go', { workspace_id: workspaceId, to: 'reload' });

  function notice() {
    if (state.process === 'starting') {
      return <EmptyState icon={<Spinner />} title="Starting the browser" role="status" children={null} />;
    }
    if (state.problem || tab?.crashed) {
      const title = state.problem ? 'The browser is not running' : 'This page crashed';
      return (
        <EmptyState icon={<CircleAlert />} title={title} role="alert">
          {state.problem && <p>{asSentence(state.problem)}</p>}
          <div className={styles.choices}>
            <Button variant="primary" onClick={reload}>
              {state.open ? 'Reload' : 'Try again'}
            </Button>
            {state.problem && <Ports workspaceId={workspaceId} outside />}
          </div>
        </EmptyState>
      );
    }
    // A script can write in a blank page, as in a pop-up, and then mostly gives it a title.
    if (!isBlank(tab) || tab?.loading || (tab?.title && tab.title !== tab.url)) return null;
    return (
      <EmptyState icon={<Globe />} title="No page is open">
        <p>Type an address above. The agents in this workspace use the same pages and logins.</p>
        <div className={styles.choices}>
          <Ports workspaceId={workspaceId} />
        </div>
      </EmptyState>
    );
  }

  const content = notice();
  return content && <div className={styles.cover}>{content}</div>;
}
