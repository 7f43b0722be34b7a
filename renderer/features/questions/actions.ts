// Opens and answers questions. A shortcut answers only a question that is fully visible, and otherwise shows it first.
import type { Question } from '../../../protocol/questions';
import { openDialog, showHint, useUi } from '../../ui/state';
import type { Machine } from '../machine/machine';
import { showPane } from '../navigation/navigation';
import { waitsOf } from './waits';

export const openQuestion = (machine: Machine, question: Question): void =>
  openDialog(machine, { type: 'question', question });

export async function answerInTerminal(machine: Machine, { id, pane_id }: Question): Promise<void> {
  await machine.act('question.release', { question_id: id });
  if (pane_id) await showPane(machine, pane_id);
}

/** The rows of the Needs-you list, one for each question, in order. A collapsed sidebar has none. */
export const questionRows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('li[data-question]')];

const focusedRow = () => questionRows().find((row) => row.contains(document.activeElement));

/** True when no part of the element is scrolled out of its list. */
export function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  const list = element.closest('ul')?.getBoundingClientRect();
  return !!list && top >= list.top - 1 && bottom <= list.bottom + 1;
}

export function goToQuestion(machine: Machine): void {
  const { questions } = machine.view;
  const { dialog } = useUi.getState();
  const currentId = dialog?.type === 'question' ? machine.scoped(dialog.question.id) : focusedRow()?.dataset.question;
  const next = questions[questions.findIndex(({ id }) => machine.scoped(id) === currentId) + 1] ?? questions[0];
  const row = questionRows().find(({ dataset }) => next && dataset.question === machine.scoped(next.id));
  if (!next) showHint('No question is waiting for an answer here.');
  else if (row && !dialog) row.focus();
  else openQuestion(machine, next);
}

/**
 * Clicks an answer's button, so that the guard against accidental presses (`press-guard.ts`) applies. Returns false if
 * the guard refuses, or there is no such button.
 */
function press(scope: Element | null, choice: string): boolean {
  const click = new MouseEvent('click', { bubbles: true, cancelable: true });
  return scope?.querySelector(`[data-choice="${choice}"]`)?.dispatchEvent(click) ?? false;
}

export function answerByKey(machine: Machine, choice: string): void {
  if (useUi.getState().dialog) {
    press(document.querySelector('[role="dialog"]'), choice);
    return;
  }
  const view = machine.view;
  // With several questions open, the first press only shows which one the shortcut would answer.
  const row = focusedRow() ?? (waitsOf(view).length === 1 ? questionRows()[0] : undefined);
  const question = view.questions.find(({ id }) => machine.scoped(id) === row?.dataset.question);
  if (!row || !question) goToQuestion(machine);
  else if (!isInView(row) || !press(row, choice)) openQuestion(machine, question);
}
