import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import styles from './Button.module.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'outline' | 'primary' | 'danger' | 'quiet';
  large?: boolean;
}

export function Button({ variant = 'outline', large, className = '', ...props }: ButtonProps) {
  return <button type="button" className={`${styles[variant]} ${className}`} data-large={large} {...props} />;
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = '', ...props }: IconButtonProps) {
  return (
    <button type="button" className={`${styles.icon} ${className}`} aria-label={label} title={label} {...props}>
      <Icon />
    </button>
  );
}
