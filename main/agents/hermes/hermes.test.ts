import { expect, test } from 'vitest';
import { reduce } from '../../status/reducer';
import { initialState } from '../../status/state';
import { agentsNamed, install, status } from '../hooks';
import { sandbox } from '../hooks/sandbox.fixture';
import { isHeadless, Manifests } from '../manifests';
import { translate } from '../translator';

const manifest = new Manifests().get('hermes');

/** Plays hooks, the interrupt key and waits (in ms) after a prompt, and gives each status that the pane had. */
function statusesAfter(...steps) {
  let [at, state, adapterStates] = [0, initialState(0), []];
  const statuses = [];
  const apply = (signal) => {
    state = reduce(state, { ...signal, at, why: '' });
    if (state.shown.status !== statuses.at(-1)) statuses.push(state.shown.status);
  };
  for (const step of [prompt, ...steps]) {
    if (typeof step === 'number') at += step;
    if (!step.hook_event_name) {
      apply({ type: step === 'C-c' ? 'interruptPressed' : 'tick' });
      continue;
    }
    const next = translate(manifest, { payload: step, env: {} }, adapterStates);
    adapterStates = next.adapterStates;
    const { signals = [], session } = next.translation ?? {};
    for (const signal of signals) apply({ ...signal, from: { agent: 'hermes', ttlMs: 900_000, session } });
  }
  return statuses.join(' ');
}

const hook = (hook_event_name, fields) => ({ hook_event_name, session_id: 'main', ...fields });
const prompt = hook('pre_llm_call', { user_message: 'Go' });
const end = hook('on_session_end', { completed: true });
const retry = hook('pre_api_request');
const error = (fields) =>
  hook('api_request_error', { status_code: 500, retryable: true, retry_count: 0, max_retries: 3, ...fields });
const refused = error({ status_code: 401, retryable: false, reason: 'auth' });
const aboutChild = (hook_event_name, id) => ({ hook_event_name, parent_session_id: 'main', child_session_id: id });
const started = aboutChild('subagent_start', 'child');
const stopped = aboutChild('subagent_stop', 'child');
const returned = hook('post_tool_call', { tool_name: 'delegate_task' });

test.each([
  ['a refused key', [refused, 2000], 'working error'],
  ['a refused key, and a fallback', [refused, 500, retry, 60_000, end], 'working review'],
  ['the last attempt', [error({ retry_count: 2 }), 2000], 'working error'],
  ['a new connection after the last attempt', [error({ retry_count: 2, status_code: null }), 6000, retry], 'working'],
  ['a long back-off', [error(), 120_000, retry, end], 'working review'],
  ['a compression', [error({ retryable: false, reason: 'context_overflow' }), 60_000], 'working'],
  ['an interrupt during back-off', [error(), 5000, 'C-c', 1000], 'working idle'],
  ['Ctrl+C that interrupts nothing', [error(), retry, 'C-c', 5000], 'working'],
  ["a subagent's failure", [started, { ...refused, session_id: 'child' }, 5000], 'working'],
  ['a subagent that outlives the turn', [started, returned, end, 60_000, stopped, 1000, prompt, end], 'working review'],
  ['one that stops within the turn', [started, returned, stopped, 9000, end, 1000, prompt, end], 'working review'],
  ['one that its tool call waits for', [started, stopped, returned, end], 'working review'],
  ['one whose result wakes nobody', [started, returned, end, stopped, 4000], 'working review'],
  ['one with a new session id', [started, returned, end, aboutChild('subagent_stop', 'new'), 4000], 'working review'],
])('%s', (_, steps, statuses) => {
  expect(statusesAfter(...steps)).toBe(statuses);
});

test.each([
  ['chat -q hello', false],
  ['chat --query=hello', false],
  ['-z hello', true],
  ['chat -q hello --oneshot', true],
  ['chat -Q -q hello', true],
])('hermes %s is headless: %s', (line, expected) => {
  expect(isHeadless(manifest, ['hermes', ...line.split(' ')])).toBe(expected);
});

test.each([
  ['work\n', undefined, '.hermes/profiles/work'],
  ['work', '.hermes', '.hermes/profiles/work'],
  ['work', '.hermes/profiles/other', '.hermes/profiles/other'],
  ['default', undefined, '.hermes'],
  ['deleted', undefined, '.hermes'],
  ['../profiles/work', undefined, '.hermes'],
])('with the active profile %j and HERMES_HOME %s, the plugin goes into %s', async (active, moved, folder) => {
  const box = sandbox();
  const [hermes] = agentsNamed('hermes');
  box.write(box.at('.hermes/active_profile'), active);
  box.write(box.at('.hermes/profiles/work/config.yaml'), '');
  const context = { ...box, env: { ...box.env, HERMES_HOME: moved && box.at(moved) } };
  expect((await install(hermes, context)).file).toBe(box.at(`${folder}/config.yaml`));
  expect((await status(hermes, context, { quick: true })).state).toBe('installed');
});
