import { RotateCw } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Integration } from '../../../protocol/integrations';
import { Button } from '../../ui/Button';
import { Page } from '../../ui/Page';
import { useMachine } from '../machine/context';
import { AgentRow } from './AgentRow';
import styles from './Integrations.module.css';
import { checkAgents, useIntegrations } from './state';

export function IntegrationsPage() {
  const machine = useMachine();
  const agents = useIntegrations((view) => view.agents);
  const body = useRef<HTMLDivElement>(null);

  useEffect(() => {
    body.current?.focus();
    checkAgents(machine);
  }, []);

  const tools = (
    <Button variant="quiet" className={styles.again} onClick={() => checkAgents(machine)}>
      <RotateCw />
      Check again
    </Button>
  );
  return (
    <Page title="Integrations" tools={tools}>
      <div ref={body} className={styles.body} tabIndex={-1}>
        <p className={styles.lead}>
          Hooks tell Codemux when an agent works, finishes or needs you. Codemux adds only its own entries to an agent's
          settings, and keeps a backup. With answering on, you can also allow or deny its requests from the sidebar.
        </p>
        <Group title="On this machine" agents={agents.filter(({ installed }) => installed)} />
        <Group title="Not found on your PATH" agents={agents.filter(({ installed }) => !installed)} />
        {agents.length > 0 && (
          <p className={styles.footnote}>
            <code>codemux doctor</code> checks all this from a terminal, and Codemux itself too.
            <br />
            <code>codemux skill install</code> teaches your agents to notify you, ask you and say what they monitor.
            <br />
            <code>codemux mcp install</code> gives them the same and the browser as MCP tools, which work in a sandbox.
          </p>
        )}
      </div>
    </Page>
  );
}

function Group({ title, agents }: { title: string; agents: Integration[] }) {
  if (agents.length === 0) return null;
  return (
    <section>
      <h2 className={styles.heading}>{title}</h2>
      <ul className={styles.group}>
        {agents.map((agent) => (
          <AgentRow key={agent.agent} integration={agent} />
        ))}
      </ul>
    </section>
  );
}
