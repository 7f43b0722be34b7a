import { once } from 'node:events';
import { createServer } from 'node:net';
import { argvOf, endProcesses, refOf } from '../../../main/system/processes';
import { startMock } from '../../mocks/openai-chat.mjs';
import { Agent } from './agent';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export class Cline extends Agent {
  static label = 'Cline';
  static kind = 'cline';
  static program = 'cline/bin/cline';
  static startMock = startMock;

  options = '--auto-approve false';
  screens = { prompt: /Auto-approve all/, dialog: /Approve tool call/ };
  keys = { ...this.keys, approve: ['y'] };

  async install() {
    // Every home's daemon would otherwise want the same port.
    this.codemux.env.CLINE_HUB_PORT = String(await freePort());
    return super.install();
  }

  configure() {
    const provider = 'openai-compatible';
    Object.assign(this.codemux.env, {
      CLINE_NO_AUTO_UPDATE: '1',
      CLINE_TELEMETRY_DISABLED: '1',
      CLINE_DISABLE_CLINE_PASS_NOTICE: '1',
      // In a chat, Cline takes a provider that needs no sign-in only from these.
      CLINE_PROVIDER: provider,
      CLINE_API_KEY: 'dummy',
    });
    const settings = { provider, apiKey: 'dummy', model: 'mock-model', baseUrl: `${this.model.url}/v1` };
    this.writeJson('.cline/data/settings/providers.json', {
      version: 1,
      lastUsedProvider: provider,
      providers: { [provider]: { settings, updatedAt: new Date().toISOString(), tokenSource: 'manual' } },
    });
  }

  /** The first Cline starts this daemon, which runs the sessions of all later ones. */
  daemons() {
    const pids = this.codemux.processes().map(({ pid }) => pid);
    return pids.filter((pid) => argvOf(pid).includes('--cline-hub-daemon')).flatMap((pid) => refOf(pid) ?? []);
  }

  async endBackground() {
    await endProcesses(this.daemons(), 'SIGKILL');
  }
}
