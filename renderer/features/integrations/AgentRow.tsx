import { Check, ChevronRight, CircleAlert, CircleDashed, Minus, ShieldQuestionMark } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import { useRef } from 'react';
import type { Integration } from '../../../protocol/integrations';
import { untestedNote } from '../../../protocol/untested-note';
import { Button } from '../../ui/Button';
import { closePage } from '../../ui/state';
import { Elapsed } from '../../ui/status/Elapsed';
import { useMachine } from '../machine/context';
import { AgentDetails } from './AgentDetails';
import { AnswerSwitch } from './AnswerSwitch';
import styles from './Integrations.module.css';
import { Sentence } from './Sentence';
import { actionFor, changeHooks, remedyBesideButton, useProgress } from './state';

function hookStateOf({
  installed,
  fault,
  trusted,
  registered,
  hooked,
  silent,
  uninstalled,
  everywhere,
  pending,
}: Integration) {
  if (fault?.mend === null && trusted === false)
    return { tone: 'waiting', Icon: ShieldQuestionMark, text: 'Not trusted' };
  if (fault?.mend === null && silent) return { tone: 'fault', Icon: CircleAlert, text: 'Hooks silent' };
  if (fault) return { tone: 'fault', Icon: CircleAlert, text: fault.mend ? 'Needs repair' : 'Cannot be hooked' };
  if (!registered) return { tone: 'off', Icon: Minus, text: uninstalled ? 'Hooks removed' : 'No hooks' };
  // An agent that is absent, or that reports no status, will not be heard.
  const mayBeHeard = installed && everywhere !== null;
  if (!hooked)
    return {
      tone: 'off',
      Icon: CircleDashed,
      text: mayBeHeard && !pending ? 'Installed, not heard yet' : 'Hooks installed',
    };
  const text = everywhere ? 'Hooked everywhere' : 'Hooked';
  // While `pending`, the agent may still report another version, or that it does not trust the hooks.
  return pending ? { tone: 'off', Icon: CircleDashed, text } : { tone: 'ok', Icon: Check, text };
}

export function AgentRow({ integration }: { integration: Integration }) {
  const machine = useMachine();
  const { agent, label, installed, version, registered, fault, advice, answering, last_event, restart } = integration;
  const { busy, failure } = useProgress(agent) ?? {};
  const trigger = useRef<HTMLButtonElement>(null);
  const install = (options = {}) => changeHooks(machine, 'install', { agent, ...options });
  const uninstall = () => changeHooks(machine, 'uninstall', { agent });
  /** Wraps the handler of a button that disappears once it has worked, so that the focus moves to the row first. */
  const withFocusOnRow = (press: () => void) => () => {
    trigger.current?.focus();
    press();
  };

  const { tone, Icon, text } = hookStateOf(integration);
  const hasHookState = installed || registered || fault !== null;
  const offer = fault ? actionFor(fault) : installed && !registered && 'Install';
  const isRepeated = fault && failure?.startsWith(fault.cause.slice(0, -1));
  return (
    <Collapsible.Root asChild>
      <li className={styles.agent} data-testid="integration" data-agent={agent} aria-busy={busy}>
        <div className={styles.row}>
          <Collapsible.Trigger ref={trigger} className={styles.name} data-absent={!installed}>
            <ChevronRight />
            {label}
            <span className={`${styles.version} truncate`}>{version}</span>
          </Collapsible.Trigger>
          <span className={styles.hookState} data-tone={installed || fault ? tone : 'off'} role="status">
            {hasHookState && <Icon />}
            {hasHookState && text}
          </span>
          <span className={styles.end}>
            {offer ? (
              <Button
                variant={fault ? 'primary' : 'outline'}
                aria-label={`${offer}: hooks for ${label}`}
                onClick={withFocusOnRow(() => install({ force: fault?.mend === 'force' }))}
              >
                {offer}
              </Button>
            ) : (
              last_event && (
                <span>
                  Heard <Elapsed since={last_event.at} /> ago
                </span>
              )
            )}
          </span>
        </div>
        {fault && !isRepeated && (
          <p className={styles.remark}>
            <Sentence text={`${fault.cause} ${remedyBesideButton(fault) ?? ''}`} />
          </p>
        )}
        {integration.newer_than_tested && <p className={styles.remark}>{untestedNote(integration)}</p>}
        {advice && (
          <p className={styles.remark}>
            <Sentence text={advice} />
          </p>
        )}
        {failure && (
          <p className={styles.failure} role="alert">
            <Sentence text={`Not done: ${failure}.`} />
          </p>
        )}
        {installed && answering && (
          <AnswerSwitch label={label} answering={answering} onChange={(ask) => install({ ask })} />
        )}
        {restart.length > 0 && <Restarts label={label} panes={restart} />}
        <Collapsible.Content>
          <AgentDetails
            integration={integration}
            install={install}
            onRemove={withFocusOnRow(uninstall)}
            onAdd={withFocusOnRow(install)}
          />
        </Collapsible.Content>
      </li>
    </Collapsible.Root>
  );
}

function Restarts({ label, panes }: { label: string; panes: string[] }) {
  const machine = useMachine();
  return (
    <p className={styles.restarts}>
      Restart {label} to load its new hooks:
      {panes.map((target) => (
        <Button
          key={target}
          title="Show this pane"
          onClick={() => machine.act('pane.activate', { target }).then(closePage)}
        >
          <code>{target}</code>
        </Button>
      ))}
    </p>
  );
}
