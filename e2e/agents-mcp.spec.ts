// `codemux mcp`, registered with each real agent.
import { expect } from '@playwright/test';
import { APP } from './browser-actions.fixture';
import { AGENTS, Codex, test } from './harness/agents';
import { serveSite } from './harness/browser';

const tools = (...calls) => `mock:tools ${JSON.stringify(calls)}`;
const lastRequest = ({ model }) => JSON.stringify(model.requests.findLast((request) => request.tools?.length));

for (const Agent of AGENTS) {
  test(`${Agent.label} starts the server, and tells its model of it`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    await codemux.cli('mcp', 'install', agent.kind);
    await codemux.serve();
    const pane = await agent.start();
    // Some agents connect in the background, so the first turn may be too early.
    await expect(async () => {
      await agent.turn(pane);
      expect(lastRequest(agent)).toMatch(/browser_snapshot|The user runs you in Codemux/);
    }).toPass({ timeout: 40_000 });
  });
}

for (const usesDaemon of [false, true]) {
  const title = `Codex, in its sandbox${usesDaemon ? ' and on its daemon' : ''}, uses the browser and asks a question`;
  test(title, async ({ codemux, install }) => {
    test.slow();
    const codex = await install(Codex);
    if (usesDaemon) codex.useDaemon();
    const site = await serveSite(codemux, APP);
    await codemux.cli('mcp', 'install', 'codex');
    await codemux.serve();
    // The daemon has the variables of the pane that started it, which is this other one.
    if (usesDaemon) await codex.start();
    const pane = await codex.start();
    const status = () => codemux.call('browser.status', { workspace_id: pane.split(':')[0] });
    const turn = (text) => codemux.call('pane.send', { target: pane, text, wait: true });
    async function approvedTurn(...call) {
      await codex.send(pane, tools(call));
      await codex.answer(pane, () => codex.press(pane, 'Enter'), /Allow the codemux MCP server/);
      await codemux.until(pane, 'review');
    }

    await turn(`mock:bash codemux browser open ${site.url}`);
    expect(lastRequest(codex)).toContain("may not open Codemux's socket");
    expect(await status()).toMatchObject({ open: false });

    await approvedTurn('browser_open', { url: site.url });
    await approvedTurn('browser_fill', { ref: 'input', text: 'Ada' });
    await codex.send(
      pane,
      tools(['browser_snapshot', {}], ['ask', { text: 'Submit it?', choices: [{ id: 'go-ahead', label: 'Yes' }] }]),
    );
    const question = await codex.question('Submit it?');
    expect(question).toMatchObject({ pane_id: pane, agent: 'codex' });
    await codex.expectShown(pane, 'permission', 'Submit it?');
    await expect.poll(status).toEqual({ open: true, url: `${site.url}/`, live: true, detached: true });
    await codemux.cli('answer', question.id, 'go-ahead');
    await codemux.until(pane, 'review');
    expect(lastRequest(codex)).toMatch(/textbox \\"Name\\" [^:]*\[ref=e\d+\]: Ada.*call_output.*go-ahead/);
    expect(await status()).toMatchObject({ open: true, live: false });

    await codex.send(pane, tools(['monitor', { action: 'start', reason: 'the deploy' }]));
    await codemux.until(pane, 'monitoring');
  });
}
