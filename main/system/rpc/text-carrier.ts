import { parseJson } from '../../../protocol/json';
import type { Peer } from './connection';

/** A client that lets this much pile up unread is dropped, so that it cannot hold the app's memory. */
export const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** Parses one request and passes it on, for the carriers that deliver JSON as text. */
export async function receiveText(connection: Peer, text: string): Promise<void> {
  try {
    await connection.receive(parseJson(text));
  } catch (error) {
    connection.refuse(error);
  }
}
