// The rows of the Settings page. Switches and menus save at once; text and numbers on Enter, or on leaving the field.
import type { ReactNode } from 'react';
import type { Settings } from '../../../protocol/settings';
import { Button } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { Switch } from '../../ui/Switch';
import { useMachine, useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import { DraftInput } from './DraftInput';
import styles from './Settings.module.css';

interface FieldProps<Value> {
  name: { [Name in keyof Settings]: Settings[Name] extends Value ? Name : never }[keyof Settings];
  label: string;
  help: string;
}

const save = async (machine: Machine, name: keyof Settings, value: unknown) =>
  (await machine.act('settings.update', { [name]: value })) !== undefined;
const controlOf = (name: string) => ({ id: name, 'aria-describedby': `${name}-help` });

export function Row({
  name,
  label,
  help,
  problem,
  children,
}: {
  name: string;
  label: string;
  help: string;
  /** What is wrong with the saved value. It replaces the help. */
  problem?: string | null;
  children: ReactNode;
}) {
  return (
    <div className={styles.row}>
      <div className={styles.text}>
        <label htmlFor={name}>{label}</label>
        <p id={`${name}-help`} className={problem ? form.problem : form.hint}>
          {problem ?? help}
        </p>
      </div>
      {children}
    </div>
  );
}

export function SwitchField(props: FieldProps<boolean>) {
  const machine = useMachine();
  const { name } = props;
  const checked = useView((view) => view.settings[name]);
  return (
    <Row {...props}>
      <Switch {...controlOf(name)} checked={checked} onCheckedChange={(on) => save(machine, name, on)} />
    </Row>
  );
}

export function ChoiceField({ choices, ...props }: FieldProps<string> & { choices: Record<string, string> }) {
  const machine = useMachine();
  const { name } = props;
  const value = useView((view) => view.settings[name]);
  return (
    <Row {...props}>
      <select
        {...controlOf(name)}
        className={form.input}
        value={value}
        onChange={(event) => save(machine, name, event.target.value)}
      >
        {Object.entries(choices).map(([choice, label]) => (
          <option key={choice} value={choice}>
            {label}
          </option>
        ))}
      </select>
    </Row>
  );
}

export function TextField({
  placeholder,
  ...props
}: FieldProps<string> & { placeholder: string; problem?: string | null }) {
  const machine = useMachine();
  const { name } = props;
  const value = useView((view) => view.settings[name]);
  return (
    <Row {...props}>
      <DraftInput
        {...controlOf(name)}
        placeholder={placeholder}
        value={value}
        onCommit={(text) => save(machine, name, text)}
      />
    </Row>
  );
}

/** The core never sends a secret to the window, only whether one is set. */
export function SecretField(props: FieldProps<string>) {
  const machine = useMachine();
  const { name } = props;
  const isSaved = useView((view) => view.settings[name] !== '');
  const commit = async (text: string) => !text || save(machine, name, text);
  return (
    <Row {...props}>
      {isSaved && (
        <Button variant="quiet" onClick={() => save(machine, name, '')}>
          Remove
        </Button>
      )}
      <DraftInput
        {...controlOf(name)}
        type="password"
        autoComplete="off"
        placeholder={isSaved ? 'Saved' : 'None'}
        value=""
        onCommit={commit}
      />
    </Row>
  );
}

export function NumberField({ min, max, ...props }: FieldProps<number> & { min: number; max: number }) {
  const machine = useMachine();
  const { name } = props;
  const value = useView((view) => view.settings[name]);
  const commit = (text: string) => save(machine, name, text ? Math.min(max, Math.max(min, Number(text))) : value);
  return (
    <Row {...props}>
      <DraftInput {...controlOf(name)} type="number" min={min} max={max} value={value} onCommit={commit} />
    </Row>
  );
}

export function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section>
      <h2 className={styles.heading}>{title}</h2>
      <div className={styles.group}>{children}</div>
    </section>
  );
}
