// A chat for tests to script: a driver's events go through the real collector and reducer, in a pane that nobody looks at.
import { Scene } from '../../status/scene.fixture';
import { ChatEvidenceCollector } from './evidence-collector';

export const prompted = (text = 'Fix the build') => ({ type: 'prompted', text });
export const allowed = (id) => ({ type: 'answered', id, refused: false });
export const refused = (id) => ({ type: 'answered', id, refused: true });

export class ChatScene extends Scene {
  collector = new ChatEvidenceCollector(this.arrive().tracker, this.agent);

  /** Each is a `ChatEvent`, or what the user did: `prompted()`, `allowed(id)` or `refused(id)`. */
  hear(...steps) {
    for (const step of steps) {
      this.collector.hear(++this.now, step.type === 'broken' ? { type: 'gone', failure: step.cause } : step);
    }
    return this;
  }

  /** Those that it has shown, in order, after the `idle` that it began with. */
  get statuses() {
    const shown = this.tracker.history.map(({ status }) => status);
    return shown.filter((status, index) => status !== (shown[index - 1] ?? 'idle'));
  }
}

export const statusesOf = (steps) => new ChatScene().hear(...steps).statuses;
