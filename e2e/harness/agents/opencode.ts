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

/** A fork of OpenCode. */
export class Kilo extends OpenCode {
  static label = 'Kilo';
  static kind = 'kilo';
  static program = '@kilocode/cli/bin/kilo';

  keys = { ...this.keys, refuse: ['Escape', 'Enter'] };
}
