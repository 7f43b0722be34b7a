// What a pane may be able to do. Each kind of pane offers some of these, and callers ask with `pane.ability(name)`.
import type { ProcessRef } from '../system/processes';
import type { Excerpt, ExcerptStyle } from '../terminals/types';
import type { Monitors } from './monitors';
import type { WaitLimits } from './wait';

export interface TextToSend {
  text: string;
  /** The text is a command for the shell, and not a prompt for the agent. */
  shell?: boolean;
  /** The path of a PNG file. It is attached if the agent takes pictures, so the text should name it too. */
  picture?: string;
  limits: WaitLimits;
  /** Called after any wait, just before the text is pasted into a terminal. It throws if the text is no longer wanted. */
  check?(): void;
  /** Closes the menu that the agent has opened at a usage limit. Any other dialog still refuses the text. */
  closesLimitMenu?: boolean;
  /** The prompt that the agent was started for. It waits through the agent's start, and all other text waits for it. */
  isFirstPrompt?: boolean;
}

export interface Abilities {
  /** The pane takes prompts. */
  prompts: {
    /** Resolves with the result of `observe`, which is called just before the text is submitted. */
    send<Before>(request: TextToSend, observe: () => Before): Promise<Before>;
  };
  /** The pane can be read as text. */
  text: {
    read(lines: number, style?: ExcerptStyle): Promise<Excerpt>;
  };
  /** The pane can hold an agent. */
  agent: {
    monitors: Monitors;
    process(): ProcessRef | null;
    /** Interrupts the agent's turn. */
    interrupt(): Promise<void>;
  };
}

export const MISSING_ABILITY: Record<keyof Abilities, string> = {
  prompts: 'takes no prompts',
  text: 'has no text to read',
  agent: 'holds no agent',
};
