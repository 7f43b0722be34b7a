// A real agent's background server is on its own workspace's card, and the agent's own ports are on none.
import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';
import { Claude, Codex, Gemini, OpenCode, OpenCode2, test } from './harness/agents';
import { installServer, offsets } from './ports.fixture';

for (const Kind of [Claude, Codex, Gemini, OpenCode2]) {
  test(`${Kind.label}'s job in the second of two workspaces`, async ({ install, codemux }) => {
    const agent = await install(Kind);
    const server = installServer(codemux);
    await codemux.serve();
    await agent.turn(await agent.start());
    const pane = await agent.start();
    expect(await offsets(codemux)).toEqual({ w1: [], w2: [] });
    codemux.write(agent.inProject('job.sh'), `echo $$ >job.pid; ${server} $((CODEMUX_PORT + 1))`);
    // Codex's sandbox has no network.
    await (Kind === Codex ? agent.runApproved(pane, 'bash job.sh') : agent.startJob(pane));
    await expect.poll(() => offsets(codemux)).toEqual({ w1: [], w2: [1] });
  });
}

for (const Kind of [Claude, Codex, OpenCode, OpenCode2]) {
  test(`a chat with ${Kind.label} goes through the user's function, and shows no port of its own`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Kind);
    appendFileSync(
      path.join(codemux.home, '.bashrc'),
      `${agent.kind}() { touch ~/wrapped; command ${agent.kind} "$@"; }\n`,
    );
    await codemux.serve();
    const chat = await agent.chat();
    expect(await chat.turn('mock:plain')).toMatchObject({ status: 'review' });
    expect(existsSync(path.join(codemux.home, 'wrapped'))).toBe(true);
    expect(await offsets(codemux)).toEqual({ w1: [] });
  });
}
