import { useEffect, useState } from 'react';
import { ACCESS_LABELS } from '../../../protocol/device';
import type { Access, Pairing, RemoteState } from '../../../protocol/remote';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import form from '../../ui/form.module.css';
import { useMachine } from '../machine/context';
import { shownTime } from '../machine/names';
import { Group, Row } from '../settings/fields';
import { QrCode } from './QrCode';
import styles from './Remote.module.css';

const ACCESS_HELP: Record<Access, string> = {
  answer: 'It sees your agents and their last lines, and answers their questions.',
  full: 'It also prompts and interrupts, and opens this window with every terminal.',
};

export function Invite({ state }: { state: RemoteState }) {
  const machine = useMachine();
  const [access, setAccess] = useState<Access>('answer');
  const [pairing, setPairing] = useState<Pairing>();
  const [expiredAt, setExpiredAt] = useState<number>();
  const expiresAt = state.unused_code?.expires_at;

  useEffect(() => {
    const timer = expiresAt && setTimeout(() => setExpiredAt(expiresAt), expiresAt - Date.now());
    return () => clearTimeout(timer);
  }, [expiresAt]);

  const unused = expiresAt === expiredAt ? null : state.unused_code;
  const isUsable = pairing && pairing.expires_at === unused?.expires_at;

  const invite = async (granted: Access) => setPairing(await machine.act('remote.pair', { access: granted }));

  function changeAccess(granted: Access) {
    setAccess(granted);
    if (unused) invite(granted);
  }

  return (
    <Group title="Pair a device">
      <Row name="remote-access" label="What it may do" help={ACCESS_HELP[access]}>
        <select
          id="remote-access"
          aria-describedby="remote-access-help"
          className={`${form.input} ${styles.access}`}
          value={access}
          onChange={({ target }) => changeAccess(target.value as Access)}
        >
          <option value="answer">Answers only</option>
          <option value="full">Full control</option>
        </select>
        <Button variant="primary" large onClick={() => invite(access)}>
          {unused ? 'New code' : 'Show code'}
        </Button>
      </Row>
      {isUsable && <Invitation pairing={pairing} isLocal={!state.public_url && !state.insecure} />}
      {unused && !isUsable && (
        <p className={`${form.hint} ${styles.unused}`}>
          An unused code ({ACCESS_LABELS[unused.access]}) works until {shownTime(unused.expires_at)}. A new code
          replaces it.
        </p>
      )}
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
