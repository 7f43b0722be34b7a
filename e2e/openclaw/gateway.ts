// The real OpenClaw gateway in a Codemux's home, with a mock model and a stand-in for Telegram.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, ROOT } from '../harness';
import { startMock } from '../mocks/openai-chat.mjs';
import { startTelegram } from '../mocks/telegram.mjs';

const PROGRAM = path.join(ROOT, 'e2e/openclaw/node_modules/openclaw/openclaw.mjs');
const NODE = process.env.AGENTS_NODE || process.execPath;
const NEEDS_NODE = '24.16.0';
const WEB_SESSION = 'agent:main:main';

/** Telegram's users: one owns the gateway, one may only talk to it in the group, and one is unknown to it. */
export const [OWNER, GUEST, STRANGER] = [42, 43, 44];
export const GROUP = -1001;
/** It is a large program, and each of its commands loads all of it. */
export const SLOWLY = { timeout: 240_000, intervals: [250] };

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export class Gateway {
  static obstacle() {
    if (!existsSync(PROGRAM)) return 'OpenClaw is not installed in e2e/openclaw';
    const version = execFileSync(NODE, ['--print', 'process.versions.node'], { encoding: 'utf8' }).trim();
    const isNewEnough = version.localeCompare(NEEDS_NODE, 'en', { numeric: true }) >= 0;
    return isNewEnough ? undefined : `OpenClaw needs Node ${NEEDS_NODE} or newer. Use one, or name one in AGENTS_NODE`;
  }

  output = '';

  constructor(codemux) {
    this.codemux = codemux;
  }

  /** `extras` go into its configuration. */
  async install(extras = {}) {
    const { codemux } = this;
    [this.model, this.telegram, this.port] = await Promise.all([startMock(), startTelegram(), freePort()]);
    codemux.cleanUps.push(() => this.stop(), this.model.close, this.telegram.close);
    const bin = codemux.folder('openclaw-bin');
    symlinkSync(NODE, path.join(bin, 'node'));
    symlinkSync(PROGRAM, path.join(bin, 'openclaw'));
    this.env = {
      HOME: codemux.home,
      PATH: [bin, '/usr/bin', '/bin'].join(path.delimiter),
      TMPDIR: codemux.folder('tmp'),
      LANG: 'C.UTF-8',
      OPENCLAW_DISABLE_BONJOUR: '1',
      // The mock hangs up on whoever takes it for a proxy.
      HTTPS_PROXY: this.model.url,
      NO_PROXY: '127.0.0.1,localhost',
    };
    this.configFile = codemux.write(
      '.openclaw/openclaw.json',
      JSON.stringify({ ...this.config(), ...extras }, null, 2),
      0o600,
    );
    return this;
  }

  config() {
    const model = { id: 'mock-model', name: 'Mock', contextWindow: 200_000, maxTokens: 4096 };
    const mock = { baseUrl: `${this.model.url}/v1`, apiKey: 'dummy', api: 'openai-completions', models: [model] };
    return {
      gateway: { mode: 'local', bind: 'loopback', port: this.port, auth: { mode: 'token', token: randomUUID() } },
      logging: { file: path.join(this.codemux.home, 'openclaw.log') },
      commands: { ownerAllowFrom: [`telegram:${OWNER}`] },
      update: { checkOnStart: false },
      agents: { defaults: { model: { primary: 'mock/mock-model' } } },
      models: { providers: { mock } },
      channels: {
        telegram: {
          enabled: true,
          botToken: '123456:dummy',
          apiRoot: this.telegram.url,
          dmPolicy: 'allowlist',
          allowFrom: [String(OWNER)],
          groupPolicy: 'open',
          groups: { [GROUP]: { requireMention: false } },
        },
      },
    };
  }

  /** Returns once it listens to Telegram. */
  async start() {
    const { calls } = this.telegram;
    const before = calls.length;
    const child = spawn('openclaw', ['gateway', 'run'], { cwd: this.codemux.home, env: this.env, detached: true });
    this.child = child;
    this.closed = once(child, 'close');
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (this.output += data));
    await expect.poll(() => calls.includes('getUpdates', before) || child.exitCode !== null, SLOWLY).toBe(true);
    expect(child.exitCode, this.output).toBeNull();
  }

  async stop(signal = 'SIGTERM') {
    if (this.child?.exitCode === null) process.kill(-this.child.pid, signal);
    this.child = undefined;
    await this.closed;
  }

  async json(...args) {
    const options = { cwd: this.codemux.home, env: this.env };
    return JSON.parse((await promisify(execFile)('openclaw', [...args, '--json'], options)).stdout);
  }

  call(method, params) {
    return this.json('gateway', 'call', method, '--params', JSON.stringify(params), '--timeout', '120000');
  }

  sayInWebChat(message) {
    return this.call('chat.send', { sessionKey: WEB_SESSION, message, idempotencyKey: randomUUID() });
  }

  /** What the web chat shows as OpenClaw's. */
  async webChat() {
    const { messages } = await this.call('chat.history', { sessionKey: WEB_SESSION });
    return messages
      .filter(({ role }) => role === 'assistant')
      .flatMap(({ content }) => [content].flat().map((part) => part.text ?? ''));
  }
}
