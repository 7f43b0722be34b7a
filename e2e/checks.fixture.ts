// A project with a check, and puppets that change its files in their turns.
import path from 'node:path';
import { expect } from './harness';
import { puppet } from './harness/puppet';
import { Project } from './scripts.fixture';

/** Logs its workspace, waits while ~/hold exists, and passes unless the file `state` says "broken". */
export const CHECK = [
  'echo $CODEMUX_WORKSPACE_ID >>~/log',
  'while [ -e ~/hold ]; do sleep 0.05; done',
  'if grep -q broken state; then printf "\\033[31mFAIL\\033[0m @src/total.ts\\n" >/dev/stderr; exit 3; fi; echo fine',
].join('; ');

export class CheckedProject extends Project {
  constructor(codemux, commands = { check: CHECK }) {
    super(codemux, commands);
    this.commit(this.root, 'state', 'first\n');
  }

  commit(folder, name, content) {
    this.codemux.write(path.join(folder, name), content);
    this.codemux.git(folder, 'add', '--all');
    this.codemux.git(folder, 'commit', '-m', `Change ${name}`);
  }

  /** A new worktree with an agent in it. */
  async agent(branch) {
    const { codemux } = this;
    const { workspace_id: id, path: folder, pane_ids } = await this.worktree(branch);
    await codemux.expectText(pane_ids[0], '$');
    const agent = await puppet(codemux, pane_ids[0]);
    const write = (content, name = 'state') => codemux.write(path.join(folder, name), content);
    const check = async () => (await this.workspace(id)).check;
    // An edit must come after the snapshot that the turn begins with.
    const begin = () => agent.prompt().then(() => codemux.call('turns.list', { workspace_id: id }));
    return {
      ...{ ...agent, id, folder, write, check, begin },
      async turn(content) {
        await begin();
        write(content);
        await agent.hook('Stop');
      },
      checkIs: (state, reason = null) => expect.poll(check, { intervals: [50] }).toMatchObject({ state, reason }),
    };
  }

  async openNotices() {
    const items = await this.codemux.call('inbox.list');
    return items.flatMap(({ state, text }) => (state === 'open' ? text : []));
  }
}
