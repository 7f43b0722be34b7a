// The activity in progress in a chat's running agent. None of it outlasts the agent's process.
import type { Subagent } from '../../../protocol/chat';
import { asDetail } from '../../../protocol/text';
import type { ChatEvent, TrustOffer } from '../../agents/shared/chat/driver';

export class Underway {
  /** Why the agent is retrying, if it is. */
  retrying: string | null = null;
  trustOffer: TrustOffer | null = null;
  readonly subagents = new Map<string, Subagent>();
  /** The description of each background command. */
  readonly background = new Map<string, string>();

  follow(event: ChatEvent): void {
    switch (event.type) {
      case 'retrying':
        this.retrying = asDetail(event.cause);
        break;
      case 'notice':
        this.trustOffer = event.trust ?? this.trustOffer;
        break;
      case 'text':
      case 'tool':
      case 'turnEnded':
        this.retrying = null;
        break;
      case 'subagentStarted': {
        const { id, description } = event;
        const since = this.subagents.get(id)?.since ?? Date.now();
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
