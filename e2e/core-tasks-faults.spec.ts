// A task's prompt is neither lost nor sent twice, whatever fails and whenever the app dies.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, statfsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from './harness';
import { SETUP, test } from './tasks.fixture';

const FULL = { tag: '@full' };
const BOTH = { agents: [{ agent: 'wren' }, { agent: 'lark' }] };
const WAIT = 'touch ~/waiting; until [ -e ~/release ]; do sleep 0.05; done';

const untilWaiting = (codemux) =>
  expect.poll(() => existsSync(path.join(codemux.home, 'waiting')), { intervals: [20] }).toBe(true);
const unsentPrompts = async (codemux) => (await codemux.call('task.unsent')).map(({ prompt }) => prompt);

async function restart(codemux) {
  await codemux.kill();
  await codemux.serve();
}

async function expectSentOnce(codemux, project, { pane_id }) {
  await codemux.until(pane_id, 'review');
  await restart(codemux);
  expect(project.starts()).toMatchObject([{ pane: pane_id, args: ['--', 'Fix it'] }]);
  expect([project.records(), (await codemux.call('pane.list')).length]).toEqual([[], 1]);
}

/** Mounts a small disk, and returns a function that fills it. */
function smallDisk(codemux, name, size) {
  const folder = codemux.folder(name);
  test.skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', folder]).status !== 0,
    'a disk of its own needs root on Linux',
  );
  codemux.cleanUps.push(() => spawnSync('umount', ['--lazy', folder]));
  return () => {
    const { bavail, bsize } = statfsSync(folder);
    return codemux.write(path.join(folder, 'filler'), Buffer.alloc(bavail * bsize));
  };
}

test('a task goes on after a kill while it waits for consent, sets up, and starts its agent', async ({
  codemux,
  project,
}) => {
  project.commands({ setup: SETUP });
  const linger = codemux.write('linger', '');
  await codemux.serve();
  const attempt = await project.start('Fix it');
  await restart(codemux);
  expect(await codemux.pane(attempt.pane_id)).toMatchObject({ status: 'permission', pid: null });
  await codemux.cli('trust');
  await project.untilSetupRuns(attempt);
  await codemux.kill();
  codemux.write('release', '');
  await codemux.serve();
  await expect.poll(() => project.starts(), { intervals: [50] }).toHaveLength(1);
  await restart(codemux);
  expect(await codemux.pane(attempt.pane_id)).toMatchObject({ status: 'working' });
  rmSync(linger);
  await expectSentOnce(codemux, project, attempt);
});

for (const [step, prepare] of Object.entries({
  'the fetch': (project) => {
    project.git('remote', 'add', 'origin', project.folder);
    project.git('config', 'remote.origin.uploadpack', `${WAIT}; git-upload-pack`);
  },
  'the second worktree': ({ codemux, folder }) =>
    codemux.write(`${folder}/.git/hooks/post-checkout`, `#!/bin/sh\ncase $PWD in *-lark) ${WAIT};; esac\n`, 0o755),
})) {
  test(`a kill during ${step} leaves only the prompt`, FULL, async ({ codemux, project }) => {
    prepare(project);
    await codemux.serve();
    const starting = codemux.run(['start', 'Fix it', '--agent', 'wren', '--agent', 'lark']);
    await untilWaiting(codemux);
    expect(await unsentPrompts(codemux)).toEqual([]);
    await restart(codemux);
    expect(await starting).toMatchObject({ code: 1, stderr: expect.stringContaining('codemux unsent list') });
    await project.expectNothingMade();
    const { notices, layout } = await codemux.call('window.attach');
    expect(notices.map(({ text }) => text)).toContainEqual(expect.stringContaining('before it had started “Fix it”'));
    expect([layout.workspaces, project.starts(), await unsentPrompts(codemux)]).toEqual([[], [], ['Fix it']]);
  });
}

test(
  'after a kill at any moment, the prompt has reached its agent once or is offered back',
  FULL,
  async ({ codemux, project }) => {
    test.slow();
    project.commands({ setup: 'true' });
    await codemux.serve();
    await codemux.cli('trust');
    const began = performance.now();
    await codemux.until((await project.start('warm up')).pane_id, 'review');
    const wholeMs = performance.now() - began;
    for (let step = 0; step < 12; step++) {
      const prompt = `step ${step}`;
      project.start(prompt).catch(() => {});
      await expect
        .poll(() => project.records().length > 0 || project.starts().some(({ args }) => args[1] === prompt), {
          intervals: [2],
        })
        .toBe(true);
      await sleep((wholeMs * step) / 12);
      await restart(codemux);
      const workspace = (await codemux.call('workspace.list')).find(({ name }) => name === prompt);
      const target = workspace?.pane_ids[0];
      if (workspace) await codemux.call('task.wait', { target });
      if (workspace && (await project.setupOf(workspace))?.state === 'failed') {
        await codemux.call('setup.retry', workspace);
        await codemux.call('task.wait', { target });
      }
      const sent = project.starts().filter(({ args }) => args[1] === prompt);
      const unsent = await codemux.call('task.unsent');
      expect(sent.length + unsent.length, prompt).toBe(1);
      if (!workspace) await expect.poll(() => project.made().branches).not.toContain(`step-${step}`);
      for (const { id } of unsent) await codemux.call('task.discard', { id });
    }
    const { length } = await codemux.call('workspace.list');
    await expect.poll(() => project.made()).toMatchObject({ registered: length, folders: { length } });
  },
);

test(
  'a reboot before the first turn offers the prompt, and does not send it again',
  FULL,
  async ({ codemux, project }) => {
    const linger = codemux.write('linger', '');
    await codemux.serve();
    const { pane_id } = await project.start('Fix it');
    await expect.poll(() => project.starts()).toHaveLength(1);
    await codemux.reboot();
    rmSync(linger);
    await codemux.serve();
    await codemux.expectText(pane_id, '$');
    expect(await codemux.call('task.unsent')).toMatchObject([{ prompt: 'Fix it', pane_ids: [pane_id] }]);
    expect([await codemux.status(pane_id), project.starts().length]).toEqual(['error', 1]);
  },
);

test(
  'a waiting task that is closed offers its prompt, and goes on when it is reopened',
  FULL,
  async ({ codemux, project }) => {
    project.commands({ setup: SETUP });
    codemux.write('release', '');
    await codemux.serve();
    const [kept, discarded] = [await project.start('Fix it'), await project.start('Never mind')];
    for (const attempt of [kept, discarded]) await codemux.call('workspace.close', attempt);
    await restart(codemux);
    expect(await unsentPrompts(codemux)).toEqual(['Never mind', 'Fix it']);
    await codemux.call('task.discard', (await codemux.call('task.unsent'))[0]);
    await codemux.call('closed.reopen', { id: discarded.workspace_id });
    await codemux.expectText(discarded.pane_id, '$');
    await codemux.call('workspace.close', discarded);

    await codemux.call('closed.reopen', { id: kept.workspace_id });
    expect(await codemux.pane(kept.pane_id)).toMatchObject({ status: 'permission', pid: null });
    await codemux.cli('trust');
    await expectSentOnce(codemux, project, kept);
  },
);

test('if the disk fills up at the second attempt, the first is taken back too', FULL, async ({ codemux, project }) => {
  smallDisk(codemux, '.codemux/worktrees', '1500k');
  project.commit('large.bin', randomBytes(1024 * 1024));
  await codemux.serve();
  await expect(project.start('Fix it', BOTH)).rejects.toThrow(/none of the 2 attempts was started: .*disk is full/);
  await project.expectNothingMade();
  expect([await codemux.call('workspace.list'), await unsentPrompts(codemux)]).toEqual([[], ['Fix it']]);
});

test(
  'a prompt that cannot be saved makes nothing, and a start that cannot be recorded waits',
  FULL,
  async ({ codemux, project }) => {
    const fill = smallDisk(codemux, '.codemux/tasks', '64k');
    project.commands({ setup: SETUP });
    await codemux.serve();
    await codemux.cli('trust');
    let filler = fill();
    await expect(project.start('Fix it')).rejects.toThrow('the disk is full');
    await project.expectNothingMade();

    rmSync(filler);
    const attempt = await project.start('Fix it');
    await project.untilSetupRuns(attempt);
    filler = fill();
    codemux.write('release', '');
    expect((await codemux.until(attempt.pane_id, 'error')).detail).toMatch(
      /wren did not get its prompt: .*disk is full/,
    );
    expect(project.starts()).toEqual([]);
    rmSync(filler);
    await codemux.expectText(attempt.pane_id, '$');
    await codemux.call('task.retry', { target: attempt.pane_id });
    await expectSentOnce(codemux, project, attempt);
  },
);
