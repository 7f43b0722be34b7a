import styles from './Spinner.module.css';
import { spin } from './status/animation';

/** Hidden from screen readers: the text beside it says what is happening. */
export const Spinner = () => <span ref={spin} className={styles.spinner} />;
