import { useEffect, useRef, useState } from 'react';
import type { RemoteState } from '../../../protocol/remote';
import form from '../../ui/form.module.css';
import { Page } from '../../ui/Page';
import { isOnDevice } from '../device/device-socket';
import { useMachine } from '../machine/context';
import { Address } from './Address';
import { DeviceList } from './DeviceList';
import { Invite } from './Invite';
import styles from './Remote.module.css';

function useRemote(): RemoteState | undefined {
  const machine = useMachine();
  const [state, setState] = useState<RemoteState>();
  useEffect(() => {
    const shown = new AbortController();
    machine.on('remote', setState, shown.signal);
    machine.act('remote.get', {}).then(setState);
    return () => shown.abort();
  }, []);
  return state;
}

export default function RemotePage() {
  const state = useRemote();
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.focus(), []);
  return (
    <Page title="Phone">
      <div ref={body} className={styles.body} tabIndex={-1}>
        {isOnDevice && <p className={form.hint}>Devices are paired and revoked at the computer itself.</p>}
        {state && (
          <fieldset className={styles.sections} disabled={isOnDevice}>
            <Address state={state} />
            <Invite state={state} />
            <DeviceList devices={state.devices} />
          </fieldset>
        )}
      </div>
    </Page>
  );
}
