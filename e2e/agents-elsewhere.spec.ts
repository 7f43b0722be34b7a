// Real agents in a terminal that is not Codemux's.
import { spawn } from 'node-pty';
import { expect } from './harness';
import { Claude, IN_FULL_RUN, OpenCode, test } from './harness/agents';

for (const [Agent, details] of [
  [Claude, IN_FULL_RUN],
  [OpenCode, {}],
]) {
  test(
    `${Agent.label}, hooked everywhere, is on the bus although the app has never run`,
    details,
    async ({ codemux, install }) => {
      const agent = await install(Agent);
      await codemux.cli('hooks', 'install', agent.kind, '--everywhere');
      const prompt = agent.guarded('touch made');
      const command = `exec ${agent.command} ${agent.kind === 'claude' ? '-- ' : '--prompt='}'${prompt}'`;
      const terminal = spawn('bash', ['-c', command], { cwd: codemux.project, env: codemux.env, cols: 120, rows: 40 });
      codemux.cleanUps.push(() => terminal.kill('SIGKILL'));
      terminal.onData(() => {});

      const asking = await codemux.json('wait', '--blocked', '--timeout', '90');
      expect(asking).toMatchObject({
        agent: agent.kind,
        title: prompt,
        detail: 'Run: touch made',
        cwd: codemux.project,
      });
      expect(asking).not.toHaveProperty('pane_id');

      await codemux.serve();
      await expect(async () => {
        terminal.write('\r');
        await codemux.until(asking.key, 'review', 3);
      }).toPass();
      expect((await codemux.json('status')).sessions).toMatchObject([{ key: asking.key, detail: 'Done.' }]);
    },
  );
}
