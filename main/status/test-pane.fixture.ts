// A pane for tests to script: an agent's real payloads and reports go through its real adapter and the reducer.
import { Manifests } from '../agents/manifests';
import { Tracker } from '../panes/evidence/tracker';
import { applyReport, parseReport } from '../terminals/program-status';
import { describe } from './describe';
import { restore, save } from './saved';
import { initialState } from './state';
import { nextDeadline } from './time';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

export const bash = (command, more = {}) => ({ tool_name: 'Bash', tool_input: { command }, ...more });
export const task = (type, id = 't1') => ({
  id,
  type,
  status: 'running',
  description: `Task ${id}`,
  command: 'sleep 99',
});

export class TestPane {
  now = 1_000_000;
  records = [];

  constructor(agent = 'claude', manifests = new Manifests()) {
    this.agent = agent;
    this.tracker = new Tracker(initialState(this.now), manifests);
  }

  arrive() {
    this.tracker.arrived(++this.now, this.agent);
    return this;
  }

  send(payload, more = {}) {
    this.translation = this.tracker.hook(++this.now, this.agent, { payload, env: {}, ...more });
    return this;
  }

  hook(event, fields = {}, env = {}) {
    return this.send({ hook_event_name: event, session_id: 'A', ...fields }, { env });
  }

  prompt(prompt = 'Fix the build') {
    return this.hook('UserPromptSubmit', { prompt });
  }

  report(state, { msg, ...fields } = {}) {
    const pairs = {
      state,
      app: this.agent === 'claude' ? 'claude-code' : this.agent,
      ...fields,
      msg: msg && Buffer.from(msg).toString('base64'),
    };
    const body = Object.entries(pairs).flatMap(([key, value]) => (value ? `${key}=${value}` : []));
    this.records = applyReport(this.records, parseReport(body.join(':')));
    this.tracker.reports(++this.now, this.records);
    return this;
  }

  title(title) {
    this.tracker.title(++this.now, title);
    return this;
  }

  type(data) {
    this.tracker.input(++this.now, data);
    return this;
  }

  tell(type, fields = {}) {
    this.tracker.dispatch(++this.now, type, { type, ...fields });
    return this;
  }

  pass(ms) {
    this.now += ms;
    for (let due = nextDeadline(this.state); due !== null && due <= this.now; due = nextDeadline(this.state)) {
      this.tracker.dispatch(due, 'time passed', { type: 'tick' });
    }
    return this;
  }

  restart() {
    const saved = JSON.parse(JSON.stringify(save(this.state)));
    this.tracker = new Tracker(restore(saved, ++this.now), new Manifests());
    return this;
  }

  get state() {
    return this.tracker.state;
  }

  get shown() {
    return describe(this.state);
  }

  get status() {
    return this.shown.status;
  }

  get alerts() {
    return this.tracker.history.flatMap(({ alert }) => alert ?? []);
  }
}

export const working = () => new TestPane().hook('SessionStart', { source: 'startup' }).prompt();
