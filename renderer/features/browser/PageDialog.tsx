// A page's `alert`, `confirm`, `prompt` or login. It covers only the page, so a page cannot block the rest of the window.
import { type SyntheticEvent, useEffect, useId, useRef } from 'react';
import type { PageDialog as Dialog } from '../../../protocol/browser';
import { Button } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './PageView.module.css';
import { hostOf } from './state';

export function PageDialog({ workspaceId, url, dialog }: { workspaceId: string; url: string; dialog: Dialog }) {
  const machine = useMachine();
  const field = useRef<HTMLInputElement>(null);
  const password = useRef<HTMLInputElement>(null);
  const id = useId();
  const isLogin = dialog.type === 'login';
  const isLeaving = dialog.type === 'beforeunload';

  // The dialog takes the keyboard only from its own page.
  useEffect(() => {
    if (document.activeElement?.matches('[data-page-keys]')) focusActivePane();
    field.current?.select();
  }, []);

  function answer(event: SyntheticEvent, accept: boolean): void {
    event.preventDefault();
    const text = isLogin ? `${field.current?.value}:${password.current?.value}` : field.current?.value;
    machine.act('browser_view.answer_dialog', { workspace_id: workspaceId, accept, text });
  }

  return (
    <div className={styles.scrim} role="alertdialog" aria-labelledby={`${id}-title`} aria-describedby={`${id}-text`}>
      <form
        className={styles.dialog}
        onSubmit={(event) => answer(event, true)}
        onKeyDown={(event) => event.key === 'Escape' && answer(event, false)}
      >
        <h2 id={`${id}-title`} className="truncate">
          {isLeaving ? 'Leave this page?' : isLogin ? 'Sign in' : `${hostOf(url) || 'The page'} says`}
        </h2>
        <p id={`${id}-text`}>{isLeaving ? 'Changes that you made may not be saved.' : dialog.message}</p>
        {dialog.type === 'prompt' && (
          <input ref={field} className={form.input} aria-labelledby={`${id}-text`} defaultValue={dialog.default_text} />
        )}
        {isLogin && (
          <>
            <label className={form.field}>
              <span className={form.label}>User name</span>
              <input ref={field} className={form.input} autoComplete="off" spellCheck={false} />
            </label>
            <label className={form.field}>
              <span className={form.label}>Password</span>
              <input ref={password} className={form.input} type="password" autoComplete="off" />
            </label>
          </>
        )}
        <div className={form.actions}>
          {dialog.type !== 'alert' && <Button onClick={(event) => answer(event, false)}>Cancel</Button>}
          <Button type="submit" variant="primary">
            {isLeaving ? 'Leave' : isLogin ? 'Sign in' : 'OK'}
          </Button>
        </div>
      </form>
    </div>
  );
}
