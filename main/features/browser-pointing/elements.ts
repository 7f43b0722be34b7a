// Finds an element in a page, and records what an agent needs to know about it.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Box, PointedElement, PointerTarget } from '../../../protocol/browser-pointing';
import { CodemuxError } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import type { Tab } from '../../browser/tab';
import inPage from './elements.page.js?raw';

const ANSWERS_WITHIN_MS = 10_000;
/** The picture shows this much of the element's surroundings. */
const MARGIN = 16;
/** Even a PNG of noise with sides this long is within the limit on a prompt's images. */
const MAX_PICTURE_SIDE = 1100;

const box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const pointedSchema = z.object({ label: z.string().transform(asTitle), box });
const detailsSchema = pointedSchema.extend({
  url: z.string(),
  selector: z.string(),
  html: z.string(),
  /** The visible part of the document, and the device pixels for each CSS pixel. */
  viewport: box.extend({ scale: z.number() }),
});
type Details = z.infer<typeof detailsSchema>;

export interface RecordedElement extends Details {
  /** A PNG in base64. */
  picture: string;
}

/** A page answers nothing while it shows a dialog or runs an endless loop. */
async function answerOf<Answer>(tab: Tab, ask: () => Promise<Answer>): Promise<Answer> {
  if (tab.state.dialog) throw new CodemuxError('refused', 'the page has a dialog open; answer that first');
  const answered = new AbortController();
  const overdue = sleep(ANSWERS_WITHIN_MS, null, { signal: answered.signal }).then(() => {
    throw new CodemuxError('timeout', 'the page does not answer; reload it');
  });
  return Promise.race([ask(), overdue]).finally(() => answered.abort());
}

async function describe({ cdp, targetId }: Tab, at: PointerTarget, inFull: boolean): Promise<unknown> {
  // A document has one world of each name, so the script finds the element that it was last asked about.
  const world = await cdp.send('Page.createIsolatedWorld', { frameId: targetId, worldName: 'codemux-pointing' });
  const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', {
    expression: `(() => {${inPage}\nreturn describe(${JSON.stringify(at)}, ${inFull});})()`,
    contextId: world.executionContextId,
    returnByValue: true,
  });
  if (exceptionDetails)
    throw new CodemuxError('unavailable', `could not read the element: ${asTitle(result.description ?? '')}`);
  if (!result.value) throw new CodemuxError('not_found', 'the page has no element there any more; point again');
  return result.value;
}

/** The visible part of the element with its margin, in the document's coordinates. */
function cropOf({ box, viewport }: Details): Box {
  const left = Math.max(0, Math.floor(box.x - MARGIN));
  const top = Math.max(0, Math.floor(box.y - MARGIN));
  const width = Math.min(viewport.width, Math.ceil(box.x + box.width + MARGIN)) - left;
  const height = Math.min(viewport.height, Math.ceil(box.y + box.height + MARGIN)) - top;
  if (width <= 0 || height <= 0) throw new CodemuxError('refused', 'that element is out of view; scroll to it first');
  return { x: viewport.x + left, y: viewport.y + top, width, height };
}

export const pointAt = (tab: Tab, at: PointerTarget): Promise<PointedElement> =>
  answerOf(tab, async () => pointedSchema.parse(await describe(tab, at, false)));

export const recordElement = (tab: Tab, at: PointerTarget): Promise<RecordedElement> =>
  answerOf(tab, async () => {
    const details = detailsSchema.parse(await describe(tab, at, true));
    const crop = cropOf(details);
    const scale = Math.min(1, MAX_PICTURE_SIDE / (Math.max(crop.width, crop.height) * details.viewport.scale));
    const { data } = await tab.cdp.send('Page.captureScreenshot', { format: 'png', clip: { ...crop, scale } });
    return { ...details, picture: data };
  });
