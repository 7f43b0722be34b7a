// A real agent's chat that fails, or dies, while a command runs in the background.
import { expect } from './harness';
import { Claude, Codex, test } from './harness/agents';

test.describe.configure({ mode: 'parallel' });

for (const Agent of [Claude, Codex]) {
  test(`${Agent.label}: a failed turn keeps its monitor, and a death while monitoring is Failed`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const chat = await agent.chat();
    for (const signal of ['SIGKILL', 'SIGTERM']) {
      if ((await chat.turn('mock:bg bash job.sh')).status === 'permission') await chat.answer('allow');
      await chat.until('monitoring');
      expect(await chat.turn('mock:error 400')).toMatchObject({ status: 'error' });
      expect(await codemux.json('monitor', 'status', '--pane-id', chat.pane)).toMatchObject({ monitoring: true });
      await codemux.cli('seen', chat.pane);
      await chat.until('monitoring');

      process.kill(-(await chat.pid()), signal);
      await expect.poll(() => chat.pid()).toBe(null);
      expect(await codemux.json('status', chat.pane), signal).toMatchObject({ status: 'error', unseen: true });
    }
  });
}
