// Tells the reducer when an agent has accepted a prompt. That is how Codemux detects an agent whose hooks look
// correctly installed but never run.
import { setTimeout as sleep } from 'node:timers/promises';
import { definitionOf } from '../../agents/definitions';
import type { Screen } from '../../agents/shared/input-box';
import type { Manifest } from '../../agents/shared/manifest';
import type { Signal } from '../../status/signal';
import { isBlocked } from '../../status/state';
import { keyNamesIn } from '../evidence/keys';
import type { Tracker } from '../evidence/tracker';
import type { PaneTerminal } from './pane-terminal';
import { asksQuestion, lastRow } from './screen';
import type { TypedLine } from './typed-line';

const LEAVES_BOX_WITHIN_MS = 1000;
/** An agent may keep its first prompt in the box while it creates a session. */
const MAX_BOX_CHECKS = 15;
const HEARD_WITHIN_MS = 10_000;
/** An agent shows its interface well before it has loaded all that a first prompt needs. */
const FIRST_PROMPT_HEARD_WITHIN_MS = 30_000;
/** Matches input that need not start a turn: a slash command, a shell command (`!`) or a note (`#`). */
const NO_PROMPT = /^\W*?[/!#]/;

/**
 * Whether the command line gives the agent a first prompt. A prompt can be told from other arguments only when an
 * option introduces it.
 */
function hasFirstPrompt({ prompt_args }: Manifest, argv: string[]): boolean {
  const option = !prompt_args?.includes('--') && prompt_args?.[0]?.match(/^--?\w[\w-]*/)?.[0];
  return !!option && argv.some((word) => word === option || word.startsWith(`${option}=`));
}

interface Parts {
  tracker: Tracker;
  terminal: PaneTerminal;
  typedLine: Pick<TypedLine, 'hasText'>;
  tell(why: string, signal: Signal): void;
}

export class PromptWatch {
  private wasOpen = false;
  private inputs = 0;

  constructor(private readonly parts: Parts) {}

  /** Must be called before the keys are sent, while the screen still shows what Enter submits. */
  typed(data: string): void {
    const { tracker } = this.parts;
    const { state } = tracker;
    this.inputs++;
    if (!tracker.manifest || state.turn || state.report || state.suspended || isBlocked(state)) return;
    // A terminal that cannot be read has ended, and so has its agent.
    if (keyNamesIn(data).includes('Enter')) this.followEnter().catch(() => {});
  }

  /** Call this after any change to the pane's evidence. */
  follow(): void {
    const { tracker, terminal } = this.parts;
    const { state } = tracker;
    const hasJustOpened = state.open && !this.wasOpen;
    this.wasOpen = state.open;
    if (!hasJustOpened || state.session || state.hearing.lastWord === 'current' || !tracker.manifest) return;
    if (!hasFirstPrompt(tracker.manifest, terminal.foreground?.argv ?? [])) return;
    const taken = { type: 'promptTaken', heardWithinMs: FIRST_PROMPT_HEARD_WITHIN_MS } as const;
    tracker.dispatch(Date.now(), 'it was started with a prompt', taken);
  }

  private async followEnter(): Promise<void> {
    const { tracker, terminal, typedLine, tell } = this.parts;
    const { agent, heardAt } = tracker.state;
    const { inputs } = this;
    const readBox = definitionOf(agent)?.readInputBox;
    const hadText = typedLine.hasText(terminal.foreground?.pid);
    const draftOn = (screen: Screen) => {
      const box = readBox?.(screen);
      return box?.kind === 'draft' ? box.text : null;
    };
    const before = await terminal.readScreen();
    const text = readBox ? draftOn(before) : hadText && !asksQuestion(lastRow(before)) && lastRow(before);
    if (!text || NO_PROMPT.test(text)) return;

    const isStillSilent = () =>
      tracker.state.agent === agent &&
      tracker.state.heardAt === heardAt &&
      tracker.state.hearing.lastWord !== 'current';
    for (let check = 0; check < MAX_BOX_CHECKS; check++) {
      await sleep(LEAVES_BOX_WITHIN_MS, null, { ref: false });
      // After more keys, it may be the user who has emptied the box.
      if (!isStillSilent() || (check > 0 && this.inputs !== inputs)) return;
      // Enter may only have added a line, or accepted a suggestion.
      if (draftOn(await terminal.readScreen()) !== null) continue;
      if (isStillSilent()) tell('you gave it a prompt', { type: 'promptTaken', heardWithinMs: HEARD_WITHIN_MS });
      return;
    }
  }
}
