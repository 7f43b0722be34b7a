// The feature without the app around it: real git, the real gh, the stand-in GitHub, and a clock that the test moves.
import path from 'node:path';
import { Git } from '../../git/git';
import { Repository } from '../../git/repository';
import { GitHubApi } from './api';
import { Gh } from './gh';
import { Hosts } from './hosts';
import { PullRequests } from './pull-requests';
import { Records } from './records';

export class SimulatedClock {
  time = Date.UTC(2026, 0, 1);
  timers = new Set();
  now = () => this.time;

  after(ms, run) {
    const timer = { at: this.time + ms, run };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  /** Runs each timer that is due in this time, and waits for all that it does. */
  async advance(ms) {
    const end = this.time + ms;
    for (;;) {
      const [next] = [...this.timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.timers.delete(next);
      this.time = Math.max(this.time, next.at);
      await next.run();
    }
    this.time = end;
  }
}

/** `workspaces` maps each id to its `folder` and its `project`. */
export function createService({ root, env, clock, workspaces, isUserAway = () => false }) {
  const environment = Promise.resolve(env);
  const git = new Git(environment);
  const records = new Records(path.join(root, 'pull-requests.json'), null);
  const service = new PullRequests({
    ...{ records, clock, isUserAway },
    api: new GitHubApi(new Gh(environment), clock.now),
    hosts: new Hosts(environment),
    repositoryOf: (id) => Repository.around(git, workspaces.get(id).folder),
    projectOf: (id) => workspaces.get(id).project,
    workspaceIds: () => [...workspaces.keys()],
  });
  service.followWorkspaces();
  return { service, records };
}
