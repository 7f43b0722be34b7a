import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { argvOf, descendantsOf, endProcesses, refOf } from '../../../main/system/processes';
import { startMock } from '../../mocks/openai-responses.mjs';
import { Agent, STARTS_WITHIN_MS } from './agent';

export class Codex extends Agent {
  static label = 'Codex';
  static kind = 'codex';
  static program = '@openai/codex/bin/codex.js';
  static startMock = startMock;

  screens = { prompt: /mock-model/, dialog: /Would you like to run/, trust: /Hooks need review/ };

  /** The key that answers "Hooks need review": 2 trusts all hooks, and 3 trusts none. */
  trustKey = '2';

  configure() {
    this.codemux.write(
      '.codex/config.toml',
      `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
approval_policy = "on-request"
sandbox_mode = "workspace-write"
# A real home is out of the sandbox's reach, but this one is in /tmp.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "${this.model.url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects."${this.codemux.project}"]
trust_level = "trusted"
`,
    );
  }

  async ready(pane) {
    const { prompt, trust } = this.screens;
    await this.codemux.expectText(pane, new RegExp(`${prompt.source}|${trust.source}`), { timeout: STARTS_WITHIN_MS });
    if (trust.test(await this.codemux.text(pane))) {
      await this.answer(pane, () => this.press(pane, this.trustKey, 'Enter'), trust);
    }
    await super.ready(pane);
  }

  /** Has Codex use its shared daemon in panes too. Call this before the first pane opens. */
  useDaemon() {
    appendFileSync(path.join(this.codemux.home, '.bashrc'), 'unset CODEX_EXEC_SERVER_URL\n');
  }

  /** The daemon and its updater, which outlive the terminals. */
  daemons() {
    return ['daemon-updater.pid', 'daemon.pid']
      .map((name) => path.join(this.codemux.home, '.codex/app-server-daemon', name))
      .filter(existsSync)
      .flatMap((file) => refOf(JSON.parse(readFileSync(file, 'utf8')).pid) ?? []);
  }

  async endBackground() {
    await endProcesses(this.daemons(), 'SIGKILL');
  }

  /** In the sandbox a job needs no approval, and the pid that it writes is that of another namespace. */
  async startJob(pane) {
    await this.send(pane, 'mock:bg bash job.sh');
    await this.jobPid();
    const processes = [await this.codemux.pane(pane), ...this.daemons()].flatMap(({ pid }) => descendantsOf(pid));
    return processes.find(({ pid }) => argvOf(pid).join(' ') === 'bash job.sh').pid;
  }

  guarded(command) {
    return `mock:escalate ${command}`;
  }
}
