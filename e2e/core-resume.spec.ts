// Resume never widens an agent's access unasked, and says why it could not start.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { installSparrow, leaveSession } from './sparrow.fixture';

test.beforeEach(({ codemux }) => installSparrow(codemux));

test('an option that cannot be repeated stops an automatic resume, and needs --force', async ({ codemux }) => {
  await codemux.serve();
  await codemux.call('settings.update', { auto_resume: true });
  const pane = await leaveSession(codemux, 'TOKEN=hunter2 sparrow --read-only --model small');
  await codemux.serve();
  await expect
    .poll(() => codemux.pane(pane))
    .toMatchObject({ process: 'bash', resume: { omitted: ['--read-only', 'the variable TOKEN'] } });
  expect(await codemux.run(['pane', 'resume', pane])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cannot repeat --read-only, the variable TOKEN.*--force/),
  });
  await codemux.cli('pane', 'resume', pane, '--force');
  await codemux.expectText(pane, 'began with --model small --session s1');
});

test('a resume and a restart that cannot start fail with the cause', async ({ codemux }) => {
  await codemux.serve();
  const pane = await leaveSession(codemux, 'sparrow');
  await codemux.serve();
  await expect.poll(() => codemux.pane(pane)).toMatchObject({ process: 'bash' });
  rmSync(path.join(codemux.home, 'bin/sparrow'));
  expect(await codemux.run(['pane', 'resume', pane])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/nothing runs in it: .*sparrow/),
  });
  await codemux.call('settings.update', { shell: '/no/such/shell' });
  await expect(codemux.call('pane.restart', { target: pane })).rejects.toThrow('/no/such/shell does not exist');

  installSparrow(codemux);
  await codemux.cli('pane', 'resume', pane);
  await codemux.expectText(pane, 'began with --session s1');
});
