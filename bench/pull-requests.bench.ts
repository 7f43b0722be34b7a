// How many requests GitHub gets in an hour. The clock is simulated; git, gh and each request to the stand-in are real.
import path from 'node:path';
import { expect, test } from '../e2e/harness';
import { connectGitHub } from '../e2e/harness/github';
import { needs } from '../e2e/harness/needs';
import { createService, SimulatedClock } from '../main/features/pull-requests/pull-requests.fixture';
import { record, times } from './measure';

const REPOSITORIES = 5;
const BRANCHES_EACH = 10;
const STEP_MS = 10_000;
const HOUR_MS = 3_600_000;
const TARGET = 120;

test('API requests for pull requests', async ({ codemux }) => {
  needs('gh');
  const github = await connectGitHub(codemux);
  codemux.cleanUps.push(() => github.close());
  const clock = new SimulatedClock();
  github.now = clock.now;
  const workspaces = new Map();
  const pulls = times(REPOSITORIES).flatMap((number) => {
    const project = codemux.repository(`code/project-${number}`);
    const repository = github.publish(project, `acme/project-${number}`);
    return times(BRANCHES_EACH, (index) => {
      const folder = path.join(codemux.home, `worktree-${number}-${index}`);
      codemux.git(project, 'worktree', 'add', '-b', `fix-${index}`, folder);
      codemux.git(folder, 'commit', '--allow-empty', '-m', `Fix ${index}`);
      codemux.git(folder, 'push', 'origin', 'HEAD');
      workspaces.set(`w${workspaces.size + 1}`, { folder, project });
      const pull = repository.open({ head: `fix-${index}` });
      pull.check('never ends');
      return pull;
    });
  });

  const { service } = createService({ root: codemux.root, env: codemux.env, clock, workspaces });
  for (const id of workspaces.keys()) service.watch(id, true);
  const steps = HOUR_MS / STEP_MS;
  for (const step of times(steps)) {
    // The user returns to the window at each step. A check fails, or a comment comes, at every sixth.
    service.watcher.pollSoon();
    const pull = pulls[(step / 6) % pulls.length];
    if (step % 12 === 0) pull.check(`test ${step}`, 'FAILURE');
    if (step % 12 === 6) pull.comment('ann', 'Why?');
    await clock.advance(STEP_MS);
  }

  const points = github.requests.reduce((sum, { cost }) => sum + cost, 0);
  await record({
    work: `API requests in an hour, 50 pull requests (${points} of GitHub's 5,000 points)`,
    ours: github.requests.length,
    against: 'allowed',
    baseline: TARGET,
    unit: 'requests',
    target: 1,
  });
  expect(github.faults).toEqual([]);
  expect(github.requests.length).toBeLessThanOrEqual(TARGET);
  // Few requests count only if every card is still current.
  for (const id of workspaces.keys()) {
    expect(service.of(id)).toMatchObject({ state: 'open', problem: null });
    expect(clock.now() - service.of(id).checked_at).toBeLessThanOrEqual(120_000);
  }
});
