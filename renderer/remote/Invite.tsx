import { useEffect, useState } from 'react';
import type { Access, Pairing, RemoteState } from '../../protocol/remote';
import { act } from '../core/connection';
import { shownTime } from '../core/names';
import { Group, Row } from '../settings/fields';
import { Button } from '../ui/Button';
import { CopyButton } from '../ui/CopyButton';
import form from '../ui/form.module.css';
import { QrCode } from './QrCode';
import styles from './Remote.module.css';

const MAY: Record<Access, string> = {
  answer: 'It sees your agents and their last lines, and answers their questions.',
  full: 'It also prompts and interrupts, and opens this window with every terminal.',
};

export function Invite({ state }: { state: RemoteState }) {
  const [access, setAccess] = useState<Access>('answer');
  const [pairing, setPairing] = useState<Pairing & { latestPaired: number }>();

  useEffect(() => {
    const timer = pairing && setTimeout(() => setPairing(undefined), pairing.expires_at - Date.now());
    return () => clearTimeout(timer);
  }, [pairing]);

  async function invite() {
    const made = await act('remote.pair', { access });
    setPairing(made && { ...made, latestPaired: Math.max(0, ...state.devices.map(({ paired_at }) => paired_at)) });
  }

  const isUsable =
    pairing?.access === access &&
    state.on &&
    pairing.url.startsWith(state.url) &&
    state.devices.every(({ paired_at }) => paired_at <= pairing.latestPaired);

  return (
    <Group title="Pair a device">
      <Row name="remote-access" label="What it may do" help={MAY[access]}>
        <select
          id="remote-access"
          aria-describedby="remote-access-help"
          className={`${form.input} ${styles.access}`}
          value={access}
          onChange={({ target }) => setAccess(target.value as Access)}
        >
          <option value="answer">Answers only</option>
          <option value="full">Full control</option>
        </select>
        <Button variant="primary" large onClick={invite}>
          {isUsable ? 'New code' : 'Show code'}
        </Button>
      </Row>
      {isUsable && <Invitation pairing={pairing} isLocal={!state.public_url && !state.insecure} />}
    </Group>
  );
}

function Invitation({ pairing: { url, code, expires_at }, isLocal }: { pairing: Pairing; isLocal: boolean }) {
  return (
    <div className={styles.invitation}>
      <QrCode text={url} />
      <div>
        <p>Scan this with the phone’s camera, or open the link.</p>
        <p className={styles.link}>
          <code data-testid="pairing-link">{url}</code>
          <CopyButton text={url} label="Copy the link" />
        </p>
        <p>
          In a page that is already installed, enter <code className={styles.code}>{code}</code>
        </p>
        <p className={form.hint}>It works once, until {shownTime(expires_at)}.</p>
        {isLocal && (
          <p className={form.problem}>Only this machine can open this link. For a phone, give an address above.</p>
        )}
      </div>
    </div>
  );
}
