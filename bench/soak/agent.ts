// A simulated agent that takes turns without end. Each step names the status that it must lead to,
// so that no expected value comes from the reducer under test.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { shellTask } from '../../e2e/harness/puppet';

/** Returns a function that gives random integers below a limit. The same seed gives the same sequence. */
export function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

const ENDINGS = [
  (words) => ['Stop', { last_assistant_message: words, background_tasks: [] }, 'review'],
  (words) => ['Stop', { last_assistant_message: words, background_tasks: [shellTask('npm run dev')] }, 'monitoring'],
  (words) => ['StopFailure', { error: words }, 'error'],
  () => ['Interrupt', {}, 'idle'],
];

function* steps(random) {
  yield ['SessionStart', { source: 'startup' }, 'idle'];
  for (let turn = 0; ; turn++) {
    const ending = ENDINGS[random(ENDINGS.length)](`The end of turn ${turn}`);
    yield ['UserPromptSubmit', { prompt: `Turn ${turn}` }, 'working'];
    for (let left = random(4); left > 0; left--) {
      const tool = { tool_name: 'Bash', tool_input: { command: `make ${turn}-${left}` } };
      const call = { ...tool, tool_use_id: `tool-${turn}-${left}` };
      yield ['PreToolUse', call, 'working'];
      if (random(2)) yield ['PermissionRequest', tool, 'permission'];
      yield ['PostToolUse', { ...call, tool_response: { stdout: 'ok\n'.repeat(random(500)) } }, 'working'];
    }
    yield ending;
    if (ending[2] !== 'monitoring') continue;
    yield ['UserPromptSubmit', { prompt: 'Stop the server' }, 'working'];
    yield ENDINGS[0]('It has stopped');
  }
}

export class Agent {
  expected = 'idle';

  /** `pane` is an entry of `pane.list`. */
  constructor(codemux, pane, seed) {
    const read = (name) => readFileSync(path.join(codemux.codemuxHome, 'hooks', name), 'utf8');
    this.pane = pane;
    this.steps = steps(seededRandom(seed));
    this.address = { host: '127.0.0.1', port: Number(read('active-port')), path: '/hooks/claude' };
    this.headers = {
      Authorization: `Bearer ${read('secret').split(' ')[1]}`,
      'Codemux-Session': pane.terminal_id,
      'Codemux-Pid': pane.pid,
    };
  }

  /** Posts its next hook as the notifier does, on a connection of its own. */
  async step() {
    const [event, fields, status] = this.steps.next().value;
    const body = JSON.stringify({ hook_event_name: event, session_id: `session-${this.pane.pane_id}`, ...fields });
    const posted = request({ ...this.address, method: 'POST', headers: this.headers, agent: false }).end(body);
    const [response] = await once(posted, 'response');
    if (response.resume().statusCode !== 204) throw new Error(`${event} was answered with ${response.statusCode}`);
    this.expected = status;
  }
}
