// Offers back the prompts of tasks that reached no agent, such as one that a crash cut off.
import { History, X } from 'lucide-react';
import { useState } from 'react';
import type { UnsentPrompt } from '../../../protocol/tasks';
import { asDetail, asTitle } from '../../../protocol/text';
import { Button, IconButton } from '../../ui/Button';
import { useMachine } from '../machine/context';
import { useLookup } from '../machine/useLookup';
import styles from './UnsentPrompts.module.css';

/** Older prompts show as the newer ones are used or discarded. */
const ROWS_SHOWN = 3;

export function UnsentPrompts({ typed, onUse }: { typed: string; onUse(unsent: UnsentPrompt): void }) {
  const machine = useMachine();
  const [gone, setGone] = useState<string[]>([]);
  // A prompt that still has a pane is offered there. One that failed in this form is still in its field.
  const offered = (useLookup('task.unsent', {}) ?? []).filter(
    ({ id, prompt, pane_ids }) => pane_ids.length === 0 && !gone.includes(id) && !typed.includes(prompt),
  );

  function discard(id: string) {
    setGone([...gone, id]);
    void machine.act('task.discard', { id });
  }

  return offered.slice(0, ROWS_SHOWN).map((unsent) => (
    <div key={unsent.id} className={styles.row} data-testid="unsent-prompt">
      <History />
      <p className="truncate" title={asDetail(unsent.prompt)}>
        <span className={styles.label}>Not sent:</span> {asTitle(unsent.prompt)}
      </p>
      <Button
        onClick={() => {
          onUse(unsent);
          discard(unsent.id);
        }}
      >
        Use
      </Button>
      <IconButton icon={X} label="Discard this prompt" onClick={() => discard(unsent.id)} />
    </div>
  ));
}
