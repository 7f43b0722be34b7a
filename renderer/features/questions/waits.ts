// Who waits for the user: each question, and each blocked pane whose question Codemux cannot answer.
import { useShallow } from 'zustand/react/shallow';
import type { Asker, Question } from '../../../protocol/questions';
import { asTitle } from '../../../protocol/text';
import type { PaneView } from '../../../protocol/view';
import { useView } from '../machine/context';
import { folderName, paneTitle } from '../machine/names';
import type { ViewState } from '../machine/view';

export type Wait = Question | PaneView;

export const isQuestion = (wait: Wait): wait is Question => 'asked_at' in wait;

const sinceOf = (wait: Wait): number => (isQuestion(wait) ? wait.asked_at : wait.status.since);

/** Longest wait first. */
export function waitsOf({ questions, panes }: ViewState): Wait[] {
  const asking = new Set(questions.map(({ pane_id }) => pane_id));
  // A held pane waits for its set-up, whose own pane has the row.
  const blocked = Object.values(panes).filter(
    ({ id, status, first_prompt }) =>
      status.status === 'permission' && !asking.has(id) && first_prompt?.phase !== 'held',
  );
  return [...questions, ...blocked].sort((a, b) => sinceOf(a) - sinceOf(b));
}

export const useWaits = (): Wait[] => useView(useShallow(waitsOf));

type Origin = Pick<Asker, 'pane_id' | 'agent' | 'cwd'> & Partial<Pick<Asker, 'key'>>;

function originOf({ panes, layout, elsewhere }: ViewState, { pane_id, key, agent, cwd }: Origin) {
  const pane = panes[pane_id ?? ''];
  const workspace = layout.workspaces.find(({ id }) => id === pane?.workspace_id);
  const project = workspace?.project ?? (cwd ? folderName(cwd) : asTitle(agent ?? 'Terminal'));
  const external = elsewhere.entries.find((entry) => entry.key === key);
  return {
    project,
    title: pane && workspace ? paneTitle(workspace, pane) : (external?.title ?? project),
    /** Such as `claude · w6:p1`. */
    who: asTitle([agent, pane_id ?? 'elsewhere'].filter(Boolean).join(' · ')),
    /** Undefined when there is no pane to open. */
    paneId: pane?.id,
  };
}

export const useOrigin = (origin: Origin) => useView(useShallow((view) => originOf(view, origin)));
