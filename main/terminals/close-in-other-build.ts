// Closes a terminal that is held by a keeper of another build. The keeper of release 0.1.0 deletes a terminal's
// scrollback on closing, so the app reads the text first and saves it.
import { existsSync } from 'node:fs';
import type { KeeperLink } from './keeper-link';
import { ScrollbackStore, scrollbackFile } from './scrollback-store';
import type { Params } from './wire';

/** The text is read as whole lines, which are wrapped again at whatever size they are shown. */
const SIZE = { cols: 120, rows: 30 };

export async function closeInOtherBuild(
  link: KeeperLink,
  request: Params<'close'>,
  scrollbackFolder: string,
  onError: (message: string) => void,
): Promise<void> {
  const { id } = request;
  const { text } = await link.call('read', { id, lines: Number.MAX_SAFE_INTEGER, style: { styled: true } });
  await link.call('close', request);
  if (existsSync(scrollbackFile(scrollbackFolder, id))) return;
  const store = new ScrollbackStore(scrollbackFolder, onError);
  store.save(id, { ...SIZE, text: text.replaceAll('\n', '\r\n'), older: [] });
}
