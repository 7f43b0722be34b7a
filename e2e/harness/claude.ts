// The real Claude Code, from npm, against the mock model.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { startMock } from '../mocks/anthropic.mjs';
import { test as base, expect, ROOT } from './index';

const AGENTS_BIN = path.join(ROOT, 'e2e/agents/node_modules/.bin');
const KEY_END = '00000000000000000000';

class Claude {
  constructor(codemux, modelUrl) {
    this.codemux = codemux;
    Object.assign(codemux.env, {
      PATH: `${AGENTS_BIN}${path.delimiter}${codemux.env.PATH}`,
      TMPDIR: codemux.folder('tmp'),
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: `sk-ant-dummy-${KEY_END}`,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
      DISABLE_AUTOUPDATER: '1',
      ENABLE_TOOL_SEARCH: 'false',
    });
    this.config = {
      hasCompletedOnboarding: true,
      theme: 'dark',
      customApiKeyResponses: { approved: [KEY_END], rejected: [] },
      projects: {},
    };
    this.trust(codemux.project);
    // Runs until the test lets it go, so that no test depends on how long it takes.
    codemux.write(path.join(codemux.project, 'job.sh'), 'echo $$ >job.pid\nuntil [ -e release ]; do sleep 0.1; done\n');
  }

  trust(folder) {
    this.config.projects[folder] = { hasTrustDialogAccepted: true };
    this.codemux.write('.claude.json', JSON.stringify(this.config));
  }

  /** Starts Claude in a new workspace, and gives the pane's id once it takes prompts. */
  async start({ folder = this.codemux.project, name = '', command = 'claude --permission-mode manual' } = {}) {
    const pane = await this.codemux.workspace(folder, '--name', name);
    await this.codemux.shell(pane, command);
    await this.ready(pane);
    return pane;
  }

  async ready(pane) {
    const isReport = ({ what }) => what.startsWith('program status');
    const latest = async () => (await this.codemux.json('explain', pane)).evidence.findLast(isReport)?.what;
    await expect.poll(latest, { timeout: 40_000, intervals: [100] }).toBe('program status "idle"');
  }

  /** Claude ignores a key that comes the instant a dialog opens, so this presses until the dialog goes. */
  async answer(pane, press) {
    await this.codemux.expectText(pane, 'Do you want to');
    await expect(async () => {
      await press();
      await this.codemux.until(pane, 'working,idle,review,monitoring', 2);
    }).toPass();
  }

  approve(pane) {
    return this.answer(pane, () => this.codemux.cli('keys', pane, 'Enter'));
  }

  /** One turn without the interface, outside any pane. */
  print(prompt, env) {
    const running = promisify(execFile)(path.join(AGENTS_BIN, 'claude'), ['-p', prompt], {
      cwd: this.codemux.project,
      env,
    });
    running.child.stdin.end();
    return running;
  }

  releaseJob() {
    this.codemux.write(path.join(this.codemux.project, 'release'), '');
  }
}

export const test = base.extend({
  /** Prepares the home, so it must come before the app starts. */
  claude: async ({ codemux }, use, testInfo) => {
    testInfo.skip(!existsSync(path.join(AGENTS_BIN, 'claude')), 'Claude Code is not installed in e2e/agents');
    testInfo.setTimeout(120_000);
    const model = await startMock();
    await use(new Claude(codemux, model.url));
    model.close();
  },
});
