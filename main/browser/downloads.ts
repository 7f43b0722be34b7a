// Keeps what pages download in the workspace's own folder, and never among the user's downloads.
import type { Notices } from '../system/notices';
import type { CdpSession } from './cdp';

/** Returns the function that sets the folder again. A client may choose its own, and resets it when it leaves. */
export function keepDownloads(browser: CdpSession, folder: string, notices: Notices): () => void {
  let lastNotice = '';
  browser.on('Browser.downloadProgress', ({ state, filePath = folder }) => {
    if (state !== 'completed' || !filePath.startsWith(folder)) return;
    // A page that downloads in a loop gets one notice, and not hundreds.
    notices.dismiss(({ text }) => text === lastNotice);
    lastNotice = `The browser saved a download: ${filePath}`;
    notices.add('info', lastNotice);
  });
  const setFolder = () =>
    browser.tell('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: folder, eventsEnabled: true });
  setFolder();
  return setFolder;
}
