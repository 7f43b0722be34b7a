// The headless browser's own screen. A picture of a page has this screen's density, whatever the page is told.
import type { CdpSession } from './cdp';

const SIZE = { width: 1920, height: 1080 };

/** Does nothing in a browser that is too old to change its screen, whose pictures then have one pixel for each CSS pixel. */
export async function setScreenDensity(browser: CdpSession, scale: number): Promise<void> {
  try {
    const [screen] = (await browser.send('Emulation.getScreenInfos')).screenInfos;
    const pixels = { width: SIZE.width * scale, height: SIZE.height * scale };
    if (screen)
      await browser.send('Emulation.updateScreen', { screenId: screen.id, devicePixelRatio: scale, ...pixels });
  } catch {}
}
