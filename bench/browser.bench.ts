// The browser pane: how soon a click shows, and what a page costs while nobody watches it.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '../e2e/harness';
import { serveSite } from '../e2e/harness/browser';
import { addPanes, BARE, launchWithPlaywright, test } from './apps';
import { compare, inSeries, percentile, record } from './measure';
import { frameMs, watchFor } from './paint';

const CLICKS = 40;
const WATCHED_FOR_MS = 3000;

const PAGES = {
  // Each click turns the square at the top left from black to white, or back.
  '/': `<!doctype html><body style="margin: 0; font: 16px sans-serif">
    <div id="count" style="width: 200px; height: 100px; background: black"></div>
    <p>${'A line of text, as a page has many of them. '.repeat(200)}</p>
    <script>
      let clicks = 0;
      onclick = () => {
        count.textContent = ++clicks + ' clicks';
        count.style.background = clicks % 2 ? 'white' : 'black';
      };
    </script>`,
  '/moving':
    '<style>@keyframes go { to { rotate: 1turn } }</style><h1 style="animation: go 2s infinite linear">Moving</h1>',
};

/** Writes the colour of each picture's square in the window, where `watchFor` sees it as soon as it is drawn. */
const notePictures = (page) =>
  page.evaluate(() => {
    const note = document.body.appendChild(
      Object.assign(document.createElement('div'), { id: 'square', hidden: true }),
    );
    const pixel = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const { prototype } = ImageBitmapRenderingContext;
    const draw = prototype.transferFromImageBitmap;
    prototype.transferFromImageBitmap = function (bitmap) {
      pixel.drawImage(bitmap, 150, 80, 1, 1, 0, 0, 1, 1);
      note.textContent = pixel.getImageData(0, 0, 1, 1).data[0] > 128 ? 'white' : 'black';
      draw.call(this, bitmap);
    };
  });

async function openInPane(codemux, page, path) {
  const site = await serveSite(codemux, PAGES);
  const [terminal] = await addPanes(codemux, 1);
  const [workspace_id] = terminal.split(':');
  await notePictures(page);
  await codemux.call('browser_view.open', { workspace_id, url: site.url + path });
  await codemux.call('browser_view.show', { workspace_id });
  await expect(page.getByTestId('page-input')).toBeVisible();
  return { site, terminal };
}

/** Returns a function that clicks a number of times, and gives the p95 of the delays in frames. */
async function clicker(page, origin, watch) {
  const frame = await frameMs(page);
  let clicks = 0;
  return async () => {
    const delays = await inSeries(CLICKS, async (index) => {
      const painted = await watch(++clicks);
      // At a quick person's pace, and not in step with the frames.
      await sleep(150 + (index % 17));
      await page.mouse.click(origin.x + 50, origin.y + 50);
      const { pressedAt, paintedAt } = await painted();
      return paintedAt - pressedAt;
    });
    return percentile(delays, 0.95) / frame;
  };
}

test('browser: click to painted', async ({ codemux, page, other }) => {
  const { site } = await openInPane(codemux, page, '/');
  await expect(page.locator('#square')).toHaveText('black');
  const { electron, page: bare } = await launchWithPlaywright(BARE, other);
  await bare.waitForLoadState();
  await electron.evaluate(({ BrowserWindow }, url) => BrowserWindow.getAllWindows()[0].loadURL(url), site.url);
  await compare(
    {
      work: 'A click in the browser pane to painted, p95',
      against: 'the page in the bare window',
      ...{ unit: 'frames', scale: ' frames more', target: 4 },
    },
    await clicker(page, await page.getByTestId('page').boundingBox(), (clicks) =>
      watchFor(page, '#square', clicks % 2 ? 'white' : 'black'),
    ),
    await clicker(bare, { x: 0, y: 0 }, (clicks) => watchFor(bare, '#count', `${clicks} clicks`)),
  );
});

test('browser: frames while unwatched', async ({ codemux, page }) => {
  const { terminal } = await openInPane(codemux, page, '/moving');
  // The frames are counted as they reach the window, whether or not it draws them.
  await page.evaluate(() => {
    globalThis.framesSent = 0;
    globalThis.codemux.listen(({ event }) => event === 'browser_view.frame' && globalThis.framesSent++);
  });
  async function countFrames() {
    const before = await page.evaluate(() => globalThis.framesSent);
    await sleep(WATCHED_FOR_MS);
    return (await page.evaluate(() => globalThis.framesSent)) - before;
  }
  const baseline = await countFrames();
  await page.getByRole('tab').first().click();
  await expect(page.locator(`[data-pane-id="${terminal}"] .xterm-rows`)).toContainText('$');
  const work = 'Frames of a moving page in 3 s, with its pane behind another tab';
  await record({
    work,
    ours: await countFrames(),
    baseline,
    against: 'on screen',
    unit: 'frames',
    scale: '%',
    target: 0,
  });
});
