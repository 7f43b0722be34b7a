// Agents that have a shared daemon must still run each command with its own workspace's variables.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';
import { Cline, Codex, OpenCode2, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';
import { Chat } from './harness/chat';

const saveVariables = (file) => `echo $CODEMUX_PORT $CODEMUX_ROOT >${file}`;

async function savedIn(file) {
  const read = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  await expect.poll(read, OFTEN).toMatch(/^\d+ .+\n$/);
  return read();
}

/** Opens a workspace on a new project, and gives the variables that its shell has. */
async function openProject(codemux, name) {
  const folder = codemux.folder(`code/${name}`);
  const pane = await codemux.workspace(folder);
  await codemux.shell(pane, saveVariables('shell'));
  return { pane, folder, variables: await savedIn(path.join(folder, 'shell')) };
}

for (const Agent of [Codex, Cline, OpenCode2]) {
  test(`${Agent.label} has each workspace's port and root, also after Resume and in a chat`, async ({
    install,
    codemux,
  }) => {
    test.slow();
    const agent = await install(Agent);
    if (Agent === Codex) {
      const trust = `[projects."${codemux.folder('code/docs')}"]\ntrust_level = "trusted"\n`;
      appendFileSync(path.join(codemux.home, '.codex/config.toml'), trust);
    }
    if (Agent === Cline) appendFileSync(path.join(codemux.home, '.bashrc'), `alias cline='${agent.command}'\n`);
    await codemux.serve();
    const [first, second] = [await openProject(codemux, 'project'), await openProject(codemux, 'docs')];
    expect(second.variables).not.toBe(first.variables);

    async function expectVariables(pane, { folder, variables }, file) {
      await agent.runApproved(pane, saveVariables(file));
      expect(await savedIn(path.join(folder, file))).toBe(variables);
      await codemux.until(pane, 'review');
    }

    if (Agent === Cline) {
      // A command that needs the hub still gets it, and no later session joins it.
      await codemux.shell(first.pane, 'command cline hub start; echo "hub: $?"');
      await codemux.expectText(first.pane, 'hub: 0');
      expect(agent.daemons()).toHaveLength(1);
    }
    for (const project of [first, second]) {
      await codemux.shell(project.pane, agent.kind);
      await agent.ready(project.pane);
      await expectVariables(project.pane, project, 'typed');
    }

    const { pane_id: started } = await codemux.call('pane.create', { workspace_id: 'w2', agent: agent.kind });
    await agent.ready(started);
    await expectVariables(started, second, 'started');

    await agent.reboot();
    for (const [pane, project] of [
      [first.pane, first],
      [started, second],
    ]) {
      await agent.resume(pane);
      await expectVariables(pane, project, 'resumed');
    }
    if (Agent !== OpenCode2) expect(agent.daemons()).toEqual([]);

    const { pane_id: chatPane } = await codemux.call('pane.create', { workspace_id: 'w2', chat: agent.kind });
    const chat = new Chat(codemux, chatPane);
    await chat.submit(agent.guarded(saveVariables('chat')));
    await chat.answer('allow');
    expect(await savedIn(path.join(second.folder, 'chat'))).toBe(second.variables);
  });
}
