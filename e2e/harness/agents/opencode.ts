import { once } from 'node:events';
import { createServer } from 'node:net';
import { argvOf, endProcesses } from '../../../main/system/processes';
import { startMock } from '../../mocks/openai-chat.mjs';
import { Agent } from './agent';

export class OpenCode extends Agent {
  static label = 'OpenCode';
  static kind = 'opencode';
  static program = 'opencode-ai/bin/opencode.exe';
  static startMock = startMock;

  screens = { prompt: /ctrl\+p commands/, dialog: /Permission required/ };
  keys = { ...this.keys, interrupt: ['Escape', 'Escape'] };

  configure() {
    const { kind } = this;
    this.codemux.env[`${kind.toUpperCase()}_DISABLE_MODELS_FETCH`] = '1';
    this.writeJson(`.config/${kind}/${kind}.json`, {
      model: 'mock/mock-model',
      small_model: 'mock/mock-model',
      enabled_providers: ['mock'],
      autoupdate: false,
      snapshot: false,
      permission: { bash: 'ask' },
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${this.model.url}/v1`, apiKey: 'dummy' },
          models: { 'mock-model': {} },
        },
      },
    });
  }
}

/** OpenCode 2 runs on its shared background service here, as it does for most users. It reads OpenCode 1's settings. */
export class OpenCode2 extends OpenCode {
  static label = 'OpenCode 2';
  static program = '@opencode/cli/bin/opencode.exe';

  screens = { ...this.screens, prompt: /· mock-model/ };

  async install() {
    await super.install();
    // The service's default port is the same for every home, and tests run side by side.
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    this.writeJson('.config/opencode/service.json', { port: probe.address().port });
    await once(probe.close(), 'close');
    return this;
  }

  /** The background service, which outlives the terminals. */
  daemons() {
    return this.codemux.processes().filter(({ pid }) => argvOf(pid).includes('--service'));
  }

  async endBackground() {
    await endProcesses(this.daemons(), 'SIGKILL');
  }
}

/** A fork of OpenCode. */
export class Kilo extends OpenCode {
  static label = 'Kilo';
  static kind = 'kilo';
  static program = '@kilocode/cli/bin/kilo';

  keys = { ...this.keys, refuse: ['Escape', 'Enter'] };
}
