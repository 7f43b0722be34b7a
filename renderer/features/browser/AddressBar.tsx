import { type KeyboardEvent, type Ref, useEffect, useState } from 'react';
import { codeOf, messageOf } from '../../../protocol/errors';
import form from '../../ui/form.module.css';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './Browser.module.css';

/** The page's area already says why a server or the browser did not answer, or that there is no browser. */
const SHOWN_BY_PAGE: unknown[] = ['unavailable', 'not_found'];

interface Props {
  ref: Ref<HTMLInputElement>;
  workspaceId: string;
  /** The page's address. It does not replace what the user is typing. */
  url: string;
}

export function AddressBar({ ref, workspaceId: workspace_id, url }: Props) {
  const machine = useMachine();
  const [typed, setTyped] = useState<{ text: string; isSent?: boolean; refusal?: string }>();
  useEffect(() => {
    const isTyping = !!document.activeElement?.matches('[data-edited]');
    if (!isTyping) setTyped(undefined);
  }, [url]);

  async function open(text: string): Promise<void> {
    const sent = { text, isSent: true };
    setTyped(sent);
    const opening = machine.client.call('browser_view.open', { workspace_id, url: text });
    focusActivePane();
    const outcome = await opening.then(
      () => undefined,
      (error) => (SHOWN_BY_PAGE.includes(codeOf(error)) ? sent : { text, refusal: messageOf(error) }),
    );
    setTyped((now) => (now === sent ? outcome : now));
  }

  function onKeyDown({ key, nativeEvent, currentTarget }: KeyboardEvent<HTMLInputElement>): void {
    if (nativeEvent.isComposing) return;
    if (key === 'Enter' && currentTarget.value.trim()) void open(currentTarget.value);
    if (key !== 'Escape') return;
    setTyped(undefined);
    focusActivePane();
  }

  return (
    <div className={styles.address}>
      <input
        ref={ref}
        className={form.input}
        aria-label="Address"
        aria-invalid={!!typed?.refusal}
        placeholder="localhost:3000"
        spellCheck={false}
        autoComplete="off"
        data-edited={(typed && !typed.isSent) || undefined}
        value={typed?.text ?? url}
        onChange={({ target }) => setTyped({ text: target.value })}
        onFocus={({ target }) => target.select()}
        onKeyDown={onKeyDown}
      />
      {typed?.refusal && (
        <p className={`${form.problem} ${styles.refusal}`} role="alert">
          {typed.refusal}
        </p>
      )}
    </div>
  );
}
