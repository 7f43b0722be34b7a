// Decides whether text may be typed into a terminal now. A prompt needs fresh evidence that the agent waits for one:
//
// - If Codemux can read the agent's input box: that box is on the screen, is empty and has the cursor.
// - Otherwise: the agent has reported that no turn is under way, and no key, restart or dismissal has followed.
//
// The pane's status is not enough, because an agent whose hooks do not run may be at a dialog in any status.
import { CodemuxError, type ErrorCode, type Remedy } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { DEFINITIONS, definitionOf } from '../../agents/definitions';
import type { FileState } from '../../agents/shared/adapter';
import type { InputBox, Screen } from '../../agents/shared/input-box';
import { unheardFault } from '../../status/hearing';
import { isBlocked, needsUser, type PaneState } from '../../status/state';
import { refreshProcesses } from '../../system/processes';
import { isAtPrompt } from '../foreground';
import type { PaneTerminal } from './pane-terminal';
import { agentInForeground, childHasKeyboard, type KeyTarget, whyKeysMissAgent } from './receiver';
import type { Runner } from './runner';
import { asksQuestion, isDrawn, isDrawnAtCursor, lastRow, offersChoices, showsPromptMark } from './screen';
import type { TypedLine } from './typed-line';

/**
 * How long an agent counts as starting. It draws its first screens before it reads keys, and may open a dialog after
 * its first hook.
 */
const SETTLES_AFTER_START_MS = 15_000;
const SETTLES_AFTER_HOOK_MS = 5000;

/** What the checks in this file read of a pane. */
export interface TypingTarget extends KeyTarget {
  runner: Readonly<Pick<Runner, 'ended' | 'command' | 'started'>>;
  typedLine: Pick<TypedLine, 'hasText'>;
  readStateFile(): FileState | null;
  blockedError(): CodemuxError;
}

export interface Obstacle {
  error: CodemuxError;
  /** Whether waiting may help: an agent may be `starting`, and a screen or a state file may be `lagging`. */
  passes: 'never' | 'lagging' | 'starting';
}

function obstacle(
  passes: Obstacle['passes'],
  message: string,
  remedy?: Remedy,
  code: ErrorCode = 'agent_not_ready',
): Obstacle {
  return { passes, error: new CodemuxError(code, message, remedy) };
}

const lookAt = ({ id }: TypingTarget, more = ''): Remedy => ({
  cli: `look with codemux read ${id}${more}`,
  window: `look at its terminal${more}`,
});

const clearLine = ({ id }: TypingTarget): Remedy => ({
  cli: `send it, or clear it with codemux keys ${id} C-u`,
  window: 'send it, or clear it in its terminal',
});

/** For an agent whose hooks do not run: a sentence that tells the user why its dialog has no status, and what to do. */
function missingHooksNote({ tracker: { state } }: TypingTarget): string {
  const fault = unheardFault(state);
  return fault ? `. ${fault.cause} ${fault.remedy}` : '';
}

/** Brings the pane's state up to date with its terminal and its processes. */
async function catchUp(pane: TypingTarget): Promise<Obstacle | null> {
  if (pane.runner.ended) return obstacle('never', `nothing runs in ${pane.id}: ${pane.runner.ended}`);
  await Promise.all([pane.terminal.sync(), refreshProcesses()]);
  await pane.terminal.inner.refresh();
  return null;
}

/** Whether a known agent's command has been started, and has not yet shown that it reads keys. */
function isStarting(pane: TypingTarget): boolean {
  const { terminal, runner, manifests } = pane;
  const { state } = pane.tracker;
  // A process that has only just been started does not have its own name yet, so also check the requested command.
  const commands = [terminal.foreground?.argv, runner.command];
  if (!pane.terminal.isBusy || !commands.some((argv) => argv && manifests.runBy(argv))) return false;
  if (state.agent === null) return true;
  if (state.report || state.open || state.session?.opening) return false;
  return Date.now() - state.heardAt < (state.session ? SETTLES_AFTER_HOOK_MS : SETTLES_AFTER_START_MS);
}

/** A task's prompt comes before any other. */
const awaitsTaskPrompt = ({ firstPrompt, turn, shown }: PaneState) =>
  firstPrompt?.status === 'working' && !turn && shown.status === 'working';

const starting = ({ id }: TypingTarget) => obstacle('starting', `${id} is still starting; try again in a moment`);

function obstacleInBox(pane: TypingTarget, box: InputBox | null, pasted: string | null): Obstacle | null {
  const { id } = pane;
  const { state } = pane.tracker;
  if (!box) {
    const message = `a dialog, a menu or an editor is open in ${id}, in place of the input box of ${state.agent}`;
    return obstacle('lagging', message, lookAt(pane, missingHooksNote(pane)), 'agent_blocked');
  }
  if (box.kind === 'loading') return starting(pane);
  // A prompt that starts with `!` is meant to run as a command.
  if (box.kind === 'shell' && !pasted?.startsWith('!')) {
    const message = `${state.agent} is in shell mode in ${id}, and would run the prompt as a command; leave that mode first`;
    return obstacle('lagging', message);
  }
  if (pasted !== null) {
    return box.kind === 'empty' ? obstacle('lagging', `${state.agent} does not show it`, lookAt(pane)) : null;
  }
  if (box.kind !== 'draft') return null;
  return obstacle('lagging', `${id} holds a draft ("${asTitle(box.text)}")`, clearLine(pane));
}

/** Why the agent's hooks and reports do not prove that it takes a prompt now. Null if they do. */
function doubtAboutReports({ id, tracker }: TypingTarget, screen: Screen): string | null {
  const { state } = tracker;
  const { agent, turn, report, hearing } = state;
  if (state.silent) return `${id} has gone silent in mid-turn, and may be at a question`;
  // A program that is not reading now would leave the text to its next question, or to the shell.
  if (turn && !definitionOf(agent)?.readInputBox) {
    return tracker.manifest
      ? `${agent} is in mid-turn in ${id}, and may not be reading`
      : `no agent is ready in ${id}: ${agent} is working`;
  }
  if (hearing.lastWord === 'outdated') {
    return `${agent} has said nothing in ${id} since the last Enter, restart or dismissal, and may be at a question`;
  }
  if (hearing.overdue || (hearing.lastWord === 'none' && !state.open)) {
    return `${agent} has not shown that it takes a prompt in ${id}`;
  }
  // A build tool also reports `done`, and may carry on without ever reading input.
  const hasTakenInput = state.lastKey?.toAgent || showsPromptMark(screen);
  return !tracker.manifest && report?.state !== 'idle' && !hasTakenInput ? `${agent} shows no prompt in ${id}` : null;
}

/** The checks for an agent whose input box Codemux cannot read. */
function obstacleWithoutBox(pane: TypingTarget, screen: Screen, pasted: string | null): Obstacle | null {
  const { id, terminal, typedLine } = pane;
  const { state } = pane.tracker;
  const doubt = doubtAboutReports(pane, screen);
  if (doubt) return obstacle('lagging', doubt, lookAt(pane, `, and type there${missingHooksNote(pane)}`));
  const row = lastRow(screen);
  const isQuestion = state.hearing.lastWord === 'none' ? asksQuestion(row) : offersChoices(row);
  if (isQuestion && !pasted?.includes(row.slice(-12))) {
    return obstacle('lagging', `${id} seems to be at a question ("${asTitle(row)}")`, lookAt(pane), 'agent_blocked');
  }
  const hasDraft = pasted === null && typedLine.hasText(terminal.foreground?.pid) && !showsPromptMark(screen);
  return hasDraft ? obstacle('never', `${id} holds a draft`, clearLine(pane)) : null;
}

/** Whether a usage limit has stopped the agent, and the menu that it opens then has the keyboard. */
export async function isAtLimitMenu(pane: TypingTarget): Promise<boolean> {
  const showsMenu = definitionOf(pane.tracker.state.agent)?.limits?.showsMenu;
  if (!showsMenu || !pane.tracker.state.result?.limit || (await catchUp(pane))) return false;
  // Under a multiplexer, keys go to whatever its client shows.
  if (pane.terminal.inner.current || (await whyKeysMissAgent(pane))) return false;
  const screen = await pane.terminal.readScreen();
  const { state } = pane.tracker;
  return !!state.result?.limit && !needsUser(state) && showsMenu(screen);
}

/** Why a prompt cannot be pasted now or, once it has been `pasted`, why Enter cannot be pressed. Null if it can. */
export async function obstacleToPrompt(
  pane: TypingTarget,
  pasted: string | null,
  isFirstPrompt = false,
): Promise<Obstacle | null> {
  const ended = await catchUp(pane);
  if (ended) return ended;
  const [missed, inEditor] = await Promise.all([whyKeysMissAgent(pane), childHasKeyboard(pane)]);
  // The screen is read last, and nothing is awaited after it, so that it is as fresh as it can be.
  const screen = await pane.terminal.readScreen();
  const { id } = pane;
  const { state } = pane.tracker;

  if (needsUser(state)) return { passes: 'never', error: pane.blockedError() };
  if (pasted === null && (isStarting(pane) || (awaitsTaskPrompt(state) && !isFirstPrompt))) return starting(pane);
  if (missed) return { passes: 'never', error: missed };
  if (inEditor || pane.readStateFile() === 'dialog') {
    return obstacle('lagging', `a menu or an editor is open in ${id}`, lookAt(pane), 'agent_blocked');
  }
  const readBox = definitionOf(state.agent)?.readInputBox;
  if (!readBox) return obstacleWithoutBox(pane, screen, pasted);
  const box = readBox(screen);
  if (box || isDrawn(screen)) return obstacleInBox(pane, box, pasted);
  // The agent draws no interface: it is still loading, or runs in a mode for screen readers. Its title does not tell
  // which.
  const mayBeLoading = !state.session?.begun && !state.result && !state.turn && !!agentInForeground(pane);
  const isQuiet = state.hearing.lastWord !== 'none' && Date.now() - state.heardAt > SETTLES_AFTER_HOOK_MS;
  if (mayBeLoading && !isQuiet && !state.hearing.overdue) return starting(pane);
  return state.hearing.lastWord === 'none'
    ? obstacleInBox(pane, null, pasted)
    : obstacleWithoutBox(pane, screen, pasted);
}

/**
 * Whether the agent may be showing a dialog. This is checked when another agent sends `keys`. An agent whose status is
 * unknown may be at a dialog, unless its input box shows.
 */
export async function mayBeAtQuestion(state: PaneState, terminal: PaneTerminal): Promise<boolean> {
  if (state.report?.menu && !state.suspended) return true;
  if (state.shown.status !== 'unknown' || state.suspended) return isBlocked(state);
  return !definitionOf(state.agent)?.readInputBox?.(await terminal.readScreen());
}

/**
 * As `obstacleToPrompt`, for `send --shell`. A command must never reach an agent, even one without hooks or at the far
 * end of ssh.
 */
export async function obstacleToCommand(pane: TypingTarget, pasted: string | null): Promise<Obstacle | null> {
  const ended = await catchUp(pane);
  if (ended) return ended;
  const reachesAgent = (await whyKeysMissAgent(pane)) === null;
  const screen = await pane.terminal.readScreen();
  const { id, terminal, tracker, typedLine } = pane;
  const { state } = pane.tracker;

  if (needsUser(state) && pane.terminal.isBusy) return { passes: 'never', error: pane.blockedError() };
  const agent =
    reachesAgent && (state.session || tracker.manifest) ? state.agent : pane.terminal.isBusy && agentInForeground(pane);
  if (agent)
    return obstacle('never', `${agent} is running in ${id}`, { cli: 'leave out --shell to prompt it' }, 'refused');
  if (pane.terminal.inner.obstacle)
    return obstacle('never', `keys may go astray in ${id}: ${pane.terminal.inner.obstacle}`, undefined, 'refused');
  if (terminal.awaitsAgent) return starting(pane);
  const isAtShell = !!terminal.shown && isAtPrompt(terminal.shown);
  if (pasted !== null) return null;
  if (!isAtShell && showsOtherInterface(screen)) {
    return obstacle(
      'lagging',
      `${id} shows a program's dialog or input box, and no shell prompt`,
      lookAt(pane),
      'refused',
    );
  }
  const hasDraft = typedLine.hasText(terminal.foreground?.pid) && isAtShell && !showsPromptMark(screen);
  return hasDraft ? obstacle('lagging', `${id} holds a half-typed command`, clearLine(pane), 'refused') : null;
}

function showsOtherInterface(screen: Screen): boolean {
  if (!showsPromptMark(screen)) return isDrawnAtCursor(screen) || asksQuestion(lastRow(screen));
  // An agent's empty input box also ends in a prompt mark.
  return [...DEFINITIONS.values()].some(({ readInputBox }) => readInputBox?.(screen)?.kind === 'empty');
}
