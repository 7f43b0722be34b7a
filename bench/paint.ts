// Measures when a page has painted something. Times are Unix milliseconds.
import { median } from './measure';

export const now = () => performance.timeOrigin + performance.now();

/**
 * Starts watching for an element that matches the selector and contains the text. Returns a function that waits for
 * it, and gives the time at which it was painted and the time of the last key or button press.
 */
export async function watchFor(page, selector, text = '') {
  const watch = await page.evaluateHandle(
    ([selector, text]) => ({
      result: new Promise((resolve) => {
        const over = new AbortController();
        let pressedAt = null;
        const onPress = ({ timeStamp }) => (pressedAt = performance.timeOrigin + timeStamp);
        for (const type of ['keydown', 'pointerdown'])
          addEventListener(type, onPress, { capture: true, signal: over.signal });
        // A resize observer runs in the first frame that can show the change, even one that is under way.
        const afterPaint = new MessageChannel();
        afterPaint.port1.onmessage = () =>
          resolve({ pressedAt, paintedAt: performance.timeOrigin + performance.now() });
        const frame = new ResizeObserver(() => {
          frame.disconnect();
          afterPaint.port2.postMessage(null);
        });
        const check = () => {
          if (!document.querySelector(selector)?.textContent.includes(text)) return;
          changes.disconnect();
          over.abort();
          frame.observe(document.documentElement);
        };
        const changes = new MutationObserver(check);
        changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
        check();
      }),
    }),
    [selector, text],
  );
  return () => watch.evaluate(({ result }) => result).finally(() => watch.dispose());
}

export async function frameMs(page) {
  const gaps = await page.evaluate(async () => {
    const frames = [];
    while (frames.length < 31) frames.push(await new Promise(requestAnimationFrame));
    return frames.slice(1).map((at, index) => at - frames[index]);
  });
  return median(gaps);
}
