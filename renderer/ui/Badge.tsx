import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import styles from './Badge.module.css';

export interface BadgeProps extends Omit<ComponentProps<'button'>, 'children'> {
  /** A crowded sidebar shows only the icon, so each state needs its own. */
  icon: LucideIcon;
  label: string;
  tone?: 'good' | 'bad' | 'warning' | 'plain';
}

/** A state in an icon and a few words, which leads to its details. */
export function Badge({ icon: Icon, label, tone = 'plain', title, ...props }: BadgeProps) {
  return (
    <button
      type="button"
      className={styles.badge}
      data-tone={tone}
      aria-label={label}
      title={title ?? label}
      {...props}
    >
      <Icon aria-hidden />
      <span className="truncate">{label}</span>
    </button>
  );
}
