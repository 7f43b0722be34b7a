import styles from './Avatar.module.css';

const COLORS = 8;

const initialOf = (text: string) => text.match(/[\p{L}\p{N}]/u)?.[0];

interface Props {
  project: string;
  /**
   * The workspace's title. Pass it where no title is shown beside the avatar, so that the title's initial tells a
   * project's workspaces apart.
   */
  title?: string;
  large?: boolean;
}

/** A project's initial, on a colour that its name decides. */
export function Avatar({ project, title = project, large }: Props) {
  const color = [...project].reduce((hash, char) => (hash * 33 + char.charCodeAt(0)) % 9973, 0) % COLORS;
  return (
    <span className={styles.avatar} data-large={large} style={{ background: `var(--avatar-${color})` }} aria-hidden>
      {initialOf(project)?.toUpperCase() ?? '/'}
      {title !== project && initialOf(title)?.toLowerCase()}
    </span>
  );
}
