// What a conversation needs from its chat, and how an agent's events are saved there.
import type { Asker } from '../../../protocol/questions';
import type { UsageReport } from '../../agents/shared/usage';
import type { ChatKeepers } from '../chat-keepers/keepers';
import type { AgentEvent, RunPlan } from '../chat-keepers/wire';
import type { Questions } from '../questions/questions';
import type { ChatEvidenceCollector } from './evidence-collector';
import type { FollowUps } from './follow-ups';
import type { Images } from './images';
import { withChoice, withOffer } from './options';
import type { ChatStore } from './saved-chat';
import type { Saver } from './saver';
import type { Transcript } from './transcript';

export interface ConversationContext {
  label: string;
  store: ChatStore;
  transcript: Transcript;
  saver: Saver;
  keepers: ChatKeepers;
  backlogFile: string;
  followUps: FollowUps;
  images: Images;
  questions: Questions;
  asker(): Asker;
  plan(): Promise<RunPlan>;
  /** Awaited before the agent is given a prompt. Never rejects. */
  beforePrompt(text: string): Promise<void>;
  collector: ChatEvidenceCollector;
  /** Called after each call of `collector.track`, with whether the pane's state has changed. */
  tracked(stateChanged: boolean): void;
  /** A command has ended, or gone to the background, with this output. */
  printed(output: string): void;
  used(report: UsageReport): void;
}

export function record(
  { transcript, store, printed }: ConversationContext,
  event: AgentEvent,
  hasStarted: boolean,
): void {
  if (event.type === 'session') setSession(store, event.id);
  else if (event.type === 'options') {
    const { type, ...offer } = event;
    store.change(withOffer(store.current, offer, hasStarted));
  } else if (event.type === 'chosen') store.change(withChoice(store.current, event.choice));
  else if (event.type === 'todos') store.change({ todos: event.todos });
  else if (event.type === 'text' && event.brokeOff) transcript.markBrokenOff(`${event.role}:${event.id}`);
  else if (event.type === 'text') transcript.say(`${event.role}:${event.id}`, event.role, event.text, event.whole);
  else if (event.type === 'toolOutput') transcript.append(event.id, event.text);
  else if (event.type === 'notice') {
    // The offer to trust a folder is made once, and not at each start of the agent.
    if (event.trust?.folder !== store.current.untrusted_folder)
      transcript.add({ type: 'notice', text: event.text, ...(event.trust && { offers_trust: true }) });
  } else if (event.type === 'tool') {
    const { state, output } = transcript.updateCall(event.id, event);
    if (state !== 'running') printed(output);
  }
}

/** To-dos belong to one session, so a new session clears them. */
function setSession(store: ChatStore, session: string): void {
  if (session !== store.current.session) store.change({ session, todos: [] });
}
