// A chat for tests to script: a driver's events go through the real collector and reducer, in a pane that nobody looks at.
import { Manifests } from '../../agents/manifests';
import { TestPane } from '../../status/test-pane.fixture';
import { Tracker } from '../evidence/tracker';
import { ChatEvidenceCollector } from './evidence-collector';

const MANIFESTS = new Manifests();

export const prompted = (text = 'Fix the build') => ({ type: 'prompted', text });
export const allowed = (id) => ({ type: 'answered', id, refused: false });
export const refused = (id) => ({ type: 'answered', id, refused: true });

export class TestChat extends TestPane {
  constructor() {
    super('claude', MANIFESTS);
    this.arrive();
  }

  get collector() {
    return new ChatEvidenceCollector(this.tracker, this.agent);
  }

  /** Each is a `ChatEvent`, or what the user did: `prompted()`, `allowed(id)` or `refused(id)`. */
  hear(...steps) {
    for (const step of steps) {
      this.reload();
      this.collector.track(++this.now, step.type === 'broken' ? { type: 'gone', failure: step.cause } : step);
    }
    return this;
  }

  /** Goes on from a JSON copy of the evidence, so that every test of a chat also shows that nothing else is needed. */
  reload() {
    const copy = JSON.parse(JSON.stringify(this.tracker.evidence));
    const { history } = this.tracker;
    this.tracker = new Tracker(copy, MANIFESTS);
    this.tracker.history.push(...history);
  }

  /** Those that it has shown, in order, after the `idle` that it began with. */
  get statuses() {
    const shown = this.tracker.history.map(({ status }) => status);
    return shown.filter((status, index) => status !== (shown[index - 1] ?? 'idle'));
  }
}

export const statusesOf = (steps) => new TestChat().hear(...steps).statuses;
