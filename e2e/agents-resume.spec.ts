// A restriction that an agent was launched with holds after Resume.
import { expect } from './harness';
import { Pi, test } from './harness/agents';

test('Pi, which overwrites its command line, resumes with --no-tools', async ({ install, codemux }) => {
  const pi = await install(Pi);
  await codemux.serve();
  const pane = await pi.start({ command: 'pi --no-tools' });
  await pi.turn(pane);
  await pi.reboot();
  await expect
    .poll(async () => (await codemux.pane(pane)).resume)
    .toMatchObject({ command: expect.stringContaining('--no-tools'), omitted: [] });

  await pi.resume(pane);
  pi.model.requests.length = 0;
  await pi.turn(pane, 'Remember the heron.');
  const sent = JSON.stringify(pi.model.requests);
  expect(sent).toContain('Remember the heron.');
  expect(sent).not.toContain('"name":"bash"');
});
