import styles from './Avatar.module.css';

const COLORS = 8;

/** A project's initial, on a colour that its name decides. */
export function Avatar({ project, large }: { project: string; large?: boolean }) {
  const color = [...project].reduce((hash, char) => (hash * 33 + char.charCodeAt(0)) % 9973, 0) % COLORS;
  return (
    <span className={styles.avatar} data-large={large} style={{ background: `var(--avatar-${color})` }} aria-hidden>
      {project.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? '/'}
    </span>
  );
}
