import { type ReactNode, useId } from 'react';
import type { Integration } from '../../../protocol/integrations';
import { Button } from '../../ui/Button';
import { Switch } from '../../ui/Switch';
import { Elapsed } from '../../ui/status/Elapsed';
import { useView } from '../machine/context';
import { tildePath } from '../machine/names';
import styles from './Integrations.module.css';

interface Props {
  integration: Integration;
  install(options: { everywhere: boolean }): void;
  onAdd(): void;
  onRemove(): void;
}

export function AgentDetails({ integration, install, onAdd, onRemove }: Props) {
  const { label, executable, file, trusted, last_event, heard_at, tested_version, registered, everywhere, fault } =
    integration;
  const home = useView((view) => view.host.user_home);
  const switchId = useId();
  return (
    <div className={styles.details}>
      <dl className={styles.facts}>
        <Fact name="Program">{executable ? <code>{tildePath(executable, home)}</code> : 'Not found'}</Fact>
        <Fact name="Hooks file">
          <code>{tildePath(file, home)}</code>
        </Fact>
        {everywhere !== null && <Fact name="Tested up to">{tested_version ?? 'No version, only a stand-in'}</Fact>}
        {trusted !== null && <Fact name="Trusted">{trusted ? 'Yes' : 'No'}</Fact>}
        {everywhere !== null && (
          <Fact name="Last event">
            {last_event ? (
              <>
                <code>{last_event.event}</code>, <Elapsed since={last_event.at} /> ago
              </>
            ) : heard_at ? (
              <>
                None since Codemux started; heard <Elapsed since={heard_at} /> ago
              </>
            ) : (
              'None since Codemux started'
            )}
          </Fact>
        )}
      </dl>
      {(registered || fault || !executable) && (
        <div className={styles.controls}>
          {registered && everywhere !== null && (
            <>
              <Switch id={switchId} checked={everywhere} onCheckedChange={(on) => install({ everywhere: on })} />
              <label htmlFor={switchId}>Report from terminals outside Codemux too</label>
            </>
          )}
          {registered || fault ? (
            <Button aria-label={`Remove hooks for ${label}`} title="They stay out at start-up" onClick={onRemove}>
              Remove hooks
            </Button>
          ) : (
            <Button aria-label={`Install hooks for ${label}`} onClick={() => onAdd()}>
              Install hooks
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}
