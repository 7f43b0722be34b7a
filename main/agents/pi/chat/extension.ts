// Codemux's own extension for a chat, and its reports.
import path from 'node:path';
import * as z from 'zod';
import source from '../../../../hooks/plugins/pi-chat.js?raw';
import { writeAtomically } from '../../../system/files';
import { codemuxHome, ensurePrivateFolder, homePaths } from '../../../system/home';
import type { DriverContext } from '../../shared/chat/driver';
import type { Message } from '../../shared/chat/messages';

const reportSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('dialogs_closed') }),
  z.object({ type: z.literal('before_write'), toolCallId: z.string(), content: z.string().nullable() }),
]);

/** The arguments that load the extension. Pi runs its handlers before those of the user's extensions. */
export function extensionArguments({ env }: DriverContext): string[] {
  const { hooks } = homePaths(env.CODEMUX_HOME ?? codemuxHome());
  const file = path.join(hooks, 'pi-chat.js');
  ensurePrivateFolder(hooks);
  writeAtomically(file, source, 0o600, { durable: false });
  return ['--extension', file];
}

export const reportIn = ({ statusKey, statusText }: Message) =>
  statusKey === 'codemux' ? reportSchema.safeParse(JSON.parse(String(statusText))).data : undefined;
