// The agents of a new task, each with its model and permission mode.
import type { AgentChoice } from '../../../protocol/tasks';
import type { InstalledAgent } from '../../../protocol/view';
import form from '../../ui/form.module.css';
import { SearchSelect } from '../../ui/SearchSelect';
import { type Choices, modesOf, type TickedAgent } from './choices';
import { Row } from './Row';
import styles from './TaskForm.module.css';

interface Props {
  installed: InstalledAgent[];
  choices: Choices;
  /** Without agents, the form goes back to those of the last task. */
  onChange(agents: AgentChoice[] | undefined): void;
}

export function AgentFields({ installed, choices: { agents, chat }, onChange }: Props) {
  const tick = (agent: string, ticked: boolean) =>
    onChange(ticked ? [...agents, { agent }] : agents.filter((other) => other.agent !== agent));
  return (
    <Row label="Agents">
      <div className={styles.chips}>
        {installed.map(({ kind, label }) => (
          <Chip
            key={kind}
            label={label}
            ticked={agents.some(({ agent }) => agent === kind)}
            onChange={(ticked) => tick(kind, ticked)}
          />
        ))}
        <Chip
          label="Shell only"
          ticked={agents.length === 0}
          onChange={(ticked) => onChange(ticked ? [] : undefined)}
        />
        {installed.length === 0 && <span className={form.hint}>No agent was found on your PATH.</span>}
      </div>
      {agents.map((one) => (
        <Options
          key={one.agent}
          agent={one}
          chat={chat}
          named={agents.length > 1}
          onChange={(change) => onChange(agents.map((other) => (other === one ? { ...one, ...change } : other)))}
        />
      ))}
    </Row>
  );
}

function Chip({ label, ticked, onChange }: { label: string; ticked: boolean; onChange(ticked: boolean): void }) {
  return (
    <label className={styles.chip}>
      <input type="checkbox" checked={ticked} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

interface OptionsProps {
  agent: TickedAgent;
  chat: boolean;
  named: boolean;
  onChange(change: Partial<AgentChoice>): void;
}

const DEFAULT_MODEL = { value: '', label: 'Default model' };

function Options({ agent: { kind, model = '', mode = '' }, chat, named, onChange }: OptionsProps) {
  const modes = modesOf(kind, chat);
  if (!kind.models && modes.length === 0) return null;
  return (
    <div className={styles.line}>
      {named && <span className={`${styles.agentName} truncate`}>{kind.label}</span>}
      {kind.models && (
        <SearchSelect
          label={`Model of ${kind.label}`}
          value={model}
          placeholder={DEFAULT_MODEL.label}
          options={[DEFAULT_MODEL, ...kind.models.map((value) => ({ value }))]}
          acceptsAny
          onChange={(chosen) => onChange({ model: chosen || undefined })}
        />
      )}
      {modes.length > 0 && (
        <select
          className={`${form.input} ${styles.mode}`}
          aria-label={`Permission mode of ${kind.label}`}
          data-skips-approvals={modes.some(({ id, skips_approvals }) => id === mode && skips_approvals)}
          value={mode}
          onChange={({ target }) => onChange({ mode: target.value || undefined })}
        >
          <option value="">Default permissions</option>
          {modes.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
