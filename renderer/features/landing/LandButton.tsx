// The one button that names a workspace's next step towards its merge, with a menu of the other possible steps.
import { ChevronDown, TriangleAlert } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { LandingAction } from '../../../protocol/landing';
import type { WorkspaceView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { Spinner } from '../../ui/Spinner';
import { openDialog } from '../../ui/state';
import { spelledOut } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import menu from '../commands/ContextMenu.module.css';
import { useMachine } from '../machine/context';
import styles from './Landing.module.css';
import { beginStep, buttonsOf } from './landing';
import { useLanding } from './useLanding';

export function LandButton({ workspace }: { workspace: WorkspaceView }) {
  const machine = useMachine();
  const { id: workspace_id } = workspace;
  const landing = useLanding(workspace);
  const begin = (action?: LandingAction | null) =>
    landing && action && !landing.running && beginStep(machine, workspace, landing, action);
  const press = useEffectEvent(() => void begin(landing?.next));

  useKeys({ l: ({ repeat }) => repeat || begin(landing?.next) });
  useEffect(() => {
    buttonsOf(machine).set(workspace_id, press);
    return () => void buttonsOf(machine).delete(workspace_id);
  }, [workspace_id]);

  if (!landing) return null;
  const { state, summary, next, others, running, failure } = landing;
  if (running) {
    return (
      <>
        <output className={styles.running}>
          <Spinner />
          {running}…
        </output>
        <Button onClick={() => machine.act('landing.stop', { workspace_id })}>Stop</Button>
      </>
    );
  }
  if (state === 'empty' && others.length === 0) return null;
  return (
    <>
      {failure ? (
        <Button
          variant="quiet"
          className={styles.failed}
          onClick={() => openDialog(machine, { type: 'landing', landing })}
        >
          <TriangleAlert aria-hidden />
          Show the failure
        </Button>
      ) : (
        <span className={`${styles.summary} truncate`} title={summary} data-testid="landing-summary">
          {spelledOut(summary)}
        </span>
      )}
      {next && (
        <Button
          variant={next.blocker && !next.unseen ? 'outline' : 'primary'}
          className={styles.next}
          aria-keyshortcuts="L"
          title={next.label}
          data-testid="land"
          onClick={() => begin(next)}
        >
          <span className="truncate">{spelledOut(next.label)}</span>
          <kbd aria-hidden>L</kbd>
        </Button>
      )}
      {others.length > 0 && <OtherSteps actions={others} begin={begin} />}
    </>
  );
}

function OtherSteps({ actions, begin }: { actions: LandingAction[]; begin(action?: LandingAction): void }) {
  const chosen = useRef<LandingAction>(undefined);
  // An open menu traps the focus, so a step that opens a dialog has to wait for it to close.
  function beginChosen() {
    begin(chosen.current);
    chosen.current = undefined;
  }
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={ChevronDown} label="Other steps" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={`${menu.menu} ${menu.group}`}
          align="end"
          sideOffset={4}
          onCloseAutoFocus={beginChosen}
        >
          {actions.map((action) => (
            <DropdownMenu.Item
              key={action.label}
              className={menu.item}
              onSelect={() => {
                chosen.current = action;
              }}
            >
              {spelledOut(action.label)}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
