// A client for the HTTP server that `opencode acp` always opens. Codemux gives it a password, as otherwise anyone on
// the machine could run commands through it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { readLines } from '../../../system/lines';

const HOST = '127.0.0.1';
const USER = 'codemux';
const REPLY_WITHIN_MS = 30_000;

export class OpenCodeServer {
  readonly args: string[];
  readonly env: Record<string, string>;
  private readonly password = randomBytes(24).toString('hex');
  private readonly sockets = new Agent();

  private constructor(
    name: string,
    private readonly cwd: string,
    private readonly port: number,
  ) {
    const prefix = `${name.toUpperCase()}_SERVER`;
    this.args = ['--hostname', HOST, '--port', String(port)];
    this.env = { [`${prefix}_USERNAME`]: USER, [`${prefix}_PASSWORD`]: this.password };
  }

  /** Picks a free port for the server, since OpenCode does not report the port that it would choose. */
  static async reserve(name: string, cwd: string): Promise<OpenCodeServer> {
    const probe = createServer().listen(0, HOST);
    await once(probe, 'listening');
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), 'close');
    return new OpenCodeServer(name, cwd, port);
  }

  /** Resolves once events are coming. */
  async subscribe(onEvent: (event: unknown) => void): Promise<void> {
    const response = await this.send('GET', '/event');
    response.setTimeout(0);
    readLines(response, {
      onLine(line) {
        if (line.startsWith('data:')) onEvent(parsed(line.slice('data:'.length)));
      },
    });
  }

  async get(route: string): Promise<unknown> {
    return json(await this.send('GET', route));
  }

  async post(route: string, body: object): Promise<void> {
    (await this.send('POST', route, JSON.stringify(body))).resume();
  }

  close(): void {
    this.sockets.destroy();
  }

  private send(method: string, route: string, body?: string): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const sent = request(`http://${HOST}:${this.port}${route}?directory=${encodeURIComponent(this.cwd)}`, {
        method,
        agent: this.sockets,
        auth: `${USER}:${this.password}`,
        headers: { 'content-type': 'application/json' },
        timeout: REPLY_WITHIN_MS,
      });
      sent.on('error', reject).on('timeout', () => sent.destroy(new Error('its server did not answer')));
      sent.on('response', (response) => {
        if (response.statusCode === 200) resolve(response);
        else sent.destroy(new Error(`its server answered ${response.statusCode}`));
      });
      sent.end(body);
    });
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
