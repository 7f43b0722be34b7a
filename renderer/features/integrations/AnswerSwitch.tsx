import { useId } from 'react';
import type { AnsweringMode } from '../../../protocol/integrations';
import { Switch } from '../../ui/Switch';
import styles from './Integrations.module.css';
import { Sentence } from './Sentence';

interface Props {
  label: string;
  answering: AnsweringMode;
  onChange(on: boolean): void;
}

export function AnswerSwitch({ label, answering: { on, hides_dialog, steps }, onChange }: Props) {
  const id = useId();
  return (
    <>
      <div className={styles.answering}>
        <Switch
          id={id}
          aria-label={`Answer from Codemux: ${label}`}
          aria-describedby={hides_dialog ? `${id}-warning` : undefined}
          checked={on}
          onCheckedChange={onChange}
        />
        <label htmlFor={id}>Answer from Codemux</label>
        {hides_dialog && <p id={`${id}-warning`}>Its own dialog is hidden while Codemux waits.</p>}
      </div>
      {steps && (
        <p className={styles.remark}>
          <Sentence text={steps} />
        </p>
      )}
    </>
  );
}
