// The only code that types text for the user. `send`, comments on a diff, the phone, OpenClaw and herdr's
// `agent.prompt` all call `Typing.send`, which makes sure that no text answers a dialog, joins a draft or runs as a
// command.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { CodemuxError } from '../../../protocol/errors';
import { shellQuote } from '../../../protocol/text';
import { definitionOf } from '../../agents/definitions';
import { Queue } from '../../system/queue';
import type { Terminals } from '../../terminals/types';
import type { TextToSend } from '../abilities';
import type { NotedPrompt } from '../turn-feed';
import type { WaitLimits } from '../wait';
import { isAtLimitMenu, type Obstacle, obstacleToCommand, obstacleToPrompt, type TypingTarget } from './readiness';

/** Agents treat an Enter that follows a paste too closely as part of the pasted text. */
const ENTER_AFTER_MS = 300;
/**
 * The keeper (the process that holds the terminals) sends no event for output, so a send that has to wait polls the
 * screen.
 */
const CHECK_EVERY_MS = 60;

type Timeouts = Record<Obstacle['passes'], number>;
const BEFORE_PASTE_MS: Timeouts = { never: 0, lagging: 2000, starting: 60_000 };
/** An answered dialog stays on the screen while the agent restarts. */
const BEFORE_FIRST_PROMPT_MS: Timeouts = { never: 0, lagging: 60_000, starting: 60_000 };
/** A busy agent takes a while to show a long paste. */
const BEFORE_ENTER_MS: Timeouts = { never: 0, lagging: 8000, starting: 8000 };

/** Resolves straight after a check that finds no obstacle. Throws an obstacle's error if it outlasts its timeout. */
async function awaitClear(
  check: () => Promise<Obstacle | null>,
  timeouts: Timeouts,
  limits?: WaitLimits,
): Promise<void> {
  let waiting: { passes: Obstacle['passes']; since: number } | undefined;
  for (let found = await check(); found; found = await check()) {
    const { passes, error } = found;
    if (waiting?.passes !== passes) waiting = { passes, since: performance.now() };
    if (performance.now() - waiting.since >= timeouts[passes] || limits?.signal.aborted) throw error;
    if (Date.now() >= (limits?.deadline ?? Infinity)) {
      throw passes === 'starting'
        ? new CodemuxError('timeout', `timed out, and nothing was sent: ${error.message}`)
        : error;
    }
    await sleep(CHECK_EVERY_MS);
  }
}

/**
 * In an agent's input box, Enter after a backslash begins a new line, and Enter after a word such as `@file`, `$skill` or
 * `#12` chooses from a list of suggestions. After a space, Enter submits.
 */
function submittable(text: string, agent: string | null): string {
  const lastWord = text.split(/\s/).at(-1) ?? '';
  return definitionOf(agent)?.readInputBox && /[@$#]|\\$/.test(lastWord) ? `${text} ` : text;
}

export class Typing {
  /** Sends run one at a time. Otherwise their pastes and Enters would interleave. */
  private readonly sends = new Queue();

  /** `onTyped` gets each input that is sent to the terminal. */
  constructor(
    private readonly terminals: Pick<Terminals, 'paste' | 'press'>,
    private readonly onTyped: (data: string) => void,
    private readonly pane: TypingTarget,
    /** Awaited between a prompt's paste and its Enter. */
    private readonly beforePrompt: (text: string) => Promise<void>,
    private readonly withUndoNote: (text: string) => NotedPrompt,
  ) {}

  /** Pastes the text and presses Enter. Resolves with what `beforeEnter` gave just before that Enter. */
  send<Before>(
    { text: given, shell, picture, limits, check, closesLimitMenu, isFirstPrompt }: TextToSend,
    beforeEnter: () => Before,
  ): Promise<Before> {
    const { terminals, pane } = this;
    const obstacleTo = shell ? obstacleToCommand : obstacleToPrompt;
    // A dialog may open after the paste, and Enter would approve it.
    const awaitPasted = (text: string) =>
      awaitClear(() => obstacleTo(pane, text), BEFORE_ENTER_MS).catch((error) => {
        if (!(error instanceof CodemuxError)) throw error;
        throw new CodemuxError(error.code, `the text was pasted, but Enter was not pressed: ${error.message}`);
      });

    return this.sends.run(async () => {
      await pane.runner.started();
      if (closesLimitMenu && (await isAtLimitMenu(pane))) await this.closeMenu();
      if (isFirstPrompt) await awaitClear(() => obstacleToPrompt(pane, null, true), BEFORE_FIRST_PROMPT_MS, limits);
      else await awaitClear(() => obstacleTo(pane, null), BEFORE_PASTE_MS, limits);
      check?.();
      const { text, sent }: NotedPrompt = shell ? { text: given } : this.withUndoNote(given);
      // Under a multiplexer, `keyboard` sends straight to one inner terminal, whatever the multiplexer's client shows
      // or does meanwhile.
      const { keyboard, tty } = pane.terminal.inner.current ?? {};
      const pasted = shell ? text : submittable(text, pane.tracker.state.agent);
      const paste = async (part: string) => {
        await (keyboard?.paste(part) ?? terminals.paste(pane.terminal.id, part));
        this.onTyped(`\x1b[200~${part}\x1b[201~`);
      };
      await paste(pasted);
      if (!shell) {
        await awaitPasted(text);
        if (picture && definitionOf(pane.tracker.state.agent)?.attachesPastedPictures) {
          // Pastes that follow each other closely are read as one.
          await sleep(ENTER_AFTER_MS);
          await awaitPasted(text);
          await this.changeBox(() => paste(shellQuote(picture)));
        }
        await Promise.all([sleep(ENTER_AFTER_MS), this.beforePrompt(text)]);
      }
      await awaitPasted(text);
      // After a switch, the screen that was checked belongs to another terminal than the one that has the text.
      if (keyboard && pane.terminal.inner.current?.tty !== tty) {
        const why = `${pane.id} has switched to another window`;
        throw new CodemuxError('agent_not_ready', `the text was pasted, but Enter was not pressed: ${why}`);
      }
      const before = beforeEnter();
      this.onTyped('\r');
      await (keyboard?.pressEnter() ?? terminals.press(pane.terminal.id, ['Enter']));
      sent?.();
      return before;
    });
  }

  /** An agent reads a pasted picture in the background, and an earlier Enter would leave it behind as a draft. */
  private async changeBox(change: () => Promise<void>): Promise<void> {
    const { tracker, terminal } = this.pane;
    const readBox = async () => definitionOf(tracker.state.agent)?.readInputBox?.(await terminal.readScreen());
    const before = await readBox();
    await change();
    const deadline = performance.now() + BEFORE_ENTER_MS.lagging;
    while (performance.now() < deadline && isDeepStrictEqual(await readBox(), before)) await sleep(CHECK_EVERY_MS);
  }

  /** Escape chooses nothing in the menu. The checks that follow still refuse the prompt if the menu stays. */
  private async closeMenu(): Promise<void> {
    this.onTyped('\x1b');
    await this.terminals.press(this.pane.terminal.id, ['Escape']);
  }
}
