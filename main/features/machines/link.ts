// The connection to another machine's Codemux. It tracks whether that app answers, and reconnects by itself.
import * as z from 'zod';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { ServerMessage } from '../../../protocol/messages';
import { Emitter } from '../../system/emitter';
import type { Peer } from '../../system/rpc/connection';
import type { Frame } from './frames';
import { readMessage } from './messages';
import { type Destination, type Failure, versionProblem } from './ssh';
import { Tunnel } from './tunnel';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
const RETRY_REFUSED_MS = 120_000;
/**
 * The time limit of a login when reconnecting. The first login has none, since the user is there to answer ssh, or to
 * give up.
 */
const LOGIN_TIMEOUT_MS = 60_000;
const PINGS_PER_TIMEOUT = 5;
const PING: Frame = { channel: 0, line: JSON.stringify({ id: 1, method: 'app.health' }) };

const healthSchema = z.object({ result: z.object({ version: z.string() }) });
const requestSchema = z.object({ id: z.number() });

type Send = (message: ServerMessage) => void;

export class Link {
  /** Emits the problem, or null when the link is up. */
  readonly changed = new Emitter<string | null>();
  readonly sshStderr = new Emitter<string>();
  private problem: string | null = 'not connected yet';
  private readonly windows = new Map<number, Send>();
  private lastChannel = PING.channel;
  private tunnel: Tunnel | undefined;
  /** One of: the next attempt to connect, the deadline of a login, or the ping interval. */
  private timer: NodeJS.Timeout | undefined;
  private retryMs = FIRST_RETRY_MS;
  private isClosed = false;

  constructor(readonly destination: Destination) {}

  /** Throws if the first attempt fails, so that a mistake is reported at once. Only a link that has worked reconnects. */
  async open(): Promise<void> {
    const firstResult = new Promise<string | null>((resolve) => this.changed.on(resolve));
    this.openTunnel();
    const problem = await firstResult;
    if (problem === null) return;
    this.close();
    throw new CodemuxError('unavailable', problem);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.tunnel?.end({ problem: 'the link was closed' });
  }

  /**
   * Opens a window's connection. Messages are not queued while the link is down, because old keystrokes and answers
   * must not arrive later.
   */
  readonly connect = (send: Send): Peer => {
    const channel = ++this.lastChannel;
    const refuse = (error: unknown, id: string | number = '') =>
      send({ id, error: { code: 'unavailable', message: messageOf(error) } });
    this.windows.set(channel, send);
    this.sendLinkState(send);
    return {
      refuse,
      receive: async (request) => {
        if (this.problem === null) this.tunnel?.send({ channel, line: JSON.stringify(request) });
        else refuse(this.problem, requestSchema.safeParse(request).data?.id);
      },
      close: () => {
        this.windows.delete(channel);
        if (this.problem === null) this.tunnel?.send({ channel, line: null });
      },
    };
  };

  private openTunnel(): Tunnel {
    const tunnel: Tunnel = new Tunnel(this.destination, {
      ready: () => {
        const ping = () => tunnel.send(PING);
        clearTimeout(this.timer);
        this.timer = setInterval(ping, (this.destination.timeoutSeconds * 1000) / PINGS_PER_TIMEOUT);
        ping();
      },
      frame: (frame) => (frame.channel === PING.channel ? this.handlePingReply(frame) : this.deliver(frame)),
      stderrLine: (line) => this.sshStderr.emit(line),
      ended: (failure) => this.reconnectLater(failure),
    });
    this.tunnel = tunnel;
    return tunnel;
  }

  private reconnectLater({ problem, refused }: Failure): void {
    this.tunnel = undefined;
    clearTimeout(this.timer);
    if (this.isClosed) return;
    const reconnect = () => {
      const tunnel = this.openTunnel();
      const slow = { problem: `ssh could not log in to ${this.destination.host} in time` };
      this.timer = setTimeout(() => tunnel.end(slow), LOGIN_TIMEOUT_MS);
    };
    this.timer = setTimeout(reconnect, refused ? RETRY_REFUSED_MS : this.retryMs);
    this.retryMs = Math.min(this.retryMs * 2, LONGEST_RETRY_MS);
    this.setProblem(problem);
  }

  private handlePingReply({ line }: Frame): void {
    const { host } = this.destination;
    const health = healthSchema.safeParse(line && readMessage(line)).data?.result;
    if (health) this.retryMs = FIRST_RETRY_MS;
    this.setProblem(
      health
        ? versionProblem(host, health.version)
        : `Codemux is not running on ${host}; start \`codemux serve\` there`,
    );
  }

  private deliver({ channel, line }: Frame): void {
    const send = this.windows.get(channel);
    if (!send) return;
    const message = line && readMessage(line);
    if (message) send(message);
    else if (line === null) this.sendLinkState(send, this.problem ?? `Codemux on ${this.destination.host} hung up`);
  }

  private setProblem(problem: string | null): void {
    if (problem === this.problem) return;
    this.problem = problem;
    for (const send of this.windows.values()) this.sendLinkState(send);
    this.changed.emit(problem);
  }

  private sendLinkState(send: Send, problem = this.problem): void {
    send({ event: 'link', data: { host: this.destination.host, problem } });
  }
}
