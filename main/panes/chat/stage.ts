// What a conversation needs of its pane, and how what a provider says is kept there.
import type { Asker } from '../../../protocol/questions';
import type { ChatEvent } from '../../agents/shared/chat/driver';
import type { Questions } from '../questions/questions';
import type { Step } from './evidence-collector';
import type { FollowUps } from './follow-ups';
import type { Images } from './images';
import { withOffer } from './options';
import type { ProviderPlan } from './provider';
import type { ChatMemory } from './saved-chat';
import type { Transcript } from './transcript';

export interface Stage {
  label: string;
  memory: ChatMemory;
  transcript: Transcript;
  followUps: FollowUps;
  images: Images;
  questions: Questions;
  asker(): Asker;
  plan(): Promise<ProviderPlan>;
  hear(step: Step): void;
  /** The reducer counts a turn as open, be it only for subagents. */
  isHeld(): boolean;
  /** The last that happened in this turn was the user's no. */
  wasRefused(): boolean;
  /** A command has ended, or gone to the background, with this output. */
  printed(output: string): void;
}

export function record({ transcript, memory, printed }: Stage, event: ChatEvent, hasStarted: boolean): void {
  if (event.type === 'session') enter(memory, event.id);
  else if (event.type === 'options') memory.change(withOffer(memory.current, event, hasStarted));
  else if (event.type === 'todos') memory.change({ todos: event.todos });
  else if (event.type === 'text') transcript.say(`${event.role}:${event.id}`, event.role, event.text, event.whole);
  else if (event.type === 'toolOutput') transcript.append(event.id, event.text);
  else if (event.type === 'notice')
    transcript.add({ type: 'notice', text: event.text, ...(event.trust && { offers_trust: true }) });
  else if (event.type === 'tool') {
    const { state, output } = transcript.updateCall(event.id, event);
    if (state !== 'running') printed(output);
  }
}

/** The to-dos are those of one session. */
function enter(memory: ChatMemory, session: string): void {
  if (session !== memory.current.session) memory.change({ session, todos: [] });
}
