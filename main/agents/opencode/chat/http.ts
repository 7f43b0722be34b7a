// A client for the private HTTP server that OpenCode runs for a chat.
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { readLines } from '../../../system/lines';

export const HOST = '127.0.0.1';
const REPLY_WITHIN_MS = 30_000;

interface Address {
  port: number;
  user: string;
  password: string;
  /** Added to every request. It names the chat's folder. */
  query: Record<string, string>;
}

/** The server has answered, and with an error. */
export class ErrorReply extends Error {
  constructor(
    readonly status: number,
    body: unknown,
  ) {
    super(z.object({ message: z.string() }).safeParse(body).data?.message ?? `its server answered ${status}`);
  }
}

export class OpenCodeHttp {
  private readonly sockets = new Agent();

  constructor(private readonly address: Address) {}

  /** Resolves once events are coming. */
  async subscribe(route: string, onEvent: (event: unknown) => void, onEnd = () => {}): Promise<void> {
    const response = await this.open('GET', route);
    response.setTimeout(0);
    response.on('error', () => {}).once('close', onEnd);
    readLines(response, {
      onLine(line) {
        if (line.startsWith('data:')) onEvent(parsed(line.slice('data:'.length)));
      },
    });
  }

  get(route: string): Promise<unknown> {
    return this.send('GET', route);
  }

  post(route: string, body: object = {}): Promise<unknown> {
    return this.send('POST', route, body);
  }

  async send(method: string, route: string, body?: object): Promise<unknown> {
    return parsed(await text(await this.open(method, route, body)));
  }

  close(): void {
    this.sockets.destroy();
  }

  private async open(method: string, route: string, body?: object): Promise<IncomingMessage> {
    const { port, user, password, query } = this.address;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request(`http://${HOST}:${port}${route}?${new URLSearchParams(query)}`, {
        method,
        agent: this.sockets,
        auth: `${user}:${password}`,
        headers: { 'content-type': 'application/json' },
        timeout: REPLY_WITHIN_MS,
      });
      sent.on('error', reject).on('timeout', () => sent.destroy(new Error('its server did not answer')));
      sent.on('response', resolve).end(body && JSON.stringify(body));
    });
    const { statusCode = 0 } = response;
    if (statusCode >= 300) throw new ErrorReply(statusCode, parsed(await text(response)));
    return response;
  }
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
