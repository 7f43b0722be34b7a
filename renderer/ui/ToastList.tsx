import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button, IconButton } from './Button';
import styles from './ToastList.module.css';
import { dismissToast, type Toast, useToasts } from './toasts';

const SHOWN_MS = 12_000;

export function ToastList() {
  const toasts = useToasts();
  return (
    <div className={styles.list} aria-live="polite">
      {toasts.map((toast) => (
        <ToastItem key={toast.id} {...toast} />
      ))}
    </div>
  );
}

/** A toast disappears after a while, but not while it is hovered or focused. */
function ToastItem({ id, text, action }: Toast) {
  const [paused, setPaused] = useState(false);
  useEffect(() => {
    if (paused) return;
    const timer = setTimeout(() => dismissToast(id), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [id, paused]);

  function run() {
    dismissToast(id);
    action.run();
  }

  return (
    <section
      className={styles.toast}
      aria-label={text}
      data-testid="toast"
      onPointerEnter={() => setPaused(true)}
      onPointerLeave={() => setPaused(false)}
      onFocus={() => setPaused(true)}
      onBlur={() => setPaused(false)}
    >
      <p className="truncate" dir="auto" title={text}>
        {text}
      </p>
      <Button onClick={run}>{action.label}</Button>
      <IconButton icon={X} label="Close message" onClick={() => dismissToast(id)} />
    </section>
  );
}
