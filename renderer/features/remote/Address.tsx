import { useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import type { AddressChange, RemoteState } from '../../../protocol/remote';
import form from '../../ui/form.module.css';
import { Switch } from '../../ui/Switch';
import { useMachine } from '../machine/context';
import { DraftInput } from '../settings/DraftInput';
import { Group, Row } from '../settings/fields';
import styles from './Remote.module.css';

function describeAccess({ on, problem, bind, port, insecure }: RemoteState): string {
  if (!on || problem) return 'See who needs you, and answer, from a phone or another browser.';
  return `Listening on ${bind}, port ${port}${insecure ? ', as plain HTTP that others on the network can read' : ''}.`;
}

export function Address({ state }: { state: RemoteState }) {
  const machine = useMachine();
  const [refusal, setRefusal] = useState<string | null>(null);
  const problem = refusal ?? state.problem;
  const turnOn = async (change: AddressChange) => {
    const refused = await machine.client.call('remote.on', change).then(() => null, messageOf);
    setRefusal(refused);
    return refused === null;
  };
  const turnOff = () => machine.act('remote.off', {}).then(() => setRefusal(null));

  return (
    <Group title="Access">
      <Row name="remote-on" label="Let paired devices connect" help={describeAccess(state)}>
        <Switch
          id="remote-on"
          aria-describedby="remote-on-help"
          checked={state.on}
          onCheckedChange={(on) => (on ? turnOn({}) : turnOff())}
        />
      </Row>
      {(state.on || problem) && (
        <>
          <Row
            name="remote-url"
            label="Address"
            help={`The one that a TLS proxy, an SSH forward or “tailscale serve --bg ${state.port}” gives.`}
          >
            <DraftInput
              id="remote-url"
              aria-describedby="remote-url-help"
              placeholder="https://laptop.example.ts.net"
              value={state.public_url ?? ''}
              onCommit={(url) => turnOn({ url: url || null })}
            />
          </Row>
          <Row name="remote-port" label="Port" help="Where that proxy finds Codemux on this machine.">
            <DraftInput
              id="remote-port"
              aria-describedby="remote-port-help"
              type="number"
              value={state.port}
              onCommit={(port) => turnOn({ port: Number(port) || state.port })}
            />
          </Row>
        </>
      )}
      {problem && (
        <p className={`${form.problem} ${styles.problem}`} role="alert">
          {problem}
        </p>
      )}
    </Group>
  );
}
