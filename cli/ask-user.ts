// Asks the user a question and waits for the answer, for `codemux ask` and for the MCP tool of that name.
import { existsSync } from 'node:fs';
import { codemuxHome, homePaths } from '../main/system/home';
import { CodemuxError } from '../protocol/errors';
import { DEFAULT_ASK_TIMEOUT_MS } from '../protocol/limits';
import type { Params } from '../protocol/methods';
import { notRunning } from './call';
import { type Absence, type Asking, keeperRuns, lastingCall } from './lasting-call';

type Question = Pick<Params<'question.ask'>, 'text' | 'key' | 'timeout_ms' | 'caller' | 'cwd'> &
  Partial<Pick<Params<'question.ask'>, 'choices'>>;

interface Options extends Asking {
  /** Is called repeatedly while the app is away, with words such as "is not running". */
  onAbsence?(state: string): void;
}

/**
 * A question that has been shown waits for the next app until `codemux quit --terminals` deletes the saved questions.
 * One that has not waits only while terminals run, since otherwise nothing suggests that an app will come.
 */
const mayComeBack = (absence: Absence) =>
  absence === 'frozen' || keeperRuns() || (absence === 'gone' && existsSync(homePaths(codemuxHome()).questions));

/** Throws unless the question was answered. */
export async function askUser(question: Question, { onAbsence, since = 0, signal }: Options) {
  const { choices = [], timeout_ms = DEFAULT_ASK_TIMEOUT_MS } = question;
  const kind = choices.length > 0 ? 'choice' : 'text';
  const left = () => Math.max(0, since + timeout_ms - performance.now());
  const outcome = await lastingCall(
    'question.ask',
    () => ({ ...question, kind, choices, timeout_ms: left() }),
    (absence) => {
      if (!mayComeBack(absence)) throw notRunning();
      const state = absence === 'frozen' ? 'does not answer' : 'is not running';
      if (left() === 0) throw new CodemuxError('timeout', `nobody answered in time, and Codemux ${state}`);
      onAbsence?.(state);
    },
    { since, signal },
  );
  if (outcome.state === 'expired') throw new CodemuxError('timeout', 'nobody answered in time');
  if (outcome.state !== 'answered') throw new CodemuxError('refused', `the question was ${outcome.state}, unanswered`);
  return { id: outcome.id, choice: outcome.answer.choices[0] ?? null, text: outcome.answer.text };
}
