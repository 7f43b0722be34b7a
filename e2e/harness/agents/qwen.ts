import { startMock } from '../../mocks/openai-chat.mjs';
import { expect } from '../expect';
import { Agent, OFTEN } from './agent';
import { NODE, nodeObstacle } from './node';

export class Qwen extends Agent {
  static label = 'Qwen Code';
  static kind = 'qwen';
  static program = '@qwen-code/qwen-code/cli-entry.js';
  static startMock = startMock;

  static obstacle() {
    // biome-ignore lint/complexity/noThisInStatic: the parent's check reads this class's fields.
    return nodeObstacle('Qwen Code', '22.0.0') ?? super.obstacle();
  }

  options = '--approval-mode default';
  screens = { prompt: /Type your message/, dialog: /Yes, allow once/ };

  configure() {
    this.link('node', NODE);
    Object.assign(this.codemux.env, {
      OPENAI_API_KEY: 'dummy',
      OPENAI_BASE_URL: `${this.model.url}/v1`,
      OPENAI_MODEL: 'mock-model',
    });
    this.writeJson('.qwen/settings.json', {
      security: { auth: { selectedType: 'openai' } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      // By default a model decides which commands need approval.
      tools: { approvalMode: 'default' },
      // The requests for memories repeat the conversation, so the mock would run its last script again.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
    });
  }

  /** Qwen puts an interrupted prompt back in its box, where it would count as a draft. */
  async interrupt(pane) {
    await super.interrupt(pane);
    await this.codemux.expectText(pane, /^> mock:slow/m);
    await this.press(pane, 'C-u');
    await expect.poll(() => this.codemux.text(pane), OFTEN).not.toMatch(/^> mock:slow/m);
  }
}
