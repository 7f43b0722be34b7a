// Usage limits with the real agents. The mocks refuse as the providers do, with their headers and bodies.
import { readFileSync } from 'node:fs';
import { expect } from './harness';
import { Claude, Codex, OpenCode, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';

const CONTINUE = 'The usage limit has reset. Continue where you left off.';
const CLAUDE_CONTINUES = 'Your claude.ai usage limit has reset';
const inSeconds = (seconds) => Math.ceil(Date.now() / 1000) + seconds;
const untilPassed = (time) => expect.poll(() => Date.now(), { ...OFTEN, timeout: 60_000 }).toBeGreaterThan(time * 1000);

const expectEntry = (agent, pane, expected, timeout = 60_000) =>
  expect.poll(() => agent.entry(pane), { ...OFTEN, timeout }).toMatchObject(expected);

/** The requests of turns that have this text. Side requests, as for a title, offer no tools or ask for JSON. */
const requestsWith = ({ model }, text) =>
  model.requests.filter(
    (request) => request.tools?.length && !request.text?.format && JSON.stringify(request).includes(text),
  );

async function hitLimit(agent, pane, seconds, more = {}) {
  const resets_at = inSeconds(seconds);
  await agent.send(pane, `mock:limit ${resets_at}`);
  await expectEntry(agent, pane, { status: 'error', limit: { resets_at, ...more } });
  return resets_at;
}

for (const Agent of [Claude, Codex]) {
  test(`${Agent.label} continues once at the reset, in a terminal and a chat, across restarts`, async ({
    codemux,
    install,
  }) => {
    const agent = await install(Agent);
    // Without its own continuing, Claude opens a menu at the limit.
    agent.subscribe?.({ autoContinueAtUsageLimit: false });
    await codemux.serve();
    const panes = [await agent.start(), (await agent.chat()).pane];

    const resets = await Promise.all(panes.map((pane) => hitLimit(agent, pane, 20)));
    for (const [index, pane] of panes.entries()) {
      expect((await agent.entry(pane)).limit).toEqual({ resets_at: resets[index] });
      expect(await codemux.alerts(pane)).toContain('failed');
      await codemux.call('pane.continue_at_reset', { target: pane });
      await codemux.call('status.seen', { target: pane });
    }
    if (Agent === Claude) {
      await codemux.expectText(panes[0], 'Stop and wait for limit to reset');
      expect(await codemux.alerts(panes[0])).toEqual(['failed']);
      await expect(agent.send(panes[0], 'Hello')).rejects.toMatchObject({ code: 'agent_blocked' });
    }

    await codemux.kill();
    await untilPassed(Math.max(...resets));
    expect(requestsWith(agent, CONTINUE)).toEqual([]);
    await codemux.serve();
    for (const pane of panes) await expectEntry(agent, pane, { status: 'review', detail: 'Hello from the mock.' });

    await codemux.kill();
    await codemux.serve();
    for (const pane of panes) expect((await agent.entry(pane)).limit).toBeUndefined();
    const sent = requestsWith(agent, CONTINUE);
    expect(sent).toHaveLength(panes.length);
    for (const request of sent) expect(JSON.stringify(request)).toContain('mock:limit');
    expect(await codemux.call('inbox.list', { unresolved: true })).toEqual([]);
  });

  test(`${Agent.label}: a plain 429 is no limit, Retry repeats its prompt, and a draft is left alone`, async ({
    codemux,
    install,
  }) => {
    const agent = await install(Agent);
    agent.subscribe?.({ autoContinueAtUsageLimit: false });
    await codemux.serve();
    const pane = await agent.start();

    await agent.send(pane, 'mock:error 429');
    await codemux.until(pane, 'error');
    await codemux.cli('pane', 'retry', pane);
    await expect.poll(() => agent.countOnScreen(pane, 'mock:error 429')).toBe(2);
    expect((await codemux.until(pane, 'error')).limit).toBeUndefined();

    await hitLimit(agent, pane, 10);
    if (Agent === Claude) await agent.answer(pane, () => agent.press(pane, 'Escape'), /Stop and wait/);
    await agent.press(pane, ...'mine');
    await codemux.call('pane.continue_at_reset', { target: pane });
    await expect
      .poll(() => codemux.call('inbox.list', { unresolved: true }))
      .toMatchObject([{ pane_id: pane, text: expect.stringMatching(/could not continue.*draft \("mine"\)/) }]);
    expect(await codemux.text(pane)).not.toContain(CONTINUE);
  });
}

test('Claude Code continues by itself, and Codemux adds no second prompt', async ({ codemux, install }) => {
  test.setTimeout(300_000);
  const claude = await install(Claude);
  claude.subscribe({ autoContinueAtUsageLimit: true });
  await codemux.serve();
  const [own, cancelled] = [await claude.start(), await claude.start()];
  for (const pane of [own, cancelled]) {
    await hitLimit(claude, pane, 15, { continued_by: 'agent' });
    await codemux.call('pane.continue_at_reset', { target: pane });
  }
  await codemux.kill();
  await codemux.serve();

  // Once the user has cancelled Claude's own wait, Codemux no longer waits for Claude.
  await claude.press(cancelled, 'Escape');
  await expectEntry(claude, cancelled, { status: 'review' });
  await expectEntry(claude, own, { status: 'review' }, 180_000);
  expect((await claude.entry(own)).limit).toBeUndefined();
  expect(await codemux.text(own)).not.toContain(CONTINUE);
  expect(requestsWith(claude, CLAUDE_CONTINUES)).toHaveLength(1);
  expect(requestsWith(claude, CONTINUE)).toHaveLength(1);
});

test('OpenCode shows the time of its next attempt, and goes on by itself', async ({ codemux, install }) => {
  test.setTimeout(300_000);
  const agent = await install(OpenCode);
  await codemux.serve();
  const panes = [await agent.start(), (await agent.chat()).pane];
  for (const pane of panes) await agent.turn(pane);
  // A wait of less than a minute counts as an ordinary retry.
  const time = inSeconds(80);
  for (const pane of panes) await agent.send(pane, `mock:limit ${time}`);
  for (const pane of panes) {
    await expectEntry(agent, pane, { status: 'error', limit: { continued_by: 'agent' } });
    expect(Math.abs((await agent.entry(pane)).limit.resets_at - time)).toBeLessThan(10);
    await codemux.call('pane.continue_at_reset', { target: pane });
  }
  for (const pane of panes) await expectEntry(agent, pane, { status: 'review' }, 120_000);
  expect(requestsWith(agent, CONTINUE)).toEqual([]);
});

for (const Agent of [Claude, Codex]) {
  test(`${Agent.label}: a limit that is hit while the app is closed has its time`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    agent.subscribe?.({ autoContinueAtUsageLimit: false });
    await codemux.serve();
    const pane = await agent.start();
    const resets_at = inSeconds(3600);
    const prompt = `mock:limit ${resets_at}`;
    // The agent's next request is held until the app has gone.
    const release = agent.model.hold();
    await agent.send(pane, prompt);
    await expect.poll(() => requestsWith(agent, prompt), OFTEN).toHaveLength(1);
    const { transcript } = await agent.entry(pane);
    await codemux.kill();
    release();
    await expect.poll(() => readFileSync(transcript, 'utf8'), OFTEN).toMatch(/usage_limit_(reached|exceeded)/);
    await codemux.serve();
    await expectEntry(agent, pane, { status: 'error', limit: { resets_at } });
  });
}
