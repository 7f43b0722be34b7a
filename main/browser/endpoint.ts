// The loopback WebSocket server at which agents' own tools attach to a workspace's browser. It listens only once an
// address has been handed out. Terminals outlive the app with that address in their environment, so it is saved.
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { messageOf } from '../../protocol/errors';
import { ensurePrivateFolder, type HomePaths } from '../system/home';
import type { Notices } from '../system/notices';
import { isTrusted, newSecret } from '../system/rpc/http-guard';
import { MAX_UNREAD_BYTES } from '../system/rpc/text-carrier';
import { FORBIDDEN_UPGRADE, listen } from '../system/rpc/web';
import type { SettingsFile } from '../system/settings/settings-file';
import { Store } from '../system/store';
import type { CdpTransport } from './relay';
import { dropWhenStopped, isWork } from './tool-activity';
import { ENDPOINT_VARIABLES } from './variables';

const VERSION = 1;
const savedSchema = z.object({ port: z.int().min(0).max(65_535), secrets: z.record(z.string(), z.string()) });
type Saved = z.infer<typeof savedSchema>;

const commandSchema = z.object({
  id: z.int(),
  method: z.string(),
  sessionId: z.string().optional(),
  params: z.record(z.string(), z.unknown()).nullish(),
});

/** `/WORKSPACE/SECRET`, and then the terminal id of the pane that the address was given to. */
const ADDRESS = /^\/(w\d+)\/([\da-f]+)(?:\/([\w-]+))?\/?$/;
const WEBSOCKET_ERROR = 1011;

export interface EndpointUse {
  workspaceId: string;
  /** The pane that the client's address was given to, if it was given to one. */
  terminalId: string | null;
}

interface Parts {
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  isWorkspaceOpen(workspaceId: string): boolean;
  attach(workspaceId: string): Promise<CdpTransport>;
  onUse(use: EndpointUse): void;
}

export class Endpoint {
  private readonly store: Store<Saved>;
  private saved: Saved;
  private server: Promise<Server> | undefined;

  constructor(private readonly parts: Parts) {
    this.store = new Store(path.join(parts.paths.browser, 'endpoint.json'), VERSION, savedSchema, parts.notices);
    this.saved = this.store.loadIfReadable() ?? { port: 0, secrets: {} };
    if (Object.keys(this.saved.secrets).length > 0) this.listening().catch((error) => this.report(error));
  }

  async addressFor(workspaceId: string, terminalId?: string): Promise<string> {
    await this.listening();
    const { port, secrets } = this.saved;
    const secret = secrets[workspaceId] ?? newSecret();
    this.save({ port, secrets: { ...secrets, [workspaceId]: secret } });
    return `ws://127.0.0.1:${port}/${workspaceId}/${secret}${terminalId ? `/${terminalId}` : ''}`;
  }

  /** What the `browser_in_environment` setting adds to a pane's environment. Never rejects. */
  async variablesFor(workspaceId: string, terminalId: string): Promise<Record<string, string>> {
    if (!this.parts.settings.current.browser_in_environment) return {};
    const address = await this.addressFor(workspaceId, terminalId).catch((error) => this.report(error));
    return address ? Object.fromEntries(ENDPOINT_VARIABLES.map((name) => [name, address])) : {};
  }

  /** Revokes the addresses of all other workspaces. */
  keepOnly(workspaceIds: string[]): void {
    const all = Object.entries(this.saved.secrets);
    const kept = all.filter(([id]) => workspaceIds.includes(id));
    if (kept.length < all.length) this.save({ ...this.saved, secrets: Object.fromEntries(kept) });
  }

  stop(): void {
    void this.server?.then((server) => server.close()).catch(() => {});
  }

  private report(error: unknown): void {
    this.parts.notices.add('error', `Agents' own tools cannot attach to the browser: ${messageOf(error)}`);
  }

  private save(saved: Saved): void {
    this.saved = saved;
    ensurePrivateFolder(this.parts.paths.browser);
    this.store.keep(saved);
  }

  private listening(): Promise<Server> {
    this.server ??= this.serve().catch((error) => {
      this.server = undefined;
      throw error;
    });
    return this.server;
  }

  private async serve(): Promise<Server> {
    const { WebSocketServer } = await import('ws');
    const sockets = new WebSocketServer({ noServer: true });
    const server = createServer((_request, response) => response.writeHead(403).end());
    server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      const use = this.admit(request);
      if (use) sockets.handleUpgrade(request, socket, head, (client) => void this.relay(client, use));
      else socket.end(FORBIDDEN_UPGRADE);
    });
    await listen(server, this.saved.port, '127.0.0.1').catch(async () => {
      await listen(server, 0, '127.0.0.1');
      // Whoever has the old port now may have been sent the old secrets.
      this.saved = { ...this.saved, secrets: {} };
      this.parts.notices.add(
        'info',
        `Another program has port ${this.saved.port}, so the browser's endpoint has a new address. Restart the panes and tools that use it.`,
      );
    });
    this.save({ ...this.saved, port: (server.address() as AddressInfo).port });
    return server;
  }

  private admit(request: IncomingMessage): EndpointUse | null {
    const [, workspaceId = '', offered, terminalId = null] = request.url?.match(ADDRESS) ?? [];
    const secret = this.saved.secrets[workspaceId];
    // Every web page sends an Origin, and no tool does.
    const isTool = request.headers.origin === undefined;
    const isAdmitted =
      secret && isTool && isTrusted(request, offered, secret) && this.parts.isWorkspaceOpen(workspaceId);
    return isAdmitted ? { workspaceId, terminalId } : null;
  }

  private async relay(client: WebSocket, use: EndpointUse): Promise<void> {
    client.on('error', () => client.terminate()).pause();
    let transport: CdpTransport;
    try {
      transport = await this.parts.attach(use.workspaceId);
    } catch (error) {
      // A reason may have 123 bytes at most.
      client.close(WEBSOCKET_ERROR, Buffer.from(messageOf(error), 'ascii').subarray(0, 123));
      return;
    } finally {
      client.resume();
    }
    if (client.readyState !== client.OPEN) return transport.close();
    const onSent = dropWhenStopped(client);
    transport.onmessage = (message) => {
      if (client.bufferedAmount > MAX_UNREAD_BYTES) return client.terminate();
      client.send(JSON.stringify(message));
      onSent(message);
    };
    transport.onclose = () => client.close();
    client.on('close', () => transport.close());
    client.on('message', (data: Buffer) => {
      try {
        const json = data.toString();
        const { params, ...command } = commandSchema.parse(JSON.parse(json));
        if (isWork(command.method, json)) this.parts.onUse(use);
        transport.send({ ...command, params: params ?? {} });
      } catch (error) {
        client.send(JSON.stringify({ error: { code: -32600, message: messageOf(error) } }));
      }
    });
  }
}
