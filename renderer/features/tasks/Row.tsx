import { type ReactNode, useId } from 'react';
import styles from './TaskForm.module.css';

/** A group of the form's controls, with its name in the left column. */
export function Row({ label, children }: { label: string; children: ReactNode }) {
  const id = useId();
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset's legend cannot be placed in a grid
    <div className={styles.row} role="group" aria-labelledby={id}>
      <span id={id} className={styles.label}>
        {label}
      </span>
      <div className={styles.controls}>{children}</div>
    </div>
  );
}

interface SegmentsProps<Value> {
  labels: Record<Value & string, string>;
  value: Value;
  enabled: Value[];
  onChange(value: Value): void;
}

/** Radio buttons in one bar. They are the browser's own, so Enter submits the form from them too. */
export function Segments<Value extends string>({ labels, value, enabled, onChange }: SegmentsProps<Value>) {
  const name = useId();
  return (
    <div className={styles.segments}>
      {(Object.keys(labels) as Value[]).map((one) => (
        <label key={one}>
          <input
            type="radio"
            name={name}
            checked={one === value}
            disabled={!enabled.includes(one)}
            onChange={() => onChange(one)}
          />
          {labels[one]}
        </label>
      ))}
    </div>
  );
}
