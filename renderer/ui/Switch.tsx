import { Switch as Radix } from 'radix-ui';
import styles from './Switch.module.css';

export function Switch(props: Radix.SwitchProps) {
  return (
    <Radix.Root {...props} className={styles.switch}>
      <Radix.Thumb className={styles.thumb} />
    </Radix.Root>
  );
}
