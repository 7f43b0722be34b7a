// Providers' output, damaged: a driver gives events that a transcript can store, or says why it gives up.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { MAX_DETAIL_CHARS } from '../../../../protocol/limits';
import { itemSchema } from '../../../panes/chat/items';
import { describe } from '../../../status/describe';
import { assertLine, damaged, damages, fuzz, OBSCURE } from '../../../system/fuzz.fixture';
import { startChat as startClaude } from '../../claude/chat';
import { startChat as startCodex } from '../../codex/chat';
import { startChat as startAcp } from '.';
import { DriverHarness, readTrace, tracesIn } from './driver-harness.fixture';

// The ACP SDK logs each message that it refuses.
vi.spyOn(console, 'error').mockImplementation(() => {});
// A damaged path could name any file.
vi.mock('../../claude/read-for-diff', () => ({ readForDiff: () => null }));
vi.mock('../../claude/chat/output', () => ({ endOfOutput: () => null }));

const tracesOf = (folder) => tracesIn(folder).map((name) => readTrace(`${folder}/${name}`));
const messagesIn = (lines, wanted) =>
  lines.flatMap(({ kind, data, payload }) => (kind === wanted ? (payload ?? data) : []));

/** Each recording is given the session that the driver has been told of. */
const callsIn = (lines, key) =>
  messagesIn(lines, 'recv')
    .filter(({ method }) => method)
    .map((message, _, all) => {
      const own = all.find(({ params }) => params?.[key])?.params[key];
      return JSON.parse(JSON.stringify(message, (_key, value) => (value === own ? 'S' : value)));
    });

const asClaudeSentIt = (message) => {
  if (message.type !== 'canUseTool') return message;
  const { toolName: tool_name, input, options } = message;
  const call = { tool_name, input, tool_use_id: options.toolUseID, permission_suggestions: options.suggestions };
  return { type: 'control_request', request_id: 'asked', request: { subtype: 'can_use_tool', ...call } };
};

const { result: THREAD } = messagesIn(readTrace('codex-app-server/plain-turn'), 'recv').find(
  ({ result }) => result?.thread,
);
const CODEX_REPLIES = {
  'account/read': { account: null, requiresOpenaiAuth: false },
  'thread/start': { ...THREAD, thread: { ...THREAD.thread, id: 'S' } },
  'turn/start': { turn: { id: 'turn' } },
};
const ACP_REPLIES = { initialize: { protocolVersion: 1 }, 'session/new': { sessionId: 'S' } };
const acpReply = ({ id, method }) => ACP_REPLIES[method] && { jsonrpc: '2.0', id, result: ACP_REPLIES[method] };

const PROVIDERS = [
  {
    name: 'claude',
    start: startClaude,
    scripts: tracesOf('claude-sdk').map((lines) => messagesIn(lines, 'message').map(asClaudeSentIt)),
    reply: ({ request, request_id }) =>
      request?.subtype === 'initialize' && {
        type: 'control_response',
        response: { subtype: 'success', request_id, response: { models: [], commands: [] } },
      },
  },
  {
    name: 'codex',
    start: startCodex,
    scripts: tracesOf('codex-app-server').map((lines) => callsIn(lines, 'threadId')),
    reply: ({ id, method }) => id && method && { id, result: CODEX_REPLIES[method] ?? {} },
  },
  ...['gemini', 'opencode'].map((name) => ({
    name,
    start: startAcp,
    scripts: tracesOf(`${name}-acp`).map((lines) => callsIn(lines, 'sessionId')),
    reply: acpReply,
  })),
];

const BLANK_CARD = {
  type: 'tool',
  id: '',
  at: 0,
  verb: '',
  subject: '',
  output: '',
  edits: [],
  state: 'done',
  ended_at: 0,
};

function expectSound(event) {
  for (const key of ['id', 'text', 'cause', 'description', 'subagent']) {
    if (event[key] !== undefined) expect(event[key], `${key} of ${event.type}`).toBeTypeOf('string');
  }
  if (event.type === 'text') expect(event.text).toBeTypeOf('string');
  if (event.type === 'tool') itemSchema.parse({ ...BLANK_CARD, ...JSON.parse(JSON.stringify(event)) });
  if (event.type === 'broken') expect(event.cause).not.toMatch(OBSCURE);
}

test.each(PROVIDERS)('$name', async ({ name, start, scripts: all, reply }) => {
  const scripts = all.filter((script) => script.length > 0);
  const faults = fc.array(fc.tuple(fc.noBias(fc.nat(999)), damages), { minLength: 1, maxLength: 4 });
  const seen = new Set();
  const property = fc.asyncProperty(fc.noBias(fc.nat(scripts.length - 1)), faults, async (index, changes) => {
    const script = [...scripts[index]];
    for (const [at, change] of changes) script[at % script.length] = damaged(script[at % script.length], change);
    const harness = await new DriverHarness(start, reply).start({ program: `/bin/${name}` });
    await harness.prompt();
    await harness.say(...script);
    harness.driver.close();

    harness.events.forEach(expectSound);
    assertLine(describe(harness.pane.tracker.state).detail, MAX_DETAIL_CHARS);
    // Nobody has answered, so nothing may have been allowed.
    expect(JSON.stringify(harness.received)).not.toMatch(/"(behavior":"allow|decision":"accept|outcome":"selected)/);
    for (const { type } of harness.events) seen.add(type);
  });
  await fuzz(property, 30);
  expect([...seen]).toEqual(expect.arrayContaining(['text', 'tool', 'requestOpened']));
});
