// Without a GPU a terminal is drawn with fonts alone, and the bundled ones must have what agents draw with.
import { enter, expect, screenOf, test } from './window.fixture';

test('symbols come from bundled fonts, and boxes and blocks have no gaps', async ({ codemux, page, pane }) => {
  codemux.write(
    'symbols.txt',
    `\x1b[38;2;255;0;0m${'██\n'.repeat(6)}\x1b[38;2;0;255;0m${'│\n'.repeat(6)}\x1b[m⎿⏺⏵⏸✻╭─╮❯\n`,
  );
  await enter(page, 'clear; cat ~/symbols.txt');
  const screen = screenOf(page, pane);
  await expect(screen).toContainText('⎿⏺⏵⏸✻╭─╮❯');

  const devtools = await page.context().newCDPSession(page);
  for (const domain of ['DOM', 'CSS']) await devtools.send(`${domain}.enable`);
  const { root } = await devtools.send('DOM.getDocument');
  const selector = '.xterm-rows > :nth-child(-n + 13) > span';
  const { nodeIds } = await devtools.send('DOM.querySelectorAll', { nodeId: root.nodeId, selector });
  const used = await Promise.all(nodeIds.map((nodeId) => devtools.send('CSS.getPlatformFontsForNode', { nodeId })));
  expect(new Set(used.flatMap(({ fonts }) => fonts.map(({ isCustomFont }) => isCustomFont)))).toEqual(new Set([true]));

  const { height } = await screen.locator('> div').first().boundingBox();
  const picture = [...(await screen.screenshot())];
  const brightest = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const colorsAt = (y) => context.getImageData(1, y, 6, 1).data.filter((_, index) => index % 4 < 2);
    return Array.from({ length: image.height }, (_, y) => Math.max(...colorsAt(y)));
  }, picture);
  expect(Math.min(...brightest.slice(1, 12 * height - 1))).toBeGreaterThan(100);
});
