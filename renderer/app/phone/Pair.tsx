// The pairing form. It waits for a tap, so that a link preview or a visit in the wrong browser does not use up the
// code.
import { type FormEvent, useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import icon from '../../ui/icon.svg';
import styles from './Pair.module.css';
import shared from './Phone.module.css';
import { deviceName, redeem } from './pairing';
import { goHome } from './route';
import { INITIAL, usePhone } from './state';

/**
 * Only Safari on iOS has `navigator.standalone`. There, a page on the Home Screen shares no storage with the browser.
 */
const isSafariTab = 'standalone' in navigator && !navigator.standalone;

export function Pair({ linked }: { linked: string | null }) {
  const { revoked, credentials } = usePhone();
  const [code, setCode] = useState(linked ?? '');
  const [name, setName] = useState(deviceName);
  const [problem, setProblem] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);

  async function pair(event: FormEvent) {
    event.preventDefault();
    setBusy(true);
    try {
      const credentials = await redeem(code, name);
      usePhone.setState({ ...INITIAL, credentials });
      goHome();
    } catch (error) {
      setProblem(messageOf(error));
      setBusy(false);
    }
  }

  return (
    <main className={styles.pair}>
      <form onSubmit={pair}>
        <img src={icon} alt="" width={48} height={48} />
        <h1>{revoked && !linked ? 'This device was revoked' : 'Pair with Codemux'}</h1>
        <p className={styles.lead}>
          {linked ? (
            'See who needs you, and answer from here.'
          ) : (
            <>
              {revoked && 'It can no longer see or answer anything. '}Run <code>codemux remote pair</code> on your
              computer, and enter its code or paste its link.
            </>
          )}
        </p>
        <label>
          Code or link
          <input
            className={`${shared.field} ${styles.code}`}
            value={code}
            placeholder="XXXX-XXXX-XXXX"
            autoCapitalize="characters"
            autoComplete="off"
            autoCorrect="off"
            spellCheck={false}
            required
            onChange={({ target }) => setCode(target.value)}
          />
        </label>
        <label>
          Name of this device
          <input
            className={shared.field}
            value={name}
            maxLength={60}
            onChange={({ target }) => setName(target.value)}
          />
        </label>
        {problem && (
          <p className={styles.problem} role="alert">
            {problem}
          </p>
        )}
        <button type="submit" className={shared.primary} disabled={busy}>
          Pair this device
        </button>
        {credentials && !revoked && (
          <button type="button" className={shared.button} onClick={goHome}>
            Keep the present pairing
          </button>
        )}
        {isSafariTab && (
          <p className={shared.hint}>
            Want it on your Home Screen? Copy the code, choose Share and Add to Home Screen, and pair in there instead:
            iOS keeps the two apart.
          </p>
        )}
      </form>
    </main>
  );
}
