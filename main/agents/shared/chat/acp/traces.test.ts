// Recordings of the real agents, played to the driver. It must send what was sent then.
import { expect, test, vi } from 'vitest';
import { loadChatDriver } from '../../../chat-drivers';
import { DriverHarness, readTrace, tracesIn } from '../driver-harness.fixture';
import { itemsOf, PATIENT } from './driven.fixture';

const AGENTS = {
  'opencode-acp': { label: 'OpenCode', dialect: 'opencode', opening: 'plain' },
  'gemini-acp': { label: 'Gemini', dialect: 'gemini', opening: 'plain-turn' },
};
const FINISHED = 'The tool has finished.';
const ASKED = ['working', 'permission', 'working'];

/** The statuses, and then the transcript, or the cause of a failure. */
// biome-ignore format: a table reads best with one row a line.
const EXPECTED = {
  'opencode-acp/plain': [['working', 'review'], ['Hello from the mock.']],
  'opencode-acp/tool': [['working', 'review'], ['Run echo ok: done', FINISHED]],
  'opencode-acp/permission-approved': [[...ASKED, 'review'], ['Run touch a.txt: done', FINISHED]],
  'opencode-acp/permission-denied': [[...ASKED, 'idle'], ['Run touch b.txt: refused']],
  'opencode-acp/cancel': [['working', 'idle'], ['tick tick tick tick ']],
  'opencode-acp/cancel-at-permission': [[...ASKED, 'idle'], ['Run touch c.txt: stopped']],
  'opencode-acp/subagent-permission': [['working', 'idle'], ['Agent Child task: stopped']],
  'opencode-acp/question': [['working', 'review'], ['Invalid Tool : done', FINISHED]],
  'opencode-acp/retry': [['working', 'review'], ['Recovered after two failures.']],
  'opencode-acp/error': [['working', 'error'], ['Incorrect API key']],
  'opencode-acp/load': [['working', 'review'], ['Hello from the mock.']],
  'gemini-acp/plain-turn': [['working', 'review'], ['Hello from the mock.']],
  'gemini-acp/tool-turn': [['working', 'review'], ['Search .: done', FINISHED]],
  'gemini-acp/permission-approved': [[...ASKED, 'review'], ['Run sleep 2; touch ok; echo hi: done', FINISHED]],
  'gemini-acp/permission-denied': [[...ASKED, 'review'], ['Run touch no: refused', FINISHED]],
  'gemini-acp/permission-edit': [[...ASKED, 'review'], ['Edit a.txt: done', FINISHED]],
  'gemini-acp/cancel': [['working', 'idle'], ['step 0 ']],
  'gemini-acp/cancel-during-permission': [[...ASKED, 'idle'], ['Run touch no: stopped']],
  'gemini-acp/question-unavailable': [['working', 'review'], [FINISHED]],
  'gemini-acp/api-error': [['working', 'error'], ['The mock was told to fail.']],
  'gemini-acp/resume': [['working', 'review'], ['Hello from the mock.']],
  // The recorded pid is no process of this agent's, so its words alone do not give Monitoring.
  'gemini-acp/background-shell': [[...ASKED, 'review'], ['Run sleep 3; touch bg: done', FINISHED]],
};

const read = (trace) =>
  readTrace(trace)
    .filter(({ kind }) => kind !== 'note')
    .map(({ kind, payload, data }) => ({ sent: kind === 'send', ...(payload ?? data) }));
const isPrompt = ({ method }) => method === 'session/prompt';

/** From the handshake to the end of the turn. Most recordings begin at the prompt, so they borrow a handshake. */
function scriptOf(trace, opening) {
  const own = read(trace);
  const prompt = own.find(isPrompt);
  const turn = own.slice(0, own.findIndex(({ id, method, sent }) => !sent && !method && id === prompt.id) + 1);
  const listing = turn.find(({ method }) => method === 'session/list');
  if (turn[0] !== prompt) return turn.filter(({ id }) => !listing || id !== listing.id);
  const handshake = opening.slice(0, opening.findIndex(isPrompt));
  handshake.find(({ result }) => result?.sessionId).result.sessionId = prompt.params.sessionId;
  return [...handshake, ...turn];
}

async function play(trace) {
  const [folder] = trace.split('/');
  const { opening, ...agent } = AGENTS[folder];
  const script = scriptOf(trace, read(`${folder}/${opening}`));
  const harness = new DriverHarness(await loadChatDriver('acp', agent.dialect), () => null);
  const resume = script.find(({ method }) => method === 'session/load')?.params.sessionId ?? null;
  const started = harness.start({ ...agent, cwd: '/home/user/project', resume });
  const ids = new Map();

  for (const { sent, ...message } of script) {
    const { id, method, params, result } = message;
    if (!sent) {
      await harness.say(method ? message : { ...message, id: ids.get(id) });
      continue;
    }
    const optionId = result?.outcome.optionId;
    if (isPrompt(message)) await started.then(() => harness.prompt(params.prompt[0].text));
    if (method === 'session/cancel') await harness.interrupt();
    if (optionId) await harness.answer(optionId.endsWith('once') ? 'allow' : 'deny');
    const actual = await vi.waitUntil(() => harness.received.shift(), PATIENT);
    if (method) ids.set(id, actual.id);
    if (method === 'initialize') expect(actual.params.protocolVersion).toBe(params.protocolVersion);
    else if (method) expect([actual.method.replace('resume', 'load'), actual.params]).toEqual([method, params]);
    else expect(actual).toEqual(message);
  }
  const { cause } = await vi.waitUntil(() => harness.all('turnEnded')[0], PATIENT);
  const lines = itemsOf(harness.events).map((item) => item.assistant ?? `${item.verb} ${item.subject}: ${item.state}`);
  return [harness.pane.statuses, cause ? [...lines, cause] : lines];
}

const traces = Object.keys(AGENTS).flatMap((folder) => tracesIn(folder).map((name) => `${folder}/${name}`));

test.each(traces)('%s', { timeout: 30_000 }, async (trace) => {
  expect(await play(trace)).toEqual(EXPECTED[trace]);
});
