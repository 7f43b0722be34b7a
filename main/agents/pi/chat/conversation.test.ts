// Orders of events that the real Pi cannot be made to produce on demand.
import { expect, test } from 'vitest';
import { tempFolder } from '../../../system/temp.fixture';
import { DriverHarness } from '../../shared/chat/driver-harness.fixture';
import { startChat } from '.';

const MODEL = { provider: 'mock', id: 'model' };
const START = { type: 'agent_start' };
const SETTLED = { type: 'agent_settled', aborted: false };
const confirm = { type: 'extension_ui_request', id: 'd1', method: 'confirm', title: 'Sure?', message: '' };
const reply = (text, more = {}) => ({
  type: 'message_end',
  message: { role: 'assistant', content: [{ type: 'text', text }], ...more },
});

async function open() {
  const state = { model: MODEL, thinkingLevel: 'off', isStreaming: false, sessionId: 's', messageCount: 1 };
  const data = {
    get_state: state,
    get_available_models: { models: [MODEL] },
    get_available_thinking_levels: { levels: ['off'] },
    get_commands: { commands: [] },
    get_session_stats: { totalMessages: 1, cost: 0, tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } },
    clear_queue: { steering: [] },
  };
  const pi = new DriverHarness(startChat, ({ id, type }) => {
    if (type === 'prompt') state.isStreaming = true;
    return type !== 'extension_ui_response' && { type: 'response', id, success: true, data: data[type] };
  });
  await pi.start({ cwd: tempFolder(), env: { CODEMUX_HOME: tempFolder() } });
  const settle = () => {
    state.isStreaming = false;
    return pi.say(SETTLED);
  };
  return { pi, settle, sent: (type) => pi.received.filter((message) => message.type === type) };
}

test('a prompt that Pi has accepted keeps its turn open, and an early interrupt is repeated', async () => {
  const { pi, settle, sent } = await open();
  await pi.prompt();
  await pi.interrupt();
  expect(pi.all('turnEnded')).toEqual([]);
  await pi.say(START);
  expect(sent('abort')).toHaveLength(2);
  await settle();
  expect(pi.all('turnEnded')).toMatchObject([{ outcome: 'interrupted' }]);
});

test('a failed attempt is marked as broken off, and the retry decides the outcome', async () => {
  const { pi, settle } = await open();
  await pi.prompt();
  await pi.say(START, reply('Hal', { stopReason: 'error', errorMessage: 'terminated' }), { type: 'agent_end' });
  await pi.say({ type: 'auto_retry_start', errorMessage: 'terminated' }, START, reply('Hallo'));
  await settle();
  expect(pi.all('text')).toMatchObject([{ id: '0.0' }, { id: '0.0', brokeOff: true }, { id: '1.0', text: 'Hallo' }]);
  expect(pi.statuses).toBe('working review');
});

test('a dialog from between turns still needs the user during the next, which waits for it', async () => {
  const { pi, settle, sent } = await open();
  await pi.say(confirm);
  await pi.prompt();
  await pi.say(START, reply('Hello'));
  await settle();
  expect(pi.status).toBe('permission');
  await pi.answer('allow');
  expect(sent('extension_ui_response')).toMatchObject([{ id: 'd1', confirmed: true }]);
  expect(pi.status).toBe('review');
});

test("a dialog goes when Pi has closed it, and an extension's own run is a turn", async () => {
  const { pi } = await open();
  const closed = { type: 'extension_ui_request', statusKey: 'codemux', statusText: '{"type":"dialogs_closed"}' };
  await pi.say(START, confirm, closed, SETTLED);
  expect(pi.all('requestWithdrawn')).toMatchObject([{ id: 'd1' }]);
  expect(pi.statuses).toBe('working permission working review');
});
