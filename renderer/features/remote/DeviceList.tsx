import { ACCESS_LABELS } from '../../../protocol/device';
import type { Device } from '../../../protocol/remote';
import { Button } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { Elapsed } from '../../ui/status/Elapsed';
import { useMachine } from '../machine/context';
import { Group } from '../settings/fields';
import styles from './Remote.module.css';

export function DeviceList({ devices }: { devices: Device[] }) {
  const machine = useMachine();
  if (devices.length === 0) return null;
  return (
    <Group title="Devices">
      <ul>
        {devices.map(({ id, name, access, connected, last_seen_at }) => (
          <li key={id} className={styles.device} data-testid="device">
            <div>
              <p dir="auto">{name}</p>
              <p className={form.hint}>
                {ACCESS_LABELS[access]} ·{' '}
                {connected ? (
                  'Connected'
                ) : (
                  <>
                    Last seen <Elapsed since={last_seen_at} /> ago
                  </>
                )}
              </p>
            </div>
            {/* Ignore the second click of a double click, which would revoke the device that has moved up into this row. */}
            <Button
              aria-label={`Revoke ${name}`}
              onClick={({ detail }) => detail < 2 && machine.act('remote.revoke', { device: id })}
            >
              Revoke
            </Button>
          </li>
        ))}
      </ul>
    </Group>
  );
}
