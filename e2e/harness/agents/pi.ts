import { startMock } from '../../mocks/openai-chat.mjs';
import { Agent } from './agent';
import { NODE, nodeObstacle } from './node';

/** Pi asks for no permission by itself, so its users add an extension like this one. */
const GATE = `export default (pi) =>
  pi.on('tool_call', async ({ input }, { ui }) =>
    (await ui.confirm(\`Allow \${input.command}?\`, 'The model wants to run it.')) ? undefined : { block: true, reason: 'Refused' },
  );
`;

export class Pi extends Agent {
  static label = 'Pi';
  static kind = 'pi';
  static program = '@earendil-works/pi-coding-agent/dist/bundle/cli.js';
  static startMock = startMock;

  static obstacle() {
    // biome-ignore lint/complexity/noThisInStatic: the parent's check reads this class's fields.
    return nodeObstacle('Pi', '22.19.0') ?? super.obstacle();
  }

  screens = { prompt: /mock-model/, dialog: /The model wants to run it/ };

  configure() {
    this.link('node', NODE);
    this.codemux.env.PI_OFFLINE = '1';
    const mock = {
      baseUrl: `${this.model.url}/v1`,
      api: 'openai-completions',
      apiKey: 'dummy',
      models: [{ id: 'mock-model' }],
    };
    this.writeJson('.pi/agent/models.json', { providers: { mock } });
    this.writeJson('.pi/agent/settings.json', { defaultProvider: 'mock', defaultModel: 'mock-model' });
    this.codemux.write('.pi/agent/extensions/gate.js', GATE);
  }
}
