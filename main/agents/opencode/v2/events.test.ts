// The plugin for OpenCode 2's interface, run against a scripted service, and its events through the real adapter.
import { afterEach, expect, test, vi } from 'vitest';
import plugin from '../../../../hooks/plugins/opencode-tui.js';
import { TestPane } from '../../../status/test-pane.fixture';

const link = vi.hoisted(() => ({ pane: null }));
vi.mock('../../../../hooks/plugins/opencode.js', () => ({
  AUTOMATIC_MS: 0,
  notify: async (payload) => void link.pane.send(JSON.parse(JSON.stringify(payload))),
  ask: async () => '',
}));

const settled = () => new Promise((resolve) => setTimeout(resolve, 5));
let stop = () => {};
afterEach(() => {
  delete globalThis[Symbol.for('codemux.sessions')];
  return stop();
});

/** `service.active` has the sessions that run, and `service.requests` their open permission requests. */
async function terminal(shown, service = { active: {}, requests: [] }) {
  link.pane = new TestPane('opencode').arrive();
  const route = { type: 'session', sessionID: shown };
  let listener = null;
  const context = {
    ui: { router: { current: () => route } },
    client: {
      session: { active: async () => service.active, get: async () => ({}), form: { list: async () => [] } },
      permission: { list: async () => service.requests },
    },
    data: {
      listen: (handler) => {
        listener = handler;
        return () => {};
      },
      // The interface has not loaded any session yet.
      session: { root: (id) => id, get: () => undefined },
    },
  };
  async function load() {
    await stop();
    stop = plugin.setup(context);
    await settled();
  }
  async function emit(type, sessionID, fields = {}) {
    listener({ details: { type, created: 1_800_000_000_000, data: { sessionID, ...fields } } });
    await settled();
  }
  async function prompt(session) {
    await emit('session.inbox.enqueued', session, { item: { type: 'user', payload: { text: 'Fix the build' } } });
    await emit('session.execution.started', session);
  }
  await load();
  return { load, pane: link.pane, route, service, emit, prompt };
}

const REQUEST = { id: 'per_1', action: 'shell', resources: ['make'] };

test("another terminal's session lights nothing, even while this one looks at it", async () => {
  const { pane, route, emit, prompt } = await terminal('mine');
  await prompt('theirs');
  route.sessionID = 'theirs';
  await emit('session.created', 'child', { parentID: 'theirs' });
  await prompt('child');
  await emit('permission.asked', 'theirs', REQUEST);
  await emit('session.execution.succeeded', 'theirs');
  expect([pane.pass(5000).status, pane.alerts, pane.state.session]).toEqual(['idle', [], null]);
});

test('a session stays with the terminal that prompted it, until another prompts it', async () => {
  const { pane, route, service, load, emit, prompt } = await terminal('mine');
  await prompt('mine');
  route.type = 'home';
  service.active = { mine: {} };
  await load();
  await emit('session.text.ended', 'mine', { text: 'Fixed.' });
  await emit('session.execution.succeeded', 'mine');
  expect(pane.shown).toMatchObject({ status: 'review', detail: 'Fixed.' });
  await prompt('mine');
  expect(pane.status).toBe('review');
});

test("a subagent's failure and words are not the turn's", async () => {
  const { pane, emit, prompt } = await terminal('mine');
  await prompt('mine');
  await emit('session.created', 'child', { parentID: 'mine' });
  await prompt('child');
  await emit('session.text.ended', 'mine', { text: 'Started.' });
  await emit('session.execution.succeeded', 'mine');
  await emit('session.text.ended', 'child', { text: 'Lost.' });
  expect(pane.status).toBe('working');
  await emit('session.execution.failed', 'child', { error: { message: 'No' } });
  expect(pane.pass(5000).shown).toMatchObject({ status: 'review', detail: 'Started.' });
  expect([pane.state.session.id, pane.alerts]).toEqual(['mine', ['finished']]);
});

test('a resumed session shows its waiting request, and ends if a restarted service has lost it', async () => {
  const requests = [{ ...REQUEST, sessionID: 'mine' }];
  const { pane, service, emit } = await terminal('mine', { active: { mine: {}, theirs: {} }, requests });
  await vi.waitFor(() => expect(pane.pass(5000).shown).toMatchObject({ status: 'permission', detail: 'Run: make' }));
  service.active = {};
  await emit('server.connected');
  expect([pane.status, pane.alerts]).toEqual(['idle', ['needs_you']]);
});

test.each([
  [{ type: 'provider.go-limit', retryAfterMs: 60_000 }, 1_800_000_060_000],
  [{ type: 'provider.budget-limit', response: { body: '{"resetsAt":"2027-01-16T00:00:00Z"}' } }, 1_800_057_600_000],
  [{ type: 'provider.quota', response: { body: '{"error":{"resets_at":1800003600}}' } }, 1_800_003_600_000],
  [{ type: 'provider.free-limit' }, null],
  [{ type: 'provider.quota' }, undefined],
  [{ type: 'provider.rate-limit', retryAfterMs: 2000 }, undefined],
])('%j is a failure, and a usage limit until %s', async (error, resetsAt) => {
  const { pane, emit, prompt } = await terminal('mine');
  await prompt('mine');
  await emit('session.execution.failed', 'mine', { error: { ...error, message: 'Refused' } });
  expect(pane.status).toBe('error');
  expect(pane.translation.signals.at(-1).limit?.resetsAt).toBe(resetsAt);
});
