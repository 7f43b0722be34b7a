import { execFileSync } from 'node:child_process';
import { startMock } from '../../mocks/openai-chat.mjs';
import { Agent } from './agent';

const NODE = process.env.AGENTS_NODE || process.execPath;
const NEEDS_NODE = '22.19.0';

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
    const version = execFileSync(NODE, ['--print', 'process.versions.node'], { encoding: 'utf8' }).trim();
    const isNewEnough = version.localeCompare(NEEDS_NODE, 'en', { numeric: true }) >= 0;
    // biome-ignore lint/complexity/noThisInStatic: the parent's check reads this class's fields.
    return isNewEnough ? super.obstacle() : `Pi needs Node ${NEEDS_NODE} or newer. Use one, or name one in AGENTS_NODE`;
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
