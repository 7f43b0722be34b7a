// Lets a CDP client, such as Playwright, share the browser's one pipe. The client gets a browser session of its own,
// which stands in for the root, so it sees only its own events and leaves the others undisturbed.
import type { Protocol } from 'devtools-protocol';
import type { CdpMessage, CdpSession } from './cdp';
import { refusalOf } from './refusals';

type Attached = Protocol.Target.AttachedToTargetEvent;

/** Has the shape of Playwright's `ConnectOverCDPTransport`. */
export interface CdpTransport {
  send(command: object): void;
  close(): void;
  onmessage?: (message: object) => void;
  onclose?: () => void;
}

/** A command that a client sent. */
export interface RelayedCommand {
  method: string;
  params: Record<string, unknown>;
  /** The page, frame or worker that it was sent to. */
  targetId: string | undefined;
}

/** These would end the browser for everyone, so they only disconnect the client. */
const ENDS_THE_BROWSER = ['Browser.close', 'Browser.crash'];

interface Parts {
  /** The browser's own session, and the one that was attached through it for this client. */
  root: CdpSession;
  own: CdpSession;
  /** The target id of the tab in front. */
  currentTarget(): string | undefined;
  onSend(command: RelayedCommand): void;
  /** The browser has carried the command out. */
  onCommand(command: RelayedCommand): void;
}

export class Relay implements CdpTransport {
  onmessage?: (message: object) => void;
  onclose?: () => void;
  /** The client's sessions, by the id that it knows them by. Its root has none. */
  private readonly sessions = new Map<string | undefined, { cdp: CdpSession; targetId?: string }>();
  /** The events that wait while the browser announces its tabs to the client. */
  private held: CdpMessage[] | null = null;

  constructor(private readonly parts: Parts) {
    this.follow(parts.own, undefined);
    parts.own.ended.on(() => this.onclose?.());
  }

  send(command: CdpMessage): void {
    const { id, sessionId, method = '', params = {} } = command;
    const reply = ({ result, error }: CdpMessage) => this.onmessage?.({ id, sessionId, result, error });
    const session = this.sessions.get(sessionId || undefined);
    const refusal = refusalOf(command);
    if (!session) reply({ error: { code: -32001, message: 'Session with given id not found.' } });
    else if (refusal) reply({ error: { code: -32000, message: refusal } });
    else if (ENDS_THE_BROWSER.includes(method)) {
      reply({ result: {} });
      this.close();
    } else {
      const announcesTabs = method === 'Target.setAutoAttach' && !sessionId;
      if (announcesTabs) this.held ??= [];
      const relayed = { method, params: { ...params }, targetId: session.targetId };
      this.parts.onSend(relayed);
      session.cdp.request(command, (answer) => {
        if (announcesTabs) this.releaseHeld();
        if (!answer.error) this.parts.onCommand(relayed);
        const { targetInfos } = (answer.result ?? {}) as Partial<Protocol.Target.GetTargetsResponse>;
        if (targetInfos) this.putCurrentFirst(targetInfos, ({ targetId }) => targetId);
        reply(answer);
      });
    }
  }

  close(): void {
    this.parts.root.tell('Target.detachFromTarget', { sessionId: this.parts.own.id });
  }

  /** A tool works in the first tab that it learns of, which should be the one that the user sees. */
  private putCurrentFirst<Item>(items: Item[], targetOf: (item: Item) => string | undefined): void {
    const rank = (item: Item) => (targetOf(item) === this.parts.currentTarget() ? 0 : 1);
    items.sort((one, other) => rank(one) - rank(other));
  }

  private releaseHeld(): void {
    const events = this.held ?? [];
    this.held = null;
    this.putCurrentFirst(events, ({ params }) => (params as Partial<Attached>).targetInfo?.targetId);
    for (const event of events) this.onmessage?.(event);
  }

  private follow(cdp: CdpSession, sessionId: string | undefined, targetId?: string): void {
    this.sessions.set(sessionId, { cdp, targetId });
    cdp.ended.on(() => this.sessions.delete(sessionId));
    cdp.on('Target.attachedToTarget', ({ sessionId: id, targetInfo }) =>
      this.follow(cdp.child(id), id, targetInfo.targetId),
    );
    cdp.events.on((event) => {
      if (this.held && !sessionId) this.held.push({ ...event, sessionId });
      else this.onmessage?.({ ...event, sessionId });
    });
  }
}
