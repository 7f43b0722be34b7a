// With its hooks installed, each agent behaves as ever when Codemux is closed, and when its files are deleted.
import { existsSync, rmSync } from 'node:fs';
import { expect, Instance } from './harness';
import { AGENTS, test } from './harness/agents';
import { OFTEN, STARTS_WITHIN_MS } from './harness/agents/agent';

const COMPLAINT = /(hook|plugin|extension).*(fail|error|block)|(fail|error).*(hook|plugin|extension)|notify\.sh/i;

test.describe.configure({ mode: 'parallel' });

for (const Agent of AGENTS) {
  test(`${Agent.label} works as ever with Codemux closed, and with its files deleted`, async ({ install, codemux }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const pane = await codemux.workspace();
    await codemux.shell(pane, `export -p >~/variables; ${agent.command}`);
    await agent.ready(pane);
    // Only a hook knows the session, so they do run.
    expect((await agent.turn(pane)).key).not.toBe(pane);
    await codemux.cli('quit', '--terminals');

    // A second Codemux, with a home of its own, is only a terminal here. The agent has the variables of the first.
    const terminal = new Instance();
    codemux.cleanUps.unshift(() => terminal.dispose());
    await terminal.serve();
    const user = new Agent(terminal);

    async function launch() {
      const pane = await terminal.workspace(codemux.project);
      await terminal.shell(pane, `env -i bash -c '. ${codemux.home}/variables; exec ${agent.command}'`);
      await terminal.expectText(pane, agent.screens.prompt, { timeout: STARTS_WITHIN_MS });
      return pane;
    }

    async function expectOrdinaryTurn(pane, file) {
      const answers = await user.countOnScreen(pane, 'Done.');
      await user.type(pane, agent.guarded(`touch ${file}`));
      await user.approve(pane);
      await expect.poll(() => user.countOnScreen(pane, 'Done.'), OFTEN).toBeGreaterThan(answers);
      expect(existsSync(agent.inProject(file))).toBe(true);
      expect(await terminal.text(pane)).not.toMatch(COMPLAINT);
    }

    const running = await launch();
    await expectOrdinaryTurn(running, 'closed');
    rmSync(codemux.codemuxHome, { recursive: true });
    await expectOrdinaryTurn(running, 'deleted');
    await expectOrdinaryTurn(await launch(), 'restarted');
    // By now the hooks that follow a turn have run too.
    expect(await terminal.text(running)).not.toMatch(COMPLAINT);
    expect(JSON.stringify(agent.model.requests)).not.toContain('notify.sh');
  });
}
