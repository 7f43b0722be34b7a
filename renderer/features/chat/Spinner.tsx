import { spin } from '../../ui/status/animation';
import styles from './Spinner.module.css';

/** Hidden from screen readers: the text beside it says what is happening. */
export const Spinner = () => <span ref={spin} className={styles.spinner} />;
