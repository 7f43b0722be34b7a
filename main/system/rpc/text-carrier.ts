import { parseJson } from '../../../protocol/json';
import type { Peer } from './connection';

/** A client that lets this much pile up unread is dropped, so that it cannot hold the app's memory. */
export const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** For the carriers that bring JSON as text. */
export async function receiveText(connection: Peer, text: string): Promise<void> {
  try {
    await connection.receive(parseJson(text));
  } catch (error) {
    connection.refuse(error);
  }
}
