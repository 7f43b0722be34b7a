// Checks the messages that another machine sends to a window on this one.
import * as z from 'zod';
import { parseJson } from '../../../protocol/json';
import type { ServerMessage } from '../../../protocol/messages';

/** Only this machine may send these events. `command` stands for a click on the menu, and could paste the clipboard. */
const LOCAL_EVENTS = ['command', 'link'];

const messageSchema = z.union([
  z.object({ event: z.string().refine((name) => !LOCAL_EVENTS.includes(name)), data: z.unknown() }),
  z.object({ id: z.number(), error: z.object({ code: z.string(), message: z.string() }) }),
  z.object({ id: z.number(), result: z.unknown() }),
]);

/**
 * Parses a message, or returns null if it is invalid. Its contents go unchecked to the sandboxed page, and this process
 * checks only the parts that it uses.
 */
export function readMessage(line: string): ServerMessage | null {
  try {
    return messageSchema.parse(parseJson(line)) as ServerMessage;
  } catch {
    return null;
  }
}
