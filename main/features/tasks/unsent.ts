// The task prompts that no agent received, and that Codemux will not send by itself. The user can
// reuse or discard them.
import { CodemuxError } from '../../../protocol/errors';
import type { UnsentPrompt } from '../../../protocol/tasks';
import { oneLine } from '../../../protocol/text';
import type { Panes } from '../../panes/panes';
import type { Notices } from '../../system/notices';
import type { ClosedList } from '../../workspaces/closed';
import { panesIn } from '../../workspaces/closed/records';
import type { TaskRecord, TaskRecords } from './records';

const QUOTED_CHARS = 60;

export class Unsent {
  constructor(private readonly parts: { records: TaskRecords; panes: Panes; closed: ClosedList; notices: Notices }) {}

  /** Runs at start-up. It reports the tasks that a crash cut off, and removes the records that nothing needs any more. */
  recover(): void {
    const { records, closed, notices } = this.parts;
    const reopenable = closed.store.all().flatMap(panesIn);
    for (const task of records.all()) {
      if (task.making) records.update(task.id, { making: false });
      if (this.panesOf(task).length > 0) continue;
      const mayReopen = reopenable.some((pane) => task.attempts.some((one) => one.terminal_id === pane.terminal_id));
      if ((task.taken || !task.prompt) && !mayReopen) records.remove(task.id);
      if (!task.making || !task.prompt) continue;
      const quoted = oneLine(task.prompt, QUOTED_CHARS);
      notices.add('error', `Codemux stopped before it had started “${quoted}”. New task offers that prompt again.`);
    }
  }

  list(): UnsentPrompt[] {
    return this.parts.records.all().flatMap((task) => {
      const { id, prompt, path, created_at } = task;
      const pane_ids = this.unusedPanesOf(task).map((pane) => pane.id);
      return pane_ids.length > 0 || (prompt && this.isOrphan(task)) ? { id, prompt, path, created_at, pane_ids } : [];
    });
  }

  /** Discards an unsent prompt. The task's attempts that are still waiting or starting are not affected. */
  discard(id: string): void {
    const { records } = this.parts;
    const task = records.find(id);
    if (!task || !this.list().some((unsent) => unsent.id === id)) {
      throw new CodemuxError('not_found', `there is no unsent prompt ${id}`, { cli: 'see codemux unsent list' });
    }
    if (this.isOrphan(task)) records.remove(id);
    for (const pane of this.unusedPanesOf(task)) pane.tell('you discarded its prompt', { type: 'promptDropped' });
  }

  /** A prompt that was tried again need not be offered a second time. Only its latest record stays. */
  dropRepeats(): void {
    const { records } = this.parts;
    const seen = new Set<string>();
    for (const task of records.all()) {
      if (seen.has(task.prompt) && this.isOrphan(task)) records.remove(task.id);
      seen.add(task.prompt);
    }
  }

  private isOrphan(task: TaskRecord): boolean {
    return !task.making && !task.taken && this.panesOf(task).length === 0;
  }

  private panesOf({ attempts }: TaskRecord) {
    return attempts.flatMap(({ terminal_id }) => this.parts.panes.byTerminal(terminal_id) ?? []);
  }

  private unusedPanesOf(task: TaskRecord) {
    return this.panesOf(task).filter(({ state }) => state.firstPrompt?.phase === 'unused');
  }
}
