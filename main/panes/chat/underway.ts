// The activity in progress in a chat's running agent. None of it outlasts the agent's process.
import type { Subagent } from '../../../protocol/chat';
import { asDetail } from '../../../protocol/text';
import type { AgentEvent } from '../chat-keepers/wire';

interface SavedUnderway {
  retrying: string | null;
  subagents: Subagent[];
  background: [id: string, description: string][];
}

export class Underway {
  /** Why the agent is retrying, if it is. */
  retrying: string | null;
  readonly subagents: Map<string, Subagent>;
  /** The description of each background command. */
  readonly background: Map<string, string>;

  constructor(saved?: SavedUnderway) {
    this.retrying = saved?.retrying ?? null;
    this.subagents = new Map(saved?.subagents.map((subagent) => [subagent.id, subagent]));
    this.background = new Map(saved?.background);
  }

  get saved(): SavedUnderway {
    return { retrying: this.retrying, subagents: [...this.subagents.values()], background: [...this.background] };
  }

  follow(event: AgentEvent, at: number): void {
    switch (event.type) {
      case 'retrying':
        this.retrying = asDetail(event.cause);
        break;
      case 'text':
      case 'tool':
      case 'turnEnded':
        this.retrying = null;
        break;
      case 'subagentStarted': {
        const { id, description } = event;
        const since = this.subagents.get(id)?.since ?? at;
        this.subagents.set(id, { id, description: asDetail(description), since });
        break;
      }
      case 'subagentEnded':
        this.subagents.delete(event.id);
        break;
      case 'backgroundStarted':
        this.background.set(event.id, asDetail(event.description || event.command || 'a background command'));
        break;
      case 'backgroundEnded':
        this.background.delete(event.id);
    }
  }
}
