import type { EventMessage } from '../../../protocol/messages';
import type { Connection } from './connection';

/** The connections that hold a copy of something, and get an event when another connection changes it. */
export class Followers {
  private readonly connections = new Set<Connection>();

  add(connection: Connection): void {
    if (!this.connections.has(connection)) connection.onClose(() => this.connections.delete(connection));
    this.connections.add(connection);
  }

  /** Without an `author`, the change is the app's own. */
  tellOthers(author: Connection | null, message: EventMessage): void {
    for (const connection of this.connections) if (connection !== author) connection.send(message);
  }
}
