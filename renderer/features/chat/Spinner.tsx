import { turn } from '../../ui/status/animation';
import styles from './Spinner.module.css';

/** Only a decoration: words beside it say what goes on. */
export const Spinner = () => <span ref={turn} className={styles.spinner} />;
