import { Hourglass, RotateCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import { isSetUp } from '../../../protocol/project-commands';
import type { UnsentPrompt } from '../../../protocol/tasks';
import type { PaneView } from '../../../protocol/view';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { StatusMark } from '../../ui/status/StatusMark';
import { useMachine, useView } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './PaneBars.module.css';

/** Shows that a task's prompt is kept, for as long as the pane's agent does not have it. */
export function FirstPromptBar({ pane }: { pane: PaneView }) {
  const workspace = useView(({ layout }) => layout.workspaces.find(({ id }) => id === pane.workspace_id));
  const { first_prompt } = pane;
  if (!first_prompt || !workspace?.task) return null;
  if (first_prompt.phase === 'unused') return <UnusedBar paneId={pane.id} cause={first_prompt.detail} />;
  const { agent, prompt } = workspace.task;
  // A terminal starts at once after the set-up, and the bar would only flash.
  if (isSetUp(workspace.setup) && pane.kind === 'terminal') return null;
  const when = isSetUp(workspace.setup) ? `${agent} is starting` : `After the set-up, ${agent} starts here`;
  return (
    <div className={styles.bar} role="status" data-testid="first-prompt-bar">
      <Hourglass />
      <p className={`${styles.sentence} truncate`} title={prompt}>
        {prompt ? `${when} with your prompt: ` : `${when}.`}
        <span className={styles.aside}>{prompt}</span>
      </p>
    </div>
  );
}

function UnusedBar({ paneId, cause }: { paneId: string; cause: string }) {
  const machine = useMachine();
  const [unsent, setUnsent] = useState<UnsentPrompt>();
  useEffect(() => {
    void machine
      .act('task.unsent', {})
      .then((all) => setUnsent(all?.find(({ pane_ids }) => pane_ids.includes(paneId))));
  }, [machine, paneId]);

  return (
    <div className={styles.bar} role="status" data-testid="first-prompt-bar">
      <StatusMark status={{ status: 'error' }} />
      <p className={styles.sentence}>
        {cause} <span className={styles.aside}>Your prompt is kept.</span>
      </p>
      {unsent && (
        <>
          <CopyButton text={unsent.prompt} label="Copy the prompt" />
          <Button onClick={() => machine.act('task.discard', { id: unsent.id }).then(focusActivePane)}>Discard</Button>
        </>
      )}
      <Button variant="primary" onClick={() => machine.act('task.retry', { target: paneId }).then(focusActivePane)}>
        <RotateCw /> Start again
      </Button>
    </div>
  );
}
