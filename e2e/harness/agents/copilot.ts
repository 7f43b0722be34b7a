import { startMock } from '../../mocks/openai-chat.mjs';
import { Agent } from './agent';

export class Copilot extends Agent {
  static label = 'Copilot';
  static kind = 'copilot';
  static program = '@github/copilot/npm-loader.js';
  static startMock = startMock;

  screens = { prompt: /\/ commands/, dialog: /Do you want to run/ };
  keys = { ...this.keys, interrupt: ['Escape', 'Escape'] };

  configure() {
    Object.assign(this.codemux.env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: 'mock-model',
      COPILOT_PROVIDER_BASE_URL: `${this.model.url}/v1`,
    });
    this.writeJson('.copilot/config.json', { trustedFolders: [this.codemux.project] });
  }
}
