// A repository and two small agents for the specs of tasks. Each agent records how it was started.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test as base, expect } from './harness';

/** The prompt's first word picks the turn. The files ~/crash and ~/linger act before the turn begins. */
const AGENT = `#!/bin/sh
hook() { echo "{\\"event\\":\\"$1\\",\\"session\\":\\"$$\\"}" | sh ~/.codemux/hooks/notify.sh "\${0##*/}"; }
printf '%s\\0' "$CODEMUX_PANE_ID" "$PWD" "$(ls -A)" "$@" >~/starts/$$
[ -e ~/crash ] && exit 3
while [ -e ~/linger ]; do sleep 0.05; done
for prompt; do :; done
[ -n "$prompt" ] && hook prompt
case $prompt in '' | slow*) ;; ask*) hook ask ;; fail*) hook fail ;; *) hook end ;; esac
while read -r event; do hook "$event"; done
`;

const manifestOf = (agent, more) =>
  JSON.stringify({
    ...{ engine: 1, agent, prompt_args: ['--', '{prompt}'], fields: { event: 'event', session: 'session' } },
    events: { prompt: 'prompted', ask: 'blocked', fail: 'failed', end: 'finished' },
    ...more,
  });

const WREN_OPTIONS = {
  model: { args: ['--model={model}'] },
  modes: [
    { id: 'plan', label: 'Plan', args: ['--plan'], skips_approvals: false },
    { id: 'bypass', label: 'Bypass', args: ['--yes'] },
  ],
};

/** A set-up that runs until the test releases it, and fails while ~/broken exists. */
export const SETUP = 'echo began; until [ -e ~/release ]; do sleep 0.05; done; test ! -e ~/broken && touch installed';

class Project {
  constructor(codemux) {
    this.codemux = codemux;
    this.folder = codemux.repository('code/project');
    codemux.write('code/project/.env', 'KEY=1\n');
    this.commit('.gitignore', '.env\ninstalled\n');
    codemux.folder('starts');
    codemux.env.PATH = `${codemux.folder('bin')}${path.delimiter}${codemux.env.PATH}`;
    for (const [agent, more] of [['wren', WREN_OPTIONS], ['lark']]) {
      codemux.write(`bin/${agent}`, AGENT, 0o755);
      codemux.write(`.codemux/manifests/${agent}.json`, manifestOf(agent, more));
    }
  }

  git(...args) {
    return this.codemux.git(this.folder, ...args);
  }

  commit(name, content) {
    this.codemux.write(path.join(this.folder, name), content);
    this.git('add', name);
    this.git('commit', '-m', `Add ${name}`);
  }

  commands(commands) {
    this.commit('codemux.json', JSON.stringify(commands));
  }

  /** Starts a task over the socket, and returns its first attempt. */
  async start(prompt, more) {
    const request = { prompt, path: this.folder, agents: [{ agent: 'wren' }], ...more };
    return (await this.codemux.call('task.start', request)).attempts[0];
  }

  /** Every start of an agent so far, in the order of their panes. */
  starts() {
    const folder = path.join(this.codemux.home, 'starts');
    return readdirSync(folder)
      .map((name) => readFileSync(path.join(folder, name), 'utf8').split('\0').slice(0, -1))
      .filter((fields) => fields.length > 0)
      .map(([pane, cwd, files, ...args]) => ({ pane, cwd, files: files.split('\n'), args }))
      .sort((a, b) => a.pane.localeCompare(b.pane));
  }

  /** The branches and worktrees that exist besides the main ones. */
  made() {
    const folder = path.join(this.codemux.codemuxHome, 'worktrees/project');
    return {
      branches: this.git('branch', '--format=%(refname:short)')
        .split('\n')
        .filter((name) => name !== 'main'),
      folders: existsSync(folder) ? readdirSync(folder) : [],
      registered: this.git('worktree', 'list').split('\n').length - 1,
    };
  }

  expectNothingMade() {
    return expect.poll(() => this.made(), { intervals: [50] }).toEqual({ branches: [], folders: [], registered: 0 });
  }

  /** The files in which prompts are kept. */
  records() {
    const folder = path.join(this.codemux.codemuxHome, 'tasks');
    return existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  }

  async setupOf({ workspace_id }) {
    return (await this.codemux.call('workspace.list')).find((one) => one.workspace_id === workspace_id).setup;
  }

  async untilSetupRuns(attempt) {
    await this.codemux.expectText((await this.setupOf(attempt)).pane_id, /^began/m);
  }
}

export const test = base.extend({
  project: async ({ codemux }, use) => use(new Project(codemux)),
});
