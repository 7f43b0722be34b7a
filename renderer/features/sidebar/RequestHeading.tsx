import type { ReactNode } from 'react';
import { askerName } from '../../../protocol/names';
import type { QuestionOrigin } from '../../../protocol/questions';
import { Avatar } from '../../ui/Avatar';
import { useView } from '../machine/context';
import { PlaceLine } from '../questions/Origin';
import styles from './NeedsYou.module.css';

interface Props {
  project: string;
  title: ReactNode;
  origin: QuestionOrigin;
  age: ReactNode;
  /** A button for the end of the first line. */
  children: ReactNode;
}

/** The top of a row in the strip: which work the request belongs to, who asks, and where. */
export function RequestHeading({ project, title, origin, age, children }: Props) {
  const home = useView(({ host }) => host.user_home);
  return (
    <div data-testid="origin">
      <div className={styles.row}>
        <Avatar project={project} />
        {title}
        <span className={styles.asker}>{askerName(origin)}</span>
        {children}
      </div>
      <PlaceLine origin={origin} home={home}>
        <span className={styles.age}>{age}</span>
      </PlaceLine>
    </div>
  );
}
